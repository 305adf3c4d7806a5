package text

import (
	"cmp"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kith/kith/internal/base/fault"
)

// entityCases gives each text's entities, joined by spaces.
var entityCases = map[string]string{
	// A mention lists the handles that it may mean.
	"@benさん 请@ben看":                                                      "@benさん|benさ|ben @ben看|ben",
	"@ben님 @benครับ @小明abc":                                              "@ben님|ben @benครับ|benครั|benค|ben @小明abc|小明|小",
	"@mary.jane. @jean-luc- @a..b @ann/@bob":                             "@mary.jane|mary @jean-luc|jean @a @ann @bob",
	"请@mary.jane看 @mary.jane/@bob":                                       "@mary.jane @mary.jane|mary @bob",
	"@_@ @ω@ ＠＿＠好 @_ @明@红":                                               "@_ @明 @红",
	"#ᏣᎳᎩ #ﾊﾟﾝ #ﾞ":                                                       "#ᏣᎳᎩ #ﾊﾟﾝ",
	"#5·18민주화운동 #AKB48・SKE48 #کرونا\u200C۱۹":                             "#5·18민주화운동 #AKB48・SKE48 #کرونا\u200C۱۹",
	"#わ〜い #ジャン＝ポール #O‘zbekiston #a=b":                                    "#わ〜い #ジャン＝ポール #O‘zbekiston #a",
	"请@mary.jane_x 请@joao.gonçalves 请@a.bc.Thanks 张三@gmail.com":          "@mary.jane_x @joao.gonçalves @a.bc.Thanks|a.bc",
	"https://example.com上的Node.js https://example.com和google.com":        "https://example.com https://example.com",
	"https://a.example/x・https://b.example/y’s.":                         "https://a.example/x https://b.example/y",
	"#col·legi #ハリー・ポッター #کتاب\u200Cخانه":                                "#col·legi #ハリー・ポッター #کتاب\u200Cخانه",
	"#ශ්\u200Dරී #അവന്\u200D #བོད་སྐད་ #צה״ל #ג׳":                        "#ශ්\u200Dරී #അവന്\u200D #བོད་སྐད #צה״ל #ג׳",
	"#сім'я #葛\U000E0100城 #Zucker\u00ADrübe":                             "#сім'я #葛\U000E0100城 #Zucker\u00ADrübe",
	"#ben's #a· #b\u200D👩 #c\u200Bd #e\u202Ef #g-h":                      "#ben #a #b #c #e #g",
	"https://zh.example.org/wiki/马克·吐温。":                                 "https://zh.example.org/wiki/马克·吐温",
	"https://abc中文.example/x https://abc中文.中国":                           "https://abc中文.example/x https://abc中文.中国",
	"https://www.a中文.example http://col·legi.cat":                        "https://www.a中文.example http://col·legi.cat",
	"http://a.example很好.我们 http://a.example·b":                           "http://a.example http://a.example",
	"http://a.example/L’eau’ http://a.example’s":                         "http://a.example/L’eau http://a.example",
	"http://a.example/کتاب\u200Cخانه\u202C":                              "http://a.example/کتاب\u200Cخانه",
	"#हिन्दी 今天#天气#不错 a@example.com":                                     "#हिन्दी #天气",
	"＠ａｎｎ ＃Go＃ 你好@小明，コーヒー#朝":                                             "@ａｎｎ #Go @小明|小 #朝",
	"hi @bob, (@cat_1). @ann's":                                          "@bob @cat_1 @ann",
	"#one #two #a##b#":                                                   "#one #two #a #b",
	"C# a#b café@bob cafe\u0301#x 1#2 @ # @@":                            "",
	"❤️#love #\uFE0F\u20E3 @bob\u3164x":                                  "#love @bob",
	"é@example.com a+@example.com #tag@example.com @ann@example.com":     "",
	"谢谢@bob. 好@cat...ok":                                                 "@bob @cat",
	"https://a.example/@bob#top #real":                                   "https://a.example/@bob#top #real",
	"ftp://a.example/#x a.example/@bob javascript://a/#y":                "",
	"看https://a.example/中文。#好":                                           "https://a.example/中文 #好",
	"http://a.example,@bob http://a.example/x,好":                         "http://a.example @bob http://a.example/x",
	"看HTTP://a.example很好":                                                "HTTP://a.example",
	"(https://a.example/Go_(game)), https://a.example/?q=1%!":            "https://a.example/Go_(game) https://a.example/?q=1%",
	"http:// https://. http://:80 xhttp://a.example":                     "",
	"@" + strings.Repeat("a", 31) + " @" + strings.Repeat("b", 30) + "界": "@" + strings.Repeat("b", 30),
	"#" + strings.Repeat("界", 101) + "#后 #" + strings.Repeat("a", 100):   "#" + strings.Repeat("a", 100),
}

func TestEntities(t *testing.T) {
	signs := map[EntityKind]string{Mention: "@", Hashtag: "#"}
	for text, want := range entityCases {
		var got []string
		for _, e := range Entities(text) {
			got = append(got, signs[e.Kind]+cmp.Or(strings.Join(e.Handles, "|"), e.Value))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOffsetsCountUTF16AndTakeInTheSigns(t *testing.T) {
	want := []Entity{{Hashtag, 2, 6, "天气", nil}, {Mention, 7, 10, "𠮷", []string{"𠮷"}}, {Link, 11, 19, "http://a", nil}}
	if got := Entities("😀#天气#好＠𠮷 http://a."); !reflect.DeepEqual(got, want) {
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

func TestSpellingsThatReadAlikeAreOneTopic(t *testing.T) {
	for name, want := range map[string]string{"Foo\u00ADbar": "foobar", "葛\U000E0100城": "葛城", "м'ята": "мʼята", "м’ята": "мʼята", `צה"ל`: "צה״ל", "O‘zbek": "oʻzbek"} {
		if got := FoldTopic(name); got != want || CheckTopic("name", name) != nil {
			t.Errorf("%q: got %q, want %q", name, got, want)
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
			if e.Kind == Hashtag && !IsFoldedTopic(FoldTopic(e.Value)) {
				t.Fatalf("the topic of %+q has no id", e.Value)
			}
			for _, handle := range e.Handles {
				if string(utf16.Decode(units[e.Start+1:e.EndOf(handle)])) != handle || CheckHandle("", handle) != nil {
					t.Fatalf("%v cannot mean %q", e, handle)
				}
			}
		}
	})
}

// A new handle must be one that can be mentioned and signed in with, and that stays as it is when it is sent again.
func FuzzNewHandle(f *testing.F) {
	for _, handle := range []string{"mary.jane", "𝐚𝐧𝐚", "аna", "น้ําตาล", "ŀl", "ㅋㅋ", "ｒｅｎｅ－１"} {
		f.Add(handle)
	}
	f.Fuzz(func(t *testing.T, wanted string) {
		handle, err := NewHandle("handle", wanted)
		if err != nil {
			return
		}
		if again, err := NewHandle("handle", handle); again != handle || err != nil || AsMeant(handle) != handle {
			t.Fatalf("%+q became %+q, and then %+q: %v", wanted, handle, again, err)
		}
		if found := Entities("@" + handle); len(found) != 1 || found[0].Value != handle {
			t.Fatalf("@%+q gives %v", handle, found)
		}
	})
}
