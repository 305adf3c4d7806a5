package screen

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/base/fault"
)

func withWords(t *testing.T, list string) (*Screen, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "words.txt")
	if err := os.WriteFile(path, []byte(list), 0o600); err != nil {
		t.Fatal(err)
	}
	return New(Config{WordsFile: path})
}

func profile(bio string) Content {
	return Content{Kind: "PROFILE", Author: "ann", Fields: []Field{{"displayName", "Ann"}, {"bio", bio}}}
}

func TestWordList(t *testing.T) {
	s, err := withWords(t, "\uFEFF# comment\r\nass\r\n\r\n Bad  Word \n赌博\nバカ\nโง่\n@ss\n🖕\nकम\n\u200b\n")
	if err != nil {
		t.Fatal(err)
	}
	for _, bio := range []string{
		"ass", "an ASS!", "ａｓｓ", "a\u200bs\u00ads", "你ass好", "kick_ass", "bad\nword", "来赌博吧", "x赌\u200d博x",
		"ﾊﾞｶだ", "คนโง่มาก", "my @ss", "you🖕too", "कम है",
	} {
		got, ok := errors.AsType[*fault.Error](s.Check(t.Context(), profile(bio)))
		if !ok || got.Code != fault.ContentRejected || got.Field != "bio" || strings.Contains(got.Message, bio) {
			t.Errorf("%q: got %v, want a refusal of bio", bio, got)
		}
	}
	for _, bio := range []string{"", "class", "assess", "cl\u200bass", "# comment", "bad words", "赌场博物", "パカ", "cl@ss", "कमी"} {
		if err := s.Check(t.Context(), profile(bio)); err != nil {
			t.Errorf("%q: %v", bio, err)
		}
	}
}

func TestWordListMustBeUTF8(t *testing.T) {
	for _, list := range []string{"ok\n\xb6\xc4\xb2\xa9", "ok\nb\x00a\x00d\x00"} {
		if _, err := withWords(t, list); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: %v", list, err)
		}
	}
}

func TestHook(t *testing.T) {
	const silent, broken = "silent", "broken"
	for _, c := range []struct {
		answer, field, message string
		closed                 fault.Code
	}{
		{answer: `{"allow": true}`},
		{`{"allow": false, "reason": "No spam.", "field": "bio"}`, "bio", "No spam.", fault.ContentRejected},
		{`{"allow": false, "field": "other"}`, "displayName", "Reword", fault.ContentRejected},
		{answer: `{}`, closed: fault.Unavailable},
		{answer: `my secret`, closed: fault.Unavailable},
		{answer: silent, closed: fault.Unavailable},
		{answer: broken, closed: fault.Unavailable},
	} {
		post := func(ctx context.Context, _ string, body []byte) ([]byte, error) {
			if want := `{"kind":"PROFILE","author":"ann","fields":{"bio":"my secret","displayName":"Ann"}}`; string(body) != want {
				t.Errorf("the hook got %s", body)
			}
			switch c.answer {
			case silent:
				<-ctx.Done()
				return nil, ctx.Err()
			case broken:
				return nil, errors.New("status 500")
			}
			return []byte(c.answer), nil
		}
		for _, failOpen := range []bool{false, true} {
			var log bytes.Buffer
			s, err := New(Config{HookURL: "http://hook.invalid", HookTimeout: time.Millisecond, FailOpen: failOpen,
				Post: post, Log: slog.New(slog.NewTextHandler(&log, nil))})
			if err != nil {
				t.Fatal(err)
			}
			want, excused := c.closed, failOpen && c.closed == fault.Unavailable
			if excused {
				want = ""
			}
			got := new(fault.Error)
			if err := s.Check(t.Context(), profile("my secret")); err != nil && !errors.As(err, &got) {
				t.Fatal(err)
			}
			if got.Code != want || got.Field != c.field || !strings.Contains(got.Message, c.message) {
				t.Errorf("%s, failing open %t: got %+v", c.answer, failOpen, *got)
			}
			if (log.Len() > 0) != excused || strings.Contains(log.String(), "secret") {
				t.Errorf("%s, failing open %t: logged %q", c.answer, failOpen, &log)
			}
		}
	}
}

func FuzzMatcherAgreesWithContains(f *testing.F) {
	f.Add("abcd,bc", "abce")
	f.Add("aab,abc", "aaabc")
	f.Add("abcd,bcx,cy", "abcy")
	f.Add("abc,bcd", "abdbc")
	f.Fuzz(func(t *testing.T, list, text string) {
		words := strings.FieldsFunc(string([]rune(list)), func(r rune) bool { return r == ',' })
		var entries [][]rune
		for _, word := range words {
			entries = append(entries, []rune(word))
		}
		want := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(string([]rune(text)), word) })
		if got := newMatcher(entries).occursIn([]rune(text)); got != want {
			t.Fatalf("got %t", got)
		}
		if entry := symbols(text); entry != nil && !newMatcher([][]rune{loosen(entry)}).occursIn(symbols("x "+text+" x")) {
			t.Fatal("an entry is not found between two words")
		}
	})
}
