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

// FoldAccents is Fold that also drops invisible characters, and the accents of Latin, Greek and Cyrillic letters.
func FoldAccents(text string) string {
	accented := false
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			accented = unicode.IsLetter(r)
			return r
		case r == zeroWidthSpace:
			accented = false
			return ' '
		case IsIgnorable(r), accented && unicode.IsMark(r):
			return -1
		}
		accented = unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
		return plainForm(r)
	}, norm.NFD.String(Fold(text))))
}

// plainForm covers what Unicode does not decompose: letters with a stroke, and the typographer's apostrophe.
func plainForm(r rune) rune {
	if at := slices.Index([]rune("łøđħŧı’"), r); at >= 0 {
		return rune("lodhti'"[at])
	}
	return r
}

// IsUnspaced reports whether a unit is one character of a script in which any run of characters can be searched for.
func IsUnspaced(unit string) bool { return isUnspaced(firstRune(unit)) }

func isUnspaced(r rune) bool {
	return needsNoSpace(r) && unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number)
}

// eachUnit calls visit for each word and emoji of a folded text, by UAX #29, and for each character of the scripts
// without spaces. start is the unit's offset in bytes.
func eachUnit(folded string, visit func(unit string, start int)) {
	for start := 0; start < len(folded); {
		if r, size := utf8.DecodeRuneInString(folded[start:]); isUnspaced(r) {
			visit(folded[start:start+size], start)
			start += size
			continue
		}
		spaced := folded[start:]
		if end := strings.IndexFunc(spaced, isUnspaced); end >= 0 {
			spaced = spaced[:end]
		}
		for word, state := "", -1; spaced != ""; start += len(word) {
			word, spaced, state = uniseg.FirstWordInString(spaced, state)
			if strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) }) {
				visit(word, start)
			}
		}
	}
}

// Units returns what can be searched for in a text, in order: its words, its emoji, and the single characters of
// scripts without spaces.
func Units(text string) (units []string) {
	lastEnd := 0
	eachUnit(FoldAccents(text), func(unit string, start int) {
		if len(units) > 0 && start > lastEnd && IsUnspaced(unit) && IsUnspaced(units[len(units)-1]) {
			units = append(units, gap)
		}
		units, lastEnd = append(units, unit), start+len(unit)
	})
	return units
}

// Tails returns a name without its accents, and each part of that from the start of a word to the end.
func Tails(name string) []string {
	folded := FoldAccents(name)
	tails := []string{folded}
	eachUnit(folded, func(_ string, start int) { tails = append(tails, folded[start:]) })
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
		units := Units(part)
		words := wordsOf(units)
		count += len(words)
		if quoted := n%2 == 1; quoted && len(words) > 0 {
			words = [][]string{units}
		}
		query.Phrases = append(query.Phrases, words...)
	}
	if count > queryWords {
		return Query{}, fault.TooMuch(field, queryWords, "%s has more than %d words. Shorten it.", field, queryWords)
	}
	return query, nil
}

// wordsOf groups units into words. A run of characters without spaces is one word.
func wordsOf(units []string) (words [][]string) {
	for n, unit := range units {
		switch {
		case unit == gap:
		case n > 0 && IsUnspaced(unit) && IsUnspaced(units[n-1]):
			words[len(words)-1] = append(words[len(words)-1], unit)
		default:
			words = append(words, []string{unit})
		}
	}
	return words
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
