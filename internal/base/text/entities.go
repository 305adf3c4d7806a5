package text

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/fault"
)

const topicCharacters = 100

// EntityKind says what an Entity points at.
type EntityKind uint8

// The kinds of entity.
const (
	Mention EntityKind = iota + 1
	Hashtag
	Link
)

// Entity is a span of text that an app shows as a link.
type Entity struct {
	Kind EntityKind
	// Start and End count UTF-16 code units. The span includes the signs: the @ or #, and a closing # if
	// there is one.
	Start, End int
	// Value is the handle or topic as written, without its signs, or the URL.
	Value string
}

// CheckTopic accepts 1 to 100 of the characters that a handle may hold.
func CheckTopic(field, name string) error {
	if err := Characters(topicCharacters).Require(field, name); err != nil {
		return err
	}
	if end := nameLength(name); end < len(name) {
		r, _ := utf8.DecodeRuneInString(name[end:])
		return fault.BadInput(field, "%s may hold only letters, digits and _, not %q.", field, r)
	}
	return nil
}

// IsFoldedTopic reports whether name could be the result of Fold on a topic's name. Folding can make a
// name up to three times as long.
func IsFoldedTopic(name string) bool {
	return name != "" && len(name) <= 3*Characters(topicCharacters).Bytes && nameLength(name) == len(name) && Fold(name) == name
}

// Entities returns the mentions, topics and links of a text, in order and
// without overlap, in time linear in its length.
func Entities(text string) []Entity {
	if !mayHoldEntities(text) {
		return nil
	}
	var found []Entity
	for from := 0; from < len(text); {
		a := nextAddress(text, from)
		found = appendNames(found, text[:a.start], from)
		if a.isLink {
			found = append(found, Entity{Link, a.start, a.end, text[a.start:a.end]})
		}
		from = a.end
	}
	countInUTF16(text, found)
	return found
}

// mayHoldEntities searches for each sign separately, which is many times faster than ContainsAny with
// signs outside ASCII.
func mayHoldEntities(text string) bool {
	for _, sign := range [...]string{"@", "#", "://", "＠", "＃"} {
		if strings.Contains(text, sign) {
			return true
		}
	}
	return false
}

// appendNames adds the mentions and topics of text[from:], with byte offsets.
func appendNames(found []Entity, text string, from int) []Entity {
	for {
		skipped := strings.IndexAny(text[from:], "@＠#＃")
		if skipped < 0 {
			return found
		}
		start := from + skipped
		sign, size := utf8.DecodeRuneInString(text[start:])
		from = start + size
		name := text[from : from+nameLength(text[from:])]
		if name == "" || endsInWord(text[:start]) {
			continue
		}
		from += len(name)
		if sign == '@' || sign == '＠' {
			if CheckHandle("", name) == nil {
				found = append(found, Entity{Mention, start, from, name})
			}
			continue
		}
		if closing, size := utf8.DecodeRuneInString(text[from:]); closing == '#' || closing == '＃' {
			from += size
		}
		if CheckTopic("", name) == nil {
			found = append(found, Entity{Hashtag, start, from, name})
		}
	}
}

// nameLength counts the bytes before the first character that a handle cannot hold.
func nameLength(text string) int {
	afterLetter := false
	for i, r := range text {
		switch {
		case r >= utf8.RuneSelf && isInvisible(r):
			return i
		case unicode.IsLetter(r), unicode.IsMark(r) && afterLetter:
			afterLetter = true
		case unicode.IsDigit(r), r == '_', r == '＿':
			afterLetter = false
		default:
			return i
		}
	}
	return len(text)
}

// endsInWord reports whether an @ or # after text would be in the middle of a word. Combining marks count
// as part of the character before them, which may be an emoji.
func endsInWord(text string) bool {
	base := strings.TrimRightFunc(text, unicode.IsMark)
	r, _ := utf8.DecodeLastRuneInString(base)
	if unicode.IsLetter(r) {
		return !needsNoSpace(r)
	}
	return len(base) == len(text) && (unicode.IsDigit(r) || r == '_' || r == '＿')
}

// needsNoSpace reports whether r is a letter that an @ or # may follow without a space, as in Chinese or
// Thai. The Japanese length and voicing marks are listed separately, because Unicode assigns them to no
// script.
func needsNoSpace(r rune) bool {
	return r >= utf8.RuneSelf && (strings.ContainsRune("ーｰﾞﾟ〆", r) || unicode.In(r, unicode.Han, unicode.Hiragana,
		unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// countInUTF16 turns ascending byte offsets into UTF-16 offsets.
func countInUTF16(text string, entities []Entity) {
	bytes, units := 0, 0
	advance := func(to int) int {
		for _, r := range text[bytes:to] {
			units += utf16.RuneLen(r)
		}
		bytes = to
		return units
	}
	for i := range entities {
		entities[i].Start = advance(entities[i].Start)
		entities[i].End = advance(entities[i].End)
	}
}
