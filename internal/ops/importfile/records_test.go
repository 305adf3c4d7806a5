package importfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/kith/kith/internal/ops/importfile"
)

const postHeader = "id,author,text,created_at\n"

func christmas() time.Time { return time.Date(2024, 12, 25, 0, 0, 0, 0, time.UTC) }

func TestPostsReadAlikeInEveryForm(t *testing.T) {
	const plain = "id,author,text,created_at,audience\n7,ada,héllo,2024-12-25,ONLY_ME\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"plain":       plain,
		"gzip":        gzipped(t, plain),
		"UTF-16":      utf16,
		"BOM":         "\ufeff" + plain,
		"CRLF":        strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(plain, "\n", "\r"),
		"semicolons":  strings.ReplaceAll(plain, ",", ";"),
		"tabs":        strings.ReplaceAll(plain, ",", "\t"),
		"pipes":       strings.ReplaceAll(plain, ",", "|"),
		"spaced":      strings.ReplaceAll(plain, ",", ", "),
		"sep=":        "sep=^\n" + strings.ReplaceAll(plain, ",", "^"),
		"title":       "Posts by \"id\n,,,\n\n" + plain + ",,,,\n\n",
		"spreadsheet": ",Audience,Created At,TEXT, Author ,ID,\n,Only me,25/12/2024,\"héllo\", @ada ,7.0,",
		"JSON Lines":  "// posts\n" + `{"id":7,"author":"ada","text":"h\u00e9llo","createdAt":1735084800,"audience":"only_me","x":[]}`,
	} {
		t.Run(name, func(t *testing.T) {
			posts, skips, _ := read(t, importfile.OpenPosts, content, importfile.Options{})
			same(t, skips, nil)
			for i := range posts {
				posts[i].Line = 0
			}
			same(t, posts, []importfile.Post{{ID: "7", Author: "ada", Content: importfile.Content{Text: "héllo"}, CreatedAt: christmas(), Audience: "ONLY_ME"}})
		})
	}
}

func TestTextComesBackByteForByte(t *testing.T) {
	for _, text := range []string{" a, \"b\"\r\n\r\n# c\rd\n", "NULL", strings.Repeat("é\n", 128<<10/3)} {
		content := postHeader + `1,ada,"` + strings.ReplaceAll(text, `"`, `""`) + "\",2024-12-25\n"
		posts, _, _ := read(t, importfile.OpenPosts, content, importfile.Options{})
		same(t, posts, []importfile.Post{{Line: 2, ID: "1", Author: "ada", Content: importfile.Content{Text: text}, CreatedAt: christmas()}})
	}
}

func TestUsers(t *testing.T) {
	users, _, notes := read(t, importfile.OpenUsers,
		"Members\nhandle;Display Name;age;bio;phone;password_hash\nada;Ada L;36;Hi, all;+15550100;$2a$x\ngrace;NULL\n", importfile.Options{})
	same(t, users, []importfile.User{
		{Line: 3, Handle: "ada", DisplayName: "Ada L", Bio: "Hi, all", Phone: "+15550100", PasswordHash: "$2a$x"},
		{Line: 4, Handle: "grace"},
	})
	same(t, notes, []string{"line 2 taken as a header, and what is above it as a title", `unknown columns ignored: "age"`})
}

func TestComments(t *testing.T) {
	comments, _, _ := read(t, importfile.OpenComments,
		"id,post_id,author,text,created_at,reply_to\n1,9,ada,\"a\nb\",2024-12-25,\\N\n2,9,grace,5\" disk,2024-12-25,1.0\n", importfile.Options{})
	same(t, comments, []importfile.Comment{
		{Line: 2, ID: "1", PostID: "9", Author: "ada", Content: importfile.Content{Text: "a\nb"}, CreatedAt: christmas()},
		{Line: 4, ID: "2", PostID: "9", Author: "grace", Content: importfile.Content{Text: `5" disk`}, CreatedAt: christmas(), ReplyTo: "1"},
	})
}

func TestBadJSONLinesAreSkipped(t *testing.T) {
	likes, skips, notes := read(t, importfile.OpenLikes, `{"user":107,"post_id":18446744073709551617,"at":1}
{"user":"ada"
[1]
{"user":{},"post_id":1}
{"user":"ada","post_id":null}
{"user":"ada","post_id":1,"postId":2}
`+"{\"user\":\"\xff\",\"post_id\":1}", importfile.Options{})
	same(t, likes, []importfile.Like{{Line: 1, User: "107", PostID: "18446744073709551617"}})
	same(t, notes, []string{`unknown fields ignored: "at"`})
	same(t, skips, []string{
		"line 2: not valid JSON: unexpected end of JSON input",
		"line 3: not a JSON object",
		"line 4: user is neither a string nor a number",
		"line 5: post_id is missing",
		"line 6: post_id is given twice",
		"line 7: the row is not UTF-8",
	})
}

