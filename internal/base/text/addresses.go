package text

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// address is the byte range of a URL or an e-mail address. An @ or # inside it starts no mention or
// hashtag.
type address struct {
	start, end int
	// isLink holds for absolute http and https URLs only.
	isLink bool
	// handles is set for what may as well be a mention, as in 请@mary.jane. The first reaches to end.
	handles []string
}

// nextAddress returns the first address in text[from:], or an empty one at the end of the text. It
// examines the text around each / and @, but never past the next one, so it takes linear time.
func nextAddress(text string, from int) address {
	for at := from; ; {
		skipped := strings.IndexAny(text[at:], "/@＠")
		if skipped < 0 {
			return address{start: len(text), end: len(text)}
		}
		at += skipped
		sign, size := utf8.DecodeRuneInString(text[at:])
		before := text[from:at]
		at += size
		switch {
		case sign != '/':
			local := suffix(before, "._%+-#")
			last, _ := utf8.DecodeLastRuneInString(before)
			if strings.ContainsFunc(local, isAlphanumeric) || unicode.IsLetter(last) {
				if domain := domainPrefix(text[at:]); isDomain(domain) {
					mail := address{start: at - size - len(local), end: at + len(domain)}
					if needsNoSpace(last) {
						mail.handles = dottedHandles(text[at:])
					}
					if len(mail.handles) > 0 {
						mail.end = at + len(mail.handles[0])
					}
					return mail
				}
			}
		case strings.HasSuffix(before, ":") && strings.HasPrefix(text[at:], "/"):
			if scheme := strings.TrimLeft(suffix(before[:len(before)-1], ""), "0123456789"); scheme != "" {
				rest := text[at+1:]
				rest = rest[:urlLength(rest)]
				return address{start: at - len(":/") - len(scheme), end: at + 1 + len(rest), isLink: isLink(scheme, rest)}
			}
		default:
			host := suffix(before, ".-")
			if lead, _ := utf8.DecodeLastRuneInString(before[:len(before)-len(host)]); isDomain(host) && !isAtSign(lead) {
				return address{start: at - 1 - len(host), end: at - 1 + urlLength(text[at-1:])}
			}
		}
	}
}

// IsWebAddress reports whether target is an absolute http or https URL with a host.
func IsWebAddress(target string) bool {
	scheme, rest, _ := strings.Cut(target, "://")
	return isLink(scheme, rest)
}

func isLink(scheme, rest string) bool {
	if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return false
	}
	// Only the host is parsed: browsers follow paths that net/url refuses.
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	u, err := url.Parse("http://" + rest)
	return err == nil && strings.ContainsFunc(u.Hostname(), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// urlLength counts the bytes of the URL whose host or path begins text. It
// leaves out the sentence's punctuation, and a bracket that the URL did not open.
func urlLength(text string) int {
	end, depth, inHost, previous := 0, 0, true, rune(0)
	for i, r := range text {
		joins := joinsURL(previous, text[i:])
		switch {
		case !fitsURL(r) && !joins, inHost && strings.ContainsRune(",;!'(’", r):
			return end
		case needsNoSpace(r) && strings.ContainsRune(",;!", previous),
			inHost && isAlphanumeric(previous) && (joins || needsNoSpace(r)) && !hostGoesOn(text[:i], text[i:]):
			return end // The sentence goes on without a space.
		case r == '/', r == '?', r == '#':
			inHost = false
		case r == '(', r == '[', r == '{':
			depth++
		case r == ')', r == ']', r == '}':
			depth--
			if depth < 0 {
				return end
			}
		}
		previous = r
		if !strings.ContainsRune(".,:;!?'*([{–", r) {
			end = i + utf8.RuneLen(r)
		}
	}
	return end
}

// longestHost bounds how far hostGoesOn looks, in bytes. DNS allows 253 characters.
const longestHost = 4 * 253

// hostGoesOn tells https://abc中文.example, where rest belongs to the host, from https://a.example很好. It does if
// the host is no domain yet, and another label follows.
func hostGoesOn(host, rest string) bool {
	if len(host) > longestHost || strings.Contains(host, ":") || isDomain(strings.TrimPrefix(host, "www.")) {
		return false
	}
	rest = rest[:min(len(rest), longestHost)]
	rest = strings.TrimLeftFunc(rest, func(r rune) bool {
		return startsWord(r) || unicode.IsMark(r) || r == '-' || strings.ContainsRune(midLetters, r)
	})
	label, found := strings.CutPrefix(rest, ".")
	return found && startsWord(firstRune(label))
}

// joinsURL reports whether the punctuation that starts rest is inside a word of a URL. It is not before another
// link, nor in a possessive that ends this one.
func joinsURL(previous rune, rest string) bool {
	r, size := utf8.DecodeRuneInString(rest)
	rest = rest[size:]
	switch {
	case r < utf8.RuneSelf, strings.HasPrefix(rest, "http://"), strings.HasPrefix(rest, "https://"):
		return false
	case r == '’':
		return unicode.IsLetter(previous) && unicode.IsLetter(firstRune(rest)) && (rest[0] != 's' || fitsURL(runeAfter(rest)) && !strings.ContainsRune(".,:;!?)", runeAfter(rest)))
	}
	return joinsWord(previous, r, firstRune(rest))
}

// dottedHandles returns the handles that text may start with, where it may as well be the domain of a mail
// address. Each has a dot, and none ends as the domains of mail services do.
func dottedHandles(text string) []string {
	word := text[:wordLength(text[:min(len(text), longestHost)], joinsHandle)]
	if end := strings.IndexFunc(word, needsNoSpace); end >= 0 {
		word = word[:end]
	}
	return slices.DeleteFunc(handlesIn(word), func(handle string) bool {
		ending := strings.ToLower(path.Ext(handle))
		return ending == "" || slices.Contains([]string{".com", ".net", ".org", ".edu", ".cn", ".jp", ".kr", ".tw", ".hk", ".th"}, ending)
	})
}

func fitsURL(r rune) bool {
	if r < utf8.RuneSelf {
		return r > ' ' && !strings.ContainsRune("<>\"`\\\x7f", r)
	}
	return r == '–' || unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !IsIgnorable(r)
}

// suffix returns the longest end of text that consists of ASCII letters, digits and the characters in
// others.
func suffix(text, others string) string {
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune(others, r) })):]
}

func domainPrefix(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return isAlphanumeric(r) || r == '.' || r == '-' })
	return strings.TrimRight(text[:len(text)-len(rest)], ".-")
}

func isDomain(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	return dot > 0 && len(name)-dot > 2 && unicode.IsLetter(rune(name[dot+1])) && !strings.Contains(name, "..")
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
