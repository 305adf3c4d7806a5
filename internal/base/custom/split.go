package custom

import "strings"

// Every read of typed data walks its JSON, and decoding that would cost more than the rest of a page. These
// functions only cut the text into its parts, which is enough for JSON that is valid and has no white space.

// inside returns the text between the brackets of an object or a list, or between the quotes of a string.
func inside(value string) string { return value[1 : len(value)-1] }

// nextItem cuts the first value off the inside of a list.
func nextItem(items string) (value, rest string) {
	open := 0
	for n := 0; n < len(items); n++ {
		switch items[n] {
		case '"':
			n += stringLength(items[n:]) - 1
		case '{', '[':
			open++
		case '}', ']':
			open--
		case ',':
			if open == 0 {
				return items[:n], items[n+1:]
			}
		}
	}
	return items, ""
}

// nextMember cuts the first key and its value off the inside of an object. The key keeps its escapes.
func nextMember(members string) (key, value, rest string) {
	end := stringLength(members)
	value, rest = nextItem(members[end+len(":"):])
	return inside(members[:end]), value, rest
}

// stringLength returns the length, with both quotes, of the string that the text starts with.
func stringLength(text string) int {
	n := 1
	for ; text[n] != '"'; n++ {
		if text[n] == '\\' {
			n++
		}
	}
	return n + 1
}

func isString(value string) bool { return value[0] == '"' }
func isNumber(value string) bool { return value[0] == '-' || '0' <= value[0] && value[0] <= '9' }
func isInteger(value string) bool {
	return isNumber(value) && !strings.ContainsAny(value, ".eE")
}
