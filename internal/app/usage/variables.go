package usage

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// UnknownVariables returns the names in the environment that start with KITH_ and belong to no
// flag of any command. It never returns a value, which may be a secret.
func UnknownVariables(commands *kong.Application, environment []string) (unknown []string) {
	// Container images and deployment scripts often set KITH_VERSION for their own purposes.
	known := append(variablesOf(commands.Node), "KITH_VERSION")
	for _, entry := range environment {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "KITH_") && !slices.Contains(known, name) {
			unknown = append(unknown, name)
		}
	}
	slices.Sort(unknown)
	return unknown
}

func variablesOf(command *kong.Node) (names []string) {
	for _, flag := range command.Flags {
		names = append(names, flag.Envs...)
	}
	for _, child := range command.Children {
		names = append(names, variablesOf(child)...)
	}
	return names
}
