package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/test/kit"
)

// fencedExample is a GraphQL block, with the JSON block that shows its answer, if there is one.
var fencedExample = regexp.MustCompile("(?s)```graphql\n(.*?)```(?:\\s*```json\n(\\{\\s*\"data\".*?)```)?")

// Each page's examples run in order on a fresh demo, as a reader would run them in the playground.
func TestEveryExampleInTheDocsRuns(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../docs/*.md")
	kit.Equal(t, "listing the docs", err, nil)
	schema := kit.Schema()
	var followed []string
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		kit.Equal(t, "reading "+page, err, nil)
		examples := fencedExample.FindAllStringSubmatch(string(text), -1)
		if examples == nil {
			continue
		}
		followed = append(followed, filepath.Base(page))
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			w := kit.NewWorld(t, kit.Embedded, kit.PostSearch)
			reader := docsReader{t: t, world: w, schema: schema, user: seed(t, w), ids: kit.Vars{}}
			if strings.Contains(string(text), "`kith admin grant "+demo.Handle+"`") {
				kit.Equal(t, "making an admin", w.App().SetAdmin(t.Context(), demo.Handle, true, ""), nil)
			}
			for _, example := range examples {
				reader.try(example[1], example[2])
			}
			for _, started := range reader.subscriptions {
				kit.Equal(t, "the page causes an event", started.Next().IsObject(), true)
			}
		})
	}
	kit.Equal(t, "the tutorial has examples", slices.Contains(followed, "tutorial.md"), true)
}

// docsReader runs a page's examples as the user who last signed in. It fills a variable such as
// $postId from the field of that name in an earlier response.
type docsReader struct {
	t      *testing.T
	world  *kit.World
	schema *ast.Schema
	user   *kit.User
	ids    kit.Vars

	subscriptions []*kit.Subscription
}

func (r *docsReader) try(query, shown string) {
	document, errs := gqlparser.LoadQueryWithRules(r.schema, query, nil)
	if errs != nil {
		r.t.Fatalf("%s\nis not valid: %v", query, errs)
	}
	for _, operation := range document.Operations {
		r.world.Index()
		user := r.user.Choosing(operation.Name)
		if operation.Operation == ast.Subscription {
			r.subscriptions = append(r.subscriptions, user.Subscribe(query, r.ids))
			continue
		}
		data := user.Must(query, r.ids)
		if shown != "" {
			kit.Equal(r.t, query, data.Value(), gjson.Get(shown, "data").Value())
		}
		r.takeNote(data)
	}
}

func (r *docsReader) takeNote(data gjson.Result) {
	for key, value := range data.Map() {
		switch {
		case key == "token":
			r.user = r.world.Client(value.String())
		case strings.HasSuffix(key, "Id"):
			r.ids[key] = value.String()
		default:
			for _, each := range value.Array() {
				r.takeNote(each)
			}
		}
	}
}
