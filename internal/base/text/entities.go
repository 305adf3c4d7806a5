package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"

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
	// Handles are those that a mention may mean, longest first, starting with Value. Where words are not
	// set apart, only the accounts that exist can tell where it ends.
	Handles []string
}

// EndOf returns where a mention ends if it means this one of its Handles.
func (e Entity) EndOf(handle string) int { return e.End - utf16Length(e.Value[len(handle):]) }

// CheckTopic accepts 1 to 100 letters with their marks, digits or underscores, and what joins them into a word.
func CheckTopic(field, name string) error {
	if err := Characters(topicCharacters).Require(field, name); err != nil {
		return err
	}
	if end := topicLength(name); end < len(name) {
		return fault.BadInput(field, "%s may hold only letters, digits and _, not %q.", field, firstRune(name[end:]))
	}
	return nil
}

// FoldTopic is Fold for a topic's name. It also ignores what does not change how the name reads: soft hyphens,
// variation selectors, and which character stands for an apostrophe. Joiners change a word's shape, and stay.
func FoldTopic(name string) string {
	var previous rune
	return Fold(strings.Map(func(r rune) rune {
		inHebrew := unicode.Is(unicode.Hebrew, previous)
		previous = r
		switch {
		case IsIgnorable(r) && !unicode.Is(unicode.Join_Control, r):
			return -1
		case r == '"':
			return '״'
		case (r == '\'' || r == '’') && inHebrew:
			return '׳'
		case r == '\'' || r == '’':
			return 'ʼ'
		case r == '‘':
			return 'ʻ'
		}
		return r
	}, name))
}

// IsFoldedTopic reports whether name could be the result of FoldTopic. Folding can make a
// name up to three times as long. Fold swaps the two cases of Cherokee, so it is applied twice.
func IsFoldedTopic(name string) bool {
	return name != "" && len(name) <= 3*Characters(topicCharacters).Bytes && topicLength(name) == len(name) && Fold(Fold(name)) == name
}

// Entities returns the mentions, topics and links of a text, in order and
// without overlap, in time linear in its length. A hashtag may lack a letter.
func Entities(text string) []Entity {
	if !mayHoldEntities(text) {
		return nil
	}
	var found []Entity
	for from := 0; from < len(text); {
		a := nextAddress(text, from)
		found = appendNames(found, text[:a.start], from)
		if a.isLink {
			found = append(found, Entity{Kind: Link, Start: a.start, End: a.end, Value: text[a.start:a.end]})
		} else if len(a.handles) > 0 {
			found = append(found, Entity{Mention, a.start, a.end, a.handles[0], a.handles})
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
		if endsInWord(text[:start]) {
			continue
		}
		if isAtSign(sign) {
			word := text[from : from+handleLength(text[from:])]
			if handles := handlesIn(word); len(handles) > 0 && !isEmoticon(word, text[from+len(word):]) {
				found = append(found, Entity{Mention, start, from + len(handles[0]), handles[0], handles})
			}
			from += len(word)
			continue
		}
		name := text[from : from+topicLength(text[from:])]
		from += len(name)
		if closing, size := utf8.DecodeRuneInString(text[from:]); name != "" && (closing == '#' || closing == '＃') {
			from += size
		}
		if CheckTopic("", name) == nil {
			found = append(found, Entity{Kind: Hashtag, Start: start, End: from, Value: name})
		}
	}
}

func isAtSign(r rune) bool { return r == '@' || r == '＠' }

func topicLength(text string) int { return wordLength(text, joinsWord) }

// handlesIn returns the starts of the word at which a mention may end, longest first.
func handlesIn(word string) (handles []string) {
	rest, state := word, -1
	for range handleCharacters {
		if rest == "" {
			break
		}
		var last string
		last, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		mayEnd := rest == "" || separatesHandle(firstRune(rest)) || needsNoSpace(firstRune(rest)) || needsNoSpace(firstRune(last))
		if handle := word[:len(word)-len(rest)]; mayEnd && CheckHandle("", handle) == nil {
			handles = append(handles, handle)
		}
	}
	slices.Reverse(handles)
	return handles
}

// isEmoticon reports whether the word after an @ is the mouth of a face such as @_@ or @ω@. An @ that follows it
// and starts a handle is taken for the next mention.
func isEmoticon(word, rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	return isAtSign(next) && (strings.Trim(word, "_＿") == "" || !startsWord(firstRune(rest[size:])))
}

func utf16Length(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

// countInUTF16 turns ascending byte offsets into UTF-16 offsets.
func countInUTF16(text string, entities []Entity) {
	bytes, units := 0, 0
	advance := func(to int) int {
		units += utf16Length(text[bytes:to])
		bytes = to
		return units
	}
	for i := range entities {
		entities[i].Start = advance(entities[i].Start)
		entities[i].End = advance(entities[i].End)
	}
}
