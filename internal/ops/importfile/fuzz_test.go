package importfile_test

import (
	"encoding/csv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/kith/kith/internal/ops/importfile"
)

func FuzzFollows(f *testing.F) {
	for _, seed := range []string{"1 2\n", "# to\tfrom\r\na\t\tb\r\n", "Title\n,followee,follower\n,\"a\",@b,3\n", "\xff\xfea\x00 \x00b\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file, err := importfile.OpenFollows(write(t, content), importfile.Options{})
		if err != nil {
			return
		}
		follows, _ := drain(t, file)
		for _, follow := range follows {
			if both := follow.From + follow.To; follow.From == "" || follow.To == "" || strings.ContainsFunc(both, unicode.IsSpace) {
				t.Errorf("read %+v", follow)
			}
		}
	})
}

func FuzzPosts(f *testing.F) {
	f.Add(postHeader + "1,ada,\"a\r\n\"\"b\",25/12/2024 9:30 pm +01:00\n")
	f.Add("sep=;\nid;author;text;created_at\n1;ada;hi;Dec 25th 2024\n")
	f.Add(`{"id":1,"author":"ada","text":"hi","created_at":1735162200.5}`)
	f.Fuzz(func(t *testing.T, content string) {
		file, err := importfile.OpenPosts(write(t, content), importfile.Options{})
		if err != nil {
			return
		}
		posts, _ := drain(t, file)
		for _, post := range posts {
			if post.ID == "" || post.Author == "" || post.Text+post.Custom == "" && !post.Deleted || !utf8.ValidString(post.Text) {
				t.Errorf("read %+v", post)
			}
		}
	})
}

func FuzzTextSurvivesCSV(f *testing.F) {
	f.Add(" \"a\",\r\nb\r")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "") + "."
		var content strings.Builder
		if err := csv.NewWriter(&content).WriteAll([][]string{{"1", "ada", text, "2024-12-25"}}); err != nil {
			t.Fatal(err)
		}
		posts, _, _ := read(t, importfile.OpenPosts, postHeader+content.String(), importfile.Options{})
		same(t, posts, []importfile.Post{{Line: 2, ID: "1", Author: "ada", Content: importfile.Content{Text: text}, CreatedAt: christmas()}})
	})
}
