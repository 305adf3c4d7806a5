package querysize

import (
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/kith/kith/internal/base/fault"
)

// countTokens bounds what the parser will build and how far it will recurse.
// A syntax error only ends the count, because the parser has a better message for it.
func countTokens(source *ast.Source) (int, error) {
	tokens := lexer.New(source)
	nesting, inArguments := 0, false
	for count := range MaxTokens + 1 {
		token, err := tokens.ReadToken()
		if err != nil || token.Kind == lexer.EOF {
			return count, nil //nolint:nilerr // The parser meets the same error.
		}
		switch token.Kind {
		case lexer.ParenL, lexer.ParenR:
			inArguments = token.Kind == lexer.ParenL
		case lexer.BraceL, lexer.BracketL:
			nesting++
		case lexer.BraceR, lexer.BracketR:
			nesting--
		case lexer.Name, lexer.Int, lexer.Float:
			if len(token.Value) > maxWordBytes {
				return 0, fault.TooMuch("", maxWordBytes, "A name or number in the query is longer than %d characters. Shorten it.", maxWordBytes)
			}
		}
		if nesting > maxNesting {
			if inArguments {
				return 0, tooNested("Values in the query nest")
			}
			return 0, tooDeep()
		}
	}
	return 0, fault.TooMuch("", MaxTokens, "The query has more than %d tokens. Split it, or move values into variables.", MaxTokens)
}

// CheckJSON bounds the bytes, values and nesting of a JSON text before a
// decoder builds it. It does not check the syntax.
func CheckJSON(text []byte) error {
	if len(text) > MaxBytes {
		return TooManyBytes()
	}
	nesting, values, inString := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == ',':
			values++
		case c == '{' || c == '[':
			values++
			nesting++
			if nesting > maxNesting {
				return tooNested("Values in the request nest")
			}
		case c == '}' || c == ']':
			nesting--
		}
	}
	if values > MaxTokens {
		return fault.TooMuch("", MaxTokens, "The request holds more than %d JSON values. Send less at once.", MaxTokens)
	}
	return nil
}
