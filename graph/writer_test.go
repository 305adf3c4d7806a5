package graph

import (
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
)

func TestEveryByteInEveryPlaceIsWrittenAsGqlgenWritesIt(t *testing.T) {
	for _, filler := range []string{"a", "é", " ", "#", "]"} {
		for place := range 18 {
			for c := range 256 {
				text := []byte(strings.Repeat(filler, 18))
				text[place] = byte(c)
				var want strings.Builder
				graphql.MarshalString(string(text)).MarshalGQL(&want)
				var w writer
				w.text(string(text))
				if string(w.out) != want.String() {
					t.Fatalf("%q: got %s, want %s", text, w.out, &want)
				}
			}
		}
	}
}
