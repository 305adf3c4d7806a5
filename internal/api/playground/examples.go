package playground

import (
	"embed"
	"path"
	"strings"
)

// exampleFiles holds N-NAME.graphql for each tab, and N-NAME.json beside it
// where the tab has variables.
//
//go:embed examples
var exampleFiles embed.FS

// Example is one of the tabs that the playground first opens with.
type Example struct {
	// Name is the file's, such as "feed".
	Name string `json:"-"`
	// Query holds one or more named operations.
	Query string `json:"query"`
	// Variables is a JSON object, or empty. A postId in it is a placeholder.
	Variables string `json:"variables"`
}

// Examples returns the tabs from left to right.
func Examples() []Example {
	// Reading an embedded file fails only if it does not exist, and a missing file counts as empty.
	read := func(name string) string {
		content, _ := exampleFiles.ReadFile(path.Join("examples", name))
		return string(content)
	}
	entries, _ := exampleFiles.ReadDir("examples")
	var examples []Example
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(entry.Name(), ".graphql"); ok {
			_, name, _ := strings.Cut(stem, "-")
			examples = append(examples, Example{Name: name, Query: read(entry.Name()), Variables: read(stem + ".json")})
		}
	}
	return examples
}
