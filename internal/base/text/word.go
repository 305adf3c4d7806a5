package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unicode lists these characters in UAX #29 and UAX #31, but has no property that separates them from the
// apostrophes, full stops and hyphens at which a hashtag ends.
const (
	// midLetters stand between the letters of one word: the middle dots of Catalan, Greek, Chinese and
	// Japanese, the Japanese double hyphen, the Hebrew gershayim and maqaf, the Armenian hyphen and
	// intonation marks, the Tibetan tsheg, and the Cyrillic kavyka.
	midLetters = "·\u0387‧・･゠״־֊՛՜՞՟་༌꙾"
	// afterLetters may also end a word: the Hebrew geresh, and the Japanese voicing marks that stand alone.
	afterLetters = "׳゛゜"

	zeroWidthSpace = '\u200B'
)

// wordLength counts the bytes at the start of text that are letters with their marks, digits, underscores, or
// characters that joins accepts. joins gets the characters before and after too, and is never asked about the first.
func wordLength(text string, joins func(previous, r, next rune) bool) int {
	var previous rune
	afterLetter := false
	for i, r := range text {
		switch {
		case startsWord(r):
			afterLetter = unicode.IsLetter(r)
		case afterLetter && (unicode.IsMark(r) && !IsIgnorable(r) || isHalfwidthMark(r)):
		case i > 0 && joins(previous, r, runeAfter(text[i:])):
		default:
			return i
		}
		previous = r
	}
	return len(text)
}

func startsWord(r rune) bool {
	return unicode.IsLetter(r) && !IsIgnorable(r) && !isHalfwidthMark(r) || unicode.IsDigit(r) || r == '_' || r == '＿'
}

// isHalfwidthMark reports whether r is one of the two voicing marks that Unicode files as letters, and that Fold
// turns into combining marks.
func isHalfwidthMark(r rune) bool { return r == 'ﾞ' || r == 'ﾟ' }

// firstRune returns utf8.RuneError for an empty text.
func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// runeAfter returns the second character of text.
func runeAfter(text string) rune {
	_, size := utf8.DecodeRuneInString(text)
	return firstRune(text[size:])
}

// joinsWord reports whether r, which is no letter, is part of a word as its script writes it.
func joinsWord(previous, r, next rune) bool {
	isSpelling := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Mark) && !IsIgnorable(r) }
	both := func(script *unicode.RangeTable) bool { return unicode.Is(script, previous) && unicode.Is(script, next) }
	switch {
	case strings.ContainsRune(midLetters, r):
		return (startsWord(previous) || unicode.IsMark(previous)) && startsWord(next)
	case !isSpelling(previous) && !unicode.In(previous, unicode.Variation_Selector, unicode.Join_Control):
		return false
	case strings.ContainsRune("〜～~＝=", r): // A long vowel, or the hyphen of a foreign name.
		return isKana(previous) && isKana(next)
	case r == '\u202F': // The narrow space before a suffix.
		return both(unicode.Mongolian)
	case r == '‘': // The Uzbek letters O‘ and G‘.
		return strings.ContainsRune("OoGg", previous) && unicode.Is(unicode.Latin, next)
	case r == '\'' || r == '’': // A letter in all but name, in Ukrainian and Belarusian; the geresh, in Hebrew.
		return both(unicode.Cyrillic) || both(unicode.Hebrew)
	case r == '"':
		return both(unicode.Hebrew)
	case unicode.Is(unicode.Join_Control, r): // After a virama it picks the shape of a word's last letter.
		return isSpelling(next) || unicode.IsDigit(next) || unicode.Is(unicode.Join_Control, next) || unicode.IsMark(previous) && isSpelling(previous)
	case unicode.Is(unicode.Variation_Selector, r):
		return unicode.In(previous, unicode.Han, unicode.Mongolian) && isSpelling(previous)
	case IsIgnorable(r):
		return unicode.Is(unicode.Cf, r) && r != zeroWidthSpace && !unicode.Is(unicode.Bidi_Control, r) && isSpelling(next)
	default:
		return strings.ContainsRune(afterLetters, r)
	}
}

func isKana(r rune) bool { return r == 'ー' || unicode.In(r, unicode.Hiragana, unicode.Katakana) }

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

// needsNoSpace reports whether r is of a script that does not set its words apart, as Chinese and Thai, or that
// joins particles to them, as Korean. The Japanese length and voicing marks are listed separately, because
// Unicode assigns them to no script.
func needsNoSpace(r rune) bool {
	return r >= utf8.RuneSelf && (strings.ContainsRune("ーｰﾞﾟ〆", r) || unicode.In(r, unicode.Han, unicode.Hiragana,
		unicode.Katakana, unicode.Hangul, unicode.Bopomofo, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
		unicode.Tibetan, unicode.Yi, unicode.Tai_Le, unicode.New_Tai_Lue, unicode.Tai_Tham, unicode.Tai_Viet))
}
