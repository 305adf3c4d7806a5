package importfile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kith/kith/internal/base/slice"
)

// Kith never guesses what an unknown column means. But ignoring one such as "draft" would publish what the
// file kept back, so its name is enough to stop the import.

var (
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	nonLetter = regexp.MustCompile(`\PL+`)
	// restricting matches a heading as words in lower case. Long stems match inside a word too, for headings
	// such as "isprivate".
	restricting = regexp.MustCompile(`priva[tc]|draft|hidden|delet|remov|trash|discard|erased|destroy|archived|banned|suspen|blocked|muted|` +
		`disabled|deactivat|inactive|protected|restrict|visib|audience|unlisted|unpublish|unapproved|moderat(ed|ion)|silenced|` +
		`pending|rejected|declined|revoked|scheduled|confidential|blacklist|` +
		`status\b|\b(is|account|user|post|comment)?(state|ban|shadowban|hide|locked|spam|flagged|only|del)\b|` +
		// These words are harmless in many headings, such as "last_active" and "public_key".
		`^(is ?)?((account|profile|user|member|post|comment|follow|friend|friendship) ?)?(is ?)?` +
		`(public|publish|published|active|enabled|approved|accepted|confirmed|request|requested|live|listed|secret|expires|expired|closed|access|scope)` +
		`( ?(at|date|time|level|flag)| on)?$`)
)

// suggestsRestriction reports whether a heading suggests that rows are private, drafts, hidden, deleted or
// banned. The expected word does not count.
func suggestsRestriction(heading, expected string) bool {
	words := lowerCaseWords(heading)
	if expected != "" {
		words = strings.ReplaceAll(words, expected, "")
	}
	return !strings.HasSuffix(words, " count") && restricting.MatchString(words)
}

// mentionsRestriction is suggestsRestriction for a whole line that cannot be parsed.
func mentionsRestriction(line string) bool { return restricting.MatchString(lowerCaseWords(line)) }

func lowerCaseWords(text string) string {
	return strings.TrimSpace(nonLetter.ReplaceAllString(strings.ToLower(wordStart.ReplaceAllString(text, "$1 $2")), " "))
}

func restrictionError(headings []string, cs columns) error {
	targets := cs.names(func(c column) bool { return c.guarded })
	example, nested := headings[0], ""
	if outer, _, found := strings.Cut(example, nesting); found {
		example, nested = outer, " A field inside an object must first be moved to the top level, for example with jq."
	}
	if strings.ContainsFunc(example, func(r rune) bool { return r != '_' && headingKey(string(r)) == "" }) {
		example = headingKey(example)
	}
	return fmt.Errorf("Kith does not know the column %s, whose name suggests that some rows are private, drafts, hidden, deleted or banned. "+ //nolint:staticcheck // Kith is a name.
		"Say what it means with --map %s=COLUMN, where COLUMN is one of %s; or leave it out with --map %[2]s=%[4]s.%s Nothing was imported",
		strings.Join(slice.Map(headings, quote), " or "), example, strings.Join(targets, ", "), ignore, nested)
}
