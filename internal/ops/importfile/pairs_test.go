package importfile_test

import (
	"strings"
	"testing"

	"github.com/kith/kith/internal/ops/importfile"
)

func TestFollows(t *testing.T) {
	const noHeader = "no header: line 1 taken as data"
	for name, tc := range map[string]struct {
		content, want, note string
		header              importfile.Header
		skips               []string
	}{
		"spaces":          {content: "  1   2\n\n3 4 \n", want: "1>2 3>4", note: noHeader},
		"words":           {content: "ada,grace\n1,2\nlinus,ada", want: "ada>grace 1>2 linus>ada", note: noHeader},
		"aligned tabs":    {content: "ada\t\tgrace\nmargaret\tada\n", want: "ada>grace margaret>ada"},
		"mixed":           {content: "a b\nc,d\ne;f\ng\th\ni, j # met\n", want: "a>b c>d e>f g>h i>j"},
		"quoted":          {content: "\"a\";\"b\";\"x;\ny\"\nc;d;z\n", want: "a>b c>d"},
		"weights":         {content: "1 2 0,5\n3 4 {'a': 1, 'b': 2}\n", want: "1>2 3>4"},
		"margin":          {content: "sep=,\n,a,b\n,,\n,c,d\n", want: "a>b c>d"},
		"comments":        {content: "# Nodes: 2\r\n# FromNodeId\tToNodeId\r\n0\t0\r\n# more\r\n0\t1\r\n", want: "0>0 0>1"},
		"usual names":     {content: "Follower ID,Followee ID\na,b\n", want: "a>b", note: `line 1 taken as a header: "Follower ID" follows "Followee ID"`},
		"above numbers":   {content: "wer wem\n1 2\n", want: "1>2", note: `line 1 taken as a header: "wer" follows "wem"`},
		"reversed":        {content: "followee,follower\na,b\n", want: "b>a"},
		"reversed by one": {content: "id,user_id,follower_id\n9,a,b\n", want: "b>a"},
		"reversed aside":  {content: "# followee follower\na b\n", want: "b>a"},
		"title":           {content: "Follows from the old site\n\nfrom to\na b\n", want: "a>b", note: `line 3 taken as a header, and what is above it as a title: "from" follows "to"`},
		"numbered users":  {content: "user1,user2\nuser3,user4\n", want: "user1>user2 user3>user4"},
		"one such row":    {content: "a,b\nuser1,user2\n", want: "a>b user1>user2"},
		"numbered names":  {content: "user1,user2\na,b\n", want: "a>b"},
		"one usual name":  {content: "target,ada\nada,grace\n", want: "target>ada ada>grace"},
		"forced header":   {content: "wer,wem\na,b\n", header: importfile.WithHeader, want: "a>b"},
		"forced data":     {content: "from,to\n1,2\n", header: importfile.NoHeader, want: "from>to 1>2", note: noHeader},
		"bad rows": {content: "from,to,w\na,b,1\na,,3\nAda L,b,1\nlonely\nfrom,to,w\n#N/A,b,1\n", want: "a>b", skips: []string{
			`line 3: "a,,3" is not a pair of handles`,
			`line 4: "Ada L,b,1" is not a pair of handles`,
			`line 5: "lonely" is not a pair of handles`,
			"line 6: the header is repeated",
			`line 7: "#N/A,b,1" is not a pair of handles`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			follows, skips, notes := read(t, importfile.OpenFollows, tc.content, importfile.Options{Header: tc.header})
			var got []string
			for _, f := range follows {
				got = append(got, f.From+">"+f.To)
			}
			same(t, got, strings.Fields(tc.want))
			same(t, skips, tc.skips)
			if tc.note != "" {
				same(t, notes, []string{tc.note})
			}
		})
	}
}

func TestWhatIsNoListOfPairsIsRefused(t *testing.T) {
	for content, cause := range map[string]string{
		"# nothing\n":                 "only comments",
		"ada\ngrace\n":                "not a pair of handles",
		"Ada Lovelace,Grace Hopper\n": "not a pair of handles",
		`{"from": "a", "to": "b"}`:    "not read from JSON",
		"a,b\n\"c,d\ne,f\n":           "quote opened on line 2",
	} {
		if _, err := importfile.OpenFollows(write(t, content), importfile.Options{}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", content, err, cause)
		}
	}
}
