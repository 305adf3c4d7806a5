package text

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/fault"
)

// entityCases gives each text's entities, joined by spaces.
var entityCases = map[string]string{
	"#हिन्दी 今天#天气#不错 a@example.com":                                   "#हिन्दी #天气",
	"＠ａｎｎ ＃Go＃ 你好@小明，コーヒー#朝":                                           "@ａｎｎ #Go @小明 #朝",
	"hi @bob, (@cat_1). @ann's":                                        "@bob @cat_1 @ann",
	"#one #two #a##b#":                                                 "#one #two #a #b",
	"C# a#b café@bob cafe\u0301#x 1#2 @ # @@":                          "",
	"❤️#love #\uFE0F\u20E3 @bob\u3164x":                                "#love @bob",
	"用户@example.com a+@example.com #tag@example.com @ann@example.com":  "",
	"谢谢@bob. 好@cat...ok":                                               "@bob @cat",
	"https://a.example/@bob#top #real":                                 "https://a.example/@bob#top #real",
	"ftp://a.example/#x a.example/@bob javascript://a/#y":              "",
	"看https://a.example/中文。#好":                                         "https://a.example/中文 #好",
	"http://a.example,@bob http://a.example/x,好":                       "http://a.example @bob http://a.example/x",
	"看HTTP://a.example很好":                                              "HTTP://a.example",
	"(https://a.example/Go_(game)), https://a.example/?q=1%!":          "https://a.example/Go_(game) https://a.example/?q=1%",
	"http:// https://. http://:80 xhttp://a.example":                   "",
	"@" + strings.Repeat("a", 31) + " @" + strings.Repeat("界", 30):     "@" + strings.Repeat("界", 30),
	"#" + strings.Repeat("界", 101) + "#后 #" + strings.Repeat("a", 100): "#" + strings.Repeat("a", 100),
}

func TestEntities(t *testing.T) {
	signs := map[EntityKind]string{Mention: "@", Hashtag: "#"}
	for text, want := range entityCases {
		var got []string
		for _, e := range Entities(text) {
			got = append(got, signs[e.Kind]+e.Value)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOffsetsCountUTF16AndTakeInTheSigns(t *testing.T) {
	want := []Entity{{Hashtag, 2, 6, "天气"}, {Mention, 7, 10, "𠮷"}, {Link, 11, 19, "http://a"}}
	if got := Entities("😀#天气#好＠𠮷 http://a."); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCheckTopic(t *testing.T) {
	for name, want := range map[string]fault.Code{
		"": fault.BadUserInput, "#go": fault.BadUserInput, "a b": fault.BadUserInput, "a\u3164": fault.BadUserInput,
		strings.Repeat("界", 101): fault.LimitExceeded,
	} {
		if err := CheckTopic("name", name); !fault.Is(err, want) {
			t.Errorf("%q: got %v, want %s", name, err, want)
		}
	}
}

func FuzzEntities(f *testing.F) {
	for text := range entityCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		units, end := utf16.Encode([]rune(text)), 0
		for _, e := range Entities(text) {
			if e.Start < end || e.End <= e.Start || e.End > len(units) || !utf8.ValidString(e.Value) {
				t.Fatalf("%v is out of place", e)
			}
			end = e.End
			span := string(utf16.Decode(units[e.Start:e.End]))
			if e.Kind != Link {
				span = strings.Trim(span, "@＠#＃")
			}
			if span != e.Value {
				t.Fatalf("%v covers %q", e, span)
			}
		}
	})
}