func TestBadRowsAreSkipped(t *testing.T) {
	posts, skips, _ := read(t, importfile.OpenPosts, postHeader+"1,,hi,2024-12-25\n2,ada,hi, all,2024-12-25\n3,ada,hi,soon\n"+
		"4,ada,\"a\" b,2024-12-25\n1.2E+18,ada,hi,2024-12-25\n"+postHeader+"5,ada,hi,2024-12-25\n", importfile.Options{})
	same(t, posts, []importfile.Post{{Line: 8, ID: "5", Author: "ada", Content: importfile.Content{Text: "hi"}, CreatedAt: christmas()}})
	same(t, skips, []string{
		"line 2: author is missing",
		`line 3: 5 cells under a header of 4; put text that holds "," in quotes`,
		`line 4: created_at "soon" is not a date such as 2024-12-25T09:30:00Z`,
		`line 5: text follows a closing quote; quote the whole cell and write a quote inside it as ""`,
		`line 6: id "1.2E+18" has lost digits to rounding; export the column as text`,
		"line 7: the header is repeated",
	})
}

func TestFilesThatCannotBeUnderstoodAreRefused(t *testing.T) {
	const row = "1,ada,hi,2024-12-25\n"
	packed := gzipped(t, postHeader+strings.Repeat(row, 10000))
	for _, tc := range []struct{ content, cause string }{
		{" \n\n", "the file is empty"},
		{packed[:len(packed)-9], "cut short"},
		{packed[:5], "cut short"},
		{gzipped(t, postHeader+row)[:25], "cut short"},
		{packed[:len(packed)-8] + "12345678", "damaged"},
		{"PK\x03\x04\x14\x00\x00\x00", "not a text file"},
		{row, "no header row"},
		{"id,author,words\n", "line 1 has no column text, created_at"},
		{"id,author,text,created_at,Text\n", "column text twice"},
		{postHeader + row + "2,ada,\"hi,2024-12-25\n" + row, "quote opened on line 3 is not closed"},
		{postHeader + "2,ada,\"hi,2024-12-25\n3,ada,\"ho\",2024-12-25\n", "quote opened on line 2 is not closed"},
		{postHeader + "2,ada,\"" + strings.Repeat("\n", importfile.MaxRowBytes), "limit of 1 MiB"},
		{postHeader + strings.Repeat("x", importfile.MaxRowBytes+1), "line 2 is longer than the limit of 1 MiB"},
		{postHeader + row + strings.Repeat("2,ada,caf\xe9,2024-12-25\n", 2), "not UTF-8 (2 rows, the first on line 3)"},
		{postHeader + "1,ada,hi,01/02/2024\n", `"01/02/2024" on line 2 can be read two ways; pass --date-order`},
		{postHeader + "1,ada,hi,13/02/2024\n2,ada,hi,02/13/2024\n", `"02/13/2024" on line 3 the month`},
		{`[{"id":1}]`, "a JSON array"},
		{`{"id":1}`, "no row can be read; line 1: author is missing"},
	} {
		t.Run(tc.cause, func(t *testing.T) {
			_, err := importfile.OpenPosts(write(t, tc.content), importfile.Options{})
			if err == nil || !strings.Contains(err.Error(), tc.cause) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAFileThatChangedIsNotRead(t *testing.T) {
	path := write(t, "ada grace\n")
	file, err := importfile.OpenFollows(path, importfile.Options{})
	if err := errors.Join(err, os.WriteFile(path, []byte("linus grace\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, err := range file.Records() {
		got = append(got, fmt.Sprint(err))
	}
	same(t, got, []string{path + " changed after it was checked"})
}

type opener[T any] func(string, importfile.Options) (*importfile.File[T], error)

func read[T any](t *testing.T, open opener[T], content string, options importfile.Options) (records []T, skips, notes []string) {
	t.Helper()
	file, err := open(write(t, content), options)
	if err != nil {
		t.Fatal(err)
	}
	records, skips = drain(t, file)
	return records, skips, file.Notes
}

// drain reads all records, and checks that an opened file yields exactly Rows rows and no fatal error.
func drain[T any](t *testing.T, file *importfile.File[T]) (records []T, skips []string) {
	t.Helper()
	for record, err := range file.Records() {
		switch skip, skipped := errors.AsType[*importfile.Skip](err); {
		case skipped:
			skips = append(skips, skip.Error())
		case err != nil:
			t.Fatal(err)
		default:
			records = append(records, record)
		}
	}
	if n := len(records) + len(skips); n != file.Rows {
		t.Fatalf("%d rows yielded, %d promised", n, file.Rows)
	}
	return records, skips
}

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func gzipped(t *testing.T, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(content))
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func same[T any](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b T) bool { return reflect.DeepEqual(a, b) }) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}
