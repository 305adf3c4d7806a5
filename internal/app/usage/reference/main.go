// Command reference prints docs/configuration.md, from the flags themselves.
package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/kith/kith/internal/app"
)

const introduction = "<!-- Written by `make generate`, from the flags in internal/app. -->\n\n# Configuration\n\n" +
	"Kith has no configuration file. Each flag is also a variable in the environment: `--cache-mb` is\n" +
	"`KITH_CACHE_MB`. A flag wins over its variable. A flag marked … may be repeated, or take values\n" +
	"separated by commas; write a comma inside a value as `\\,`. Kith warns of a `KITH_` variable that\n" +
	"matches no flag. `KITH_S_3` and `KITH_TO_S_3` are other spellings of `KITH_S3` and `KITH_TO_S3`, and win over them.\n\n" +
	"`kith COMMAND --help` adds the flags that belong to one command, and examples.\n"

var (
	statedDefault = regexp.MustCompile(` \(default: [^)]*\)`)
	// code finds flags, addresses and DSNs, which Markdown would turn into links or emphasis.
	code = regexp.MustCompile(`--[a-z][a-z0-9-]*|\S+(://|@tcp)\S*[^\s,.](\.\.\.)?|\S+://\.\.\.`)
)

func main() {
	fmt.Print(introduction)
	printFlags("Every command", &app.Options{})
	printFlags("`kith serve` and `kith demo`", &app.ServeOptions{})
}

func printFlags(title string, options any) {
	fmt.Printf("\n## %s\n", title)
	var group *kong.Group
	for n, flag := range kong.Must(options, kong.NoDefaultHelp()).Model.Flags {
		startsGroup := flag.Group != nil && (group == nil || group.Key != flag.Group.Key)
		group = flag.Group
		if startsGroup {
			fmt.Printf("\n### %s\n", group.Title)
		}
		if startsGroup || n == 0 {
			fmt.Print("\n| Flag | Default | Meaning |\n|---|---|---|\n")
		}
		fmt.Printf("| %s |\n", strings.Join(cells(flag), " | "))
	}
}

func cells(flag *kong.Flag) []string {
	name := "`" + strings.TrimSpace("--"+flag.Name+" "+strings.ReplaceAll(flag.PlaceHolder, "|", `\|`)) + "`"
	if flag.IsSlice() {
		name += " …"
	}
	var initial string
	if flag.Default != "" {
		initial = "`" + flag.Default + "`"
	}
	return []string{name, initial, code.ReplaceAllString(statedDefault.ReplaceAllString(flag.Help, ""), "`$0`")}
}
