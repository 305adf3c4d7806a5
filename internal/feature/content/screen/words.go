package screen

import (
	"fmt"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/text"
)

// Word boundaries are inserted among the runes as these two special symbols. Matching whole words
// is then a plain substring search, and no match has to be checked afterwards.
const (
	noWordBefore rune = -1
	noWordAfter  rune = -2
)

func readEntries(path string) ([][]rune, error) {
	content, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
	if err != nil {
		return nil, err
	}
	var entries [][]rune
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n") {
		// UTF-16 without a byte order mark can be valid UTF-8, full of zeros.
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d of %s is not UTF-8: save the file in that encoding", i+1, path)
		}
		if entry := symbols(line); len(entry) > 0 && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			entries = append(entries, loosen(entry))
		}
	}
	return entries, nil
}

// loosen removes the word boundary from each end of an entry that is an emoji, or is in a script
// without spaces. At that end, the entry matches even when it touches another word.
func loosen(entry []rune) []rune {
	isLoose := func(r rune) bool { return r >= utf8.RuneSelf && !isSpacedLetter(r) && !isSpacedMark(r) }
	if isLoose(entry[1]) {
		entry = entry[1:]
	}
	if isLoose(entry[len(entry)-2]) {
		entry = entry[:len(entry)-1]
	}
	return entry
}

// symbols returns the visible runes of s, folded, with each run of white space reduced to one space
// and with the word boundaries inserted. A result that is not empty starts and ends with a
// boundary.
func symbols(s string) []rune {
	s = strings.Join(strings.Fields(text.Fold(strings.Map(dropInvisible, s))), " ")
	if s == "" {
		return nil
	}
	out, afterWord := make([]rune, 0, len(s)+len(s)/2+2), false
	for i, r := range s {
		inWord := isSpacedLetter(r) || afterWord && isSpacedMark(r)
		if !inWord && i > 0 {
			out = append(out, noWordAfter)
		}
		if !afterWord {
			out = append(out, noWordBefore)
		}
		out, afterWord = append(out, r), inWord
	}
	return append(out, noWordAfter)
}

func dropInvisible(r rune) rune {
	if unicode.IsControl(r) && !unicode.IsSpace(r) || text.IsIgnorable(r) || unicode.Is(unicode.Prepended_Concatenation_Mark, r) {
		return -1
	}
	return r
}

func isSpacedLetter(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !isUnspaced(r)
}

func isSpacedMark(r rune) bool { return unicode.IsMark(r) && !isUnspaced(r) }

// isUnspaced reports whether r is in a script that puts no spaces between words. The Japanese
// length mark is listed separately because Unicode assigns it to no script.
func isUnspaced(r rune) bool {
	return r >= utf8.RuneSelf && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Bopomofo, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan))
}
