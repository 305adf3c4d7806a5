package test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/kith/kith/internal/api/playground"
	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/test/kit"
)

func seed(t *testing.T, w *kit.World) *kit.User {
	t.Helper()
	token, err := w.App().SeedDemo(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return w.Client(token)
}

func TestDemoIsSeededOnce(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		seed(t, w)
		w.Settle()
		feed := seed(t, w).Feed(20)
		kit.Equal(t, "posts in ada's feed", len(feed), 13)
		kit.Equal(t, "the surprise shows", strings.Contains(strings.Join(feed, ""), "surprise"), false)
		w.CheckIsClean()
	})
}

func TestDemoKeepsOutOfRealData(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		refused := func(beside string) {
			t.Helper()
			if _, err := w.App().SeedDemo(t.Context()); err == nil || !strings.Contains(err.Error(), "real accounts") {
				t.Errorf("beside %s: got %v, want a refusal", beside, err)
			}
			for _, handle := range []string{demo.Handle, "grace"} {
				w.Client("").Fails("INVALID_CREDENTIALS", `mutation($handle: String!, $password: String!) { logIn(identifier: $handle, password: $password) { token } }`,
					kit.Vars{"handle": handle, "password": demo.Password})
			}
		}
		ann, boss := w.User("ann"), admin(t, w)
		refused("other handles")
		suspend(boss, ann, true)
		boss.Must(`mutation($password: String) { deleteAccount(password: $password) }`, kit.Vars{"password": kit.Password})
		refused("no active account")
		w.User(demo.Handle)
		refused("a real " + demo.Handle)
	})
}

func TestEveryPlaygroundTabRunsOnTheDemo(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ada := seed(t, w)
		post := ada.Post("to be liked")
		w.Settle()
		w.Index()
		group := ada.Must(`{ viewer { conversations { nodes { id messages(last: 1) { nodes { redPacket { id } } } } } } }`, nil).Get("viewer.conversations.nodes.0")
		poll := ada.Must(`{ searchPosts(query: "bake") { nodes { id } } }`, nil).Get("searchPosts.nodes.0.id").Str
		pasted := kit.Vars{"postId": post, "pollPostId": poll, "chatId": group.Get("id").Str, "packetId": group.Get("messages.nodes.0.redPacket.id").Str}
		for _, example := range playground.Examples() {
			vars := kit.Vars{}
			if example.Variables != "" {
				kit.Equal(t, "variables", json.Unmarshal([]byte(example.Variables), &vars), nil)
			}
			for name, value := range pasted {
				if vars[name] != nil {
					vars[name] = value
				}
			}
			document, err := parser.ParseQuery(&ast.Source{Input: example.Query})
			if err != nil {
				t.Fatal(example.Name, err)
			}
			for _, operation := range document.Operations {
				if operation.Operation != ast.Subscription {
					ada.Choosing(operation.Name).Must(example.Query, vars)
					continue
				}
				events := ada.Subscribe(example.Query, vars)
				w.SignIn("grace").Comment(post, "live")
				kit.Equal(t, example.Name, events.Next().Get("node.kind").String(), "POST_COMMENTED")
			}
		}
	}, kit.PostSearch)
}

func playgroundTab(name string) string {
	tabs := playground.Examples()
	return tabs[slices.IndexFunc(tabs, func(tab playground.Example) bool { return tab.Name == name })].Query
}

func TestPlaygroundsSearchFindsWhatItsCommentSays(t *testing.T) {
	t.Parallel()
	w := kit.NewWorld(t, kit.Embedded, kit.PostSearch)
	ada := seed(t, w)
	w.Settle()
	w.Index()
	adas, graces := ada.Must(playgroundTab("search"), nil), w.SignIn("grace").Must(playgroundTab("search"), nil)
	kit.Equal(t, "ada's results", adas.Get("searchPosts.nodes.#.audience").Raw, `["COMMUNITY","ONLY_ME","FRIENDS","PUBLIC"]`)
	kit.Equal(t, "her community", adas.Get("searchPosts.nodes.0.community.access").Str, "CLOSED")
	kit.Equal(t, "grace's results", graces.Get("searchPosts.nodes.#.audience").Raw, `["FRIENDS","FRIENDS_EXCEPT","PUBLIC"]`)
	kit.Equal(t, "Chinese results", adas.Get("chinese.nodes.#").Int(), 1)
	kit.Equal(t, "trending topics", adas.Get("trendingTopics.#").Int(), 2)
}

func TestPlaygroundsTypeFitsTheDemosData(t *testing.T) {
	t.Parallel()
	tab := playgroundTab("data")
	w := kit.NewWorld(t, kit.Embedded, kit.AppSchema(t, regexp.MustCompile(`type PostData .*`).FindString(tab)))
	ada := seed(t, w)
	w.Settle()
	walks := ada.Must(strings.Replace(tab, "# data", "data", 1), nil)
	kit.Equal(t, "typed data", walks.Get("feed.nodes.#.data").Raw, `[{"bay":14,"km":11.5}]`)
}
