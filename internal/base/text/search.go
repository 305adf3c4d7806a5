package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/kith/kith/internal/base/fault"
)

// This file is the one analyser behind every search. Indexes are built from its results, so a change to them needs
// a new AnalyserVersion.

// AnalyserVersion names the present rules of FoldAccents and Units.
const AnalyserVersion = "1"

const (
	queryCharacters = 100
	queryWords      = 10

	// gap is the unit between two characters of a script without spaces that do not touch.
	gap = " "
)

// FoldAccents is Fold that also drops invisible characters, skin tones, and the accents of Latin, Greek and Cyrillic letters.
func FoldAccents(text string) string {
	var previous rune
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case r == zeroWidthSpace && !isUnspaced(previous): // Thai and Khmer have it where a reader sees no gap.
			r = ' '
		case IsIgnorable(r), isSkinTone(r), unicode.IsMark(r) && unicode.In(previous, unicode.Latin, unicode.Greek, unicode.Cyrillic):
			return -1
		default:
			r = plainForm(r)
		}
		previous = r
		return r
	}, norm.NFD.String(Fold(text))))
}

func isSkinTone(r rune) bool { return '\U0001F3FB' <= r && r <= '\U0001F3FF' }

// plainForm covers what Unicode does not decompose: letters with a stroke, and the other apostrophes.
func plainForm(r rune) rune {
	if at := slices.Index([]rune("łøđħŧı’ʼ"), r); at >= 0 {
		return rune("lodhti''"[at])
	}
	return r
}

// IsUnspaced reports whether a word or unit is of a script in which any run of characters can be searched for.
func IsUnspaced(unit string) bool { return isUnspaced(firstRune(unit)) }

func isUnspaced(r rune) bool {
	return needsNoSpace(r) && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
}

// eachWord calls visit for each word and emoji of a folded text, by UAX #29, and for each run of characters of the scripts
// without spaces. start is the word's offset in bytes.
func eachWord(folded string, visit func(word string, start int)) {
	for start := 0; start < len(folded); {
		rest := folded[start:]
		if run := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isUnspaced))]; run != "" {
			visit(run, start)
			start += len(run)
			continue
		}
		if end := strings.IndexFunc(rest, isUnspaced); end >= 0 {
			rest = rest[:end]
		}
		for word, state := "", -1; rest != ""; start += len(word) {
			word, rest, state = uniseg.FirstWordInString(rest, state)
			if strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) }) {
				visit(word, start)
			}
		}
	}
}

// unitsOf returns the characters of a run without spaces, and the parts of any other word. UAX #29 keeps "ann's" and
// "done.Thanks" whole, but their parts are what people search for. A number such as 3.14 stays whole.
func unitsOf(word string) []string {
	switch {
	case IsUnspaced(word):
		return strings.Split(word, "")
	case strings.ContainsFunc(word, unicode.IsLetter):
		return strings.FieldsFunc(strings.Trim(word, "_"), func(r rune) bool { return r == '\'' || r == '.' || r == ':' })
	}
	return []string{strings.Trim(word, "_")}
}

// Units returns what can be searched for in a text, in order: its words, its emoji, and the single characters of
// scripts without spaces.
func Units(text string) (units []string) {
	eachWord(FoldAccents(text), func(word string, _ int) {
		if len(units) > 0 && IsUnspaced(word) && IsUnspaced(units[len(units)-1]) {
			units = append(units, gap)
		}
		units = append(units, unitsOf(word)...)
	})
	return units
}

// Tails returns a name without its accents, and each part of that from the start of a word to the end.
func Tails(name string) []string {
	folded := FoldAccents(name)
	tails := []string{folded}
	eachWord(folded, func(word string, start int) {
		for _, unit := range unitsOf(word) {
			start += strings.Index(folded[start:], unit)
			tails, start = append(tails, folded[start:]), start+len(unit)
		}
	})
	return slices.Compact(tails)
}

// Query is what a user searches for. Each phrase is units that must follow each other.
type Query struct{ Phrases [][]string }

// ParseQuery reads a query, in which only a pair of quotation marks has a meaning. It refuses one that is too long.
func ParseQuery(field, typed string) (Query, error) {
	if err := Characters(queryCharacters).Check(field, typed); err != nil {
		return Query{}, err
	}
	parts := strings.Split(strings.Map(func(r rune) rune {
		if strings.ContainsRune("“”„＂", r) {
			return '"'
		}
		return r
	}, typed), `"`)
	if last := len(parts) - 1; last%2 == 1 { // The last mark has no partner, and so is text.
		parts = append(parts[:last-1], parts[last-1]+`"`+parts[last])
	}
	var query Query
	count := 0
	for n, part := range parts {
		var words [][]string
		eachWord(FoldAccents(part), func(word string, _ int) { words = append(words, unitsOf(word)) })
		count += len(words)
		if quoted := n%2 == 1; quoted && len(words) > 0 {
			words = [][]string{Units(part)}
		}
		query.Phrases = append(query.Phrases, words...)
	}
	if count > queryWords {
		return Query{}, fault.TooMuch(field, queryWords, "%s has more than %d words. Shorten it.", field, queryWords)
	}
	return query, nil
}

// IsEmpty reports whether the query has no word. Such a query finds nothing.
func (q Query) IsEmpty() bool { return len(q.Phrases) == 0 }

// Matches reports whether a text holds every phrase.
func (q Query) Matches(text string) bool {
	joined := func(units []string) string { return "\n" + strings.Join(units, "\n") + "\n" }
	units := joined(Units(text))
	return !slices.ContainsFunc(q.Phrases, func(phrase []string) bool { return !strings.Contains(units, joined(phrase)) })
}

// IndexKey returns as much of a text as a column of keys holds. It is bytes, so that no database applies a collation to it.
func IndexKey(text string) []byte {
	const keyBytes = 255
	return []byte(text[:min(len(text), keyBytes)])
}
