// Package usage owns the command line's texts other than flag help: the version, the examples in --help, and
// the advice after a mistake.
package usage

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"
)

// stampedVersion is set by the image's build, which has no repository for Go to read the version from.
var stampedVersion string

// Version names the tag or commit that Go stamped into the binary, and its platform.
func Version() string {
	var version string
	if build, ok := debug.ReadBuildInfo(); ok {
		version = build.Main.Version
	}
	return fmt.Sprintf("kith %s (%s, %s/%s)", cmp.Or(stampedVersion, version, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// Explain adds advice to two of kong's parse errors. One is a mistyped command, which kong takes for an
// argument of the default command. The other is --port or --host, which people expect from other servers.
func Explain(err error, args []string) error {
	switch {
	case err == nil:
	case len(args) > 0 && err.Error() == "unexpected argument "+args[0]:
		return fmt.Errorf("%w: there is no such command; `kith --help` lists them", err)
	case strings.HasPrefix(err.Error(), "unknown flag --port"), strings.HasPrefix(err.Error(), "unknown flag --host"):
		return fmt.Errorf("%w: give the address with --listen, such as 127.0.0.1:9000", err)
	}
	return err
}

// PrintHelp is kong's help, followed by the command's examples.
func PrintHelp(options kong.HelpOptions, parsed *kong.Context) error {
	var command string
	if selected := parsed.Selected(); selected != nil {
		command, _, _ = strings.Cut(selected.Path(), " ")
	}
	examples := examplesOf(command)
	if command == "import" {
		examples = focusOnImport(parsed)
	}
	if err := kong.DefaultHelpPrinter(options, parsed); err != nil {
		return err
	}
	_, err := fmt.Fprintf(parsed.Stdout, "\nExamples:\n  %s\n", strings.Join(examples, "\n  "))
	return err
}

func examplesOf(command string) []string {
	const shards = "--mysql 'kith:secret@tcp(db:3306)/kith0' --mysql 'kith:secret@tcp(db:3306)/kith1'"
	return map[string][]string{
		"": {"kith demo", "kith serve --allow-origin http://localhost:5173", "kith import follows follows.csv", "kith serve --help"},
		"serve": {
			"kith serve --data /var/lib/kith --allow-origin https://app.example.com",
			"kith serve --redis redis://cache:6379 " + shards,
			"kith serve --trusted-documents persisted.json --introspection off",
		},
		"demo":           {"kith demo", "kith demo --data ./demo --listen 127.0.0.1:9000"},
		"token":          {"kith token ada grace", "kith token --all"},
		"key":            {"kith key create backend --scope users,act,events", "kith key list", "kith key revoke backend"},
		"admin":          {"kith admin grant ada"},
		"export":         {"kith export ada -o ada.zip"},
		"check":          {"kith check", "kith check --repair"},
		"reindex":        {"kith reindex", "kith reindex --opensearch http://localhost:9200"},
		"outbox":         {"kith outbox list", "kith outbox replay"},
		"copy":           {"kith copy --data ./data " + strings.ReplaceAll(shards, "--mysql", "--to-mysql")},
		"backup":         {"kith backup ./monday"},
		"webhook-secret": {"kith webhook-secret"},
	}[command]
}
