package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/check"
	"github.com/kith/kith/internal/store/fulltext"
	"github.com/kith/kith/test/kit"
)

// candidates asks the engine itself, past the gate, for the public posts that have a word.
func candidates(t *testing.T, w *kit.World, word string) int {
	query := fulltext.NewQuery(kit.Must(text.ParseQuery("query", word)), []fulltext.Token{fulltext.Label("everyone", 0)})
	return len(kit.Must(w.App().Search.Engine.Find(t.Context(), query, model.Newest(0, 100))).Entries)
}

func restartBoth(w *kit.World, options ...kit.Option) {
	w.Servers[1].Stop()
	w.Servers[0].Restart(options...)
	w.Servers[1].Restart()
}

func TestErasedWordsLeaveTheSearchIndex(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		club := bob.Found("OPEN", ann)
		ann.Post("erased")
		ann.PostIn(club, "erased")
		edited, deleted := bob.Post("erased"), bob.Post("erased")
		w.Index()
		kit.Equal(t, "candidates at first", candidates(t, w, "erased"), 4)
		ann.Leave()
		bob.Must(changePost, kit.Vars{"input": kit.Vars{"id": edited, "text": "kept"}})
		bob.With("deletePost", deleted, "")
		w.Index()
		kit.Equal(t, "candidates afterwards", candidates(t, w, "erased"), 0)
		kit.Equal(t, "documents", model.Items(kit.Must(w.App().Search.Engine.Scan(t.Context(), model.Newest(0, 10))).Entries), []id.ID{id.Post.Parse(edited)})
	}, kit.PostSearch)
}

func TestPostsOfACommunityThatClosesStopBeingCandidatesForEveryone(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		importClub(t, w, ann, "OPEN")
		importPosts(t, w, 1, kit.Fewer(600), "ann", "PUBLIC", "club", "minutes")
		other := ann.Found("OPEN")
		ann.PostIn(other, "minutes")
		w.Index()
		importClub(t, w, ann, "SECRET")
		w.Index()
		kit.Equal(t, "candidates after an import has closed one", candidates(t, w, "minutes"), 1)
		ann.Must(editCommunity, kit.Vars{"input": kit.Vars{"id": other, "access": "CLOSED"}})
		w.Index()
		kit.Equal(t, "candidates after its owner has closed the other", candidates(t, w, "minutes"), 0)
		kit.Equal(t, "what a member finds", len(textsFound(ann, kit.Vars{"query": "minutes"})), 20)
	}, kit.PostSearch)
}

func TestSearchCatchesUpAfterItWasTurnedOff(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		edited := ann.Post("old words")
		bob.Post("old leaver")
		w.Eventually("the index is complete", func() bool {
			waiting, isComplete, err := w.App().Search.Backlog(t.Context())
			return waiting == 0 && isComplete && err == nil
		})
		w.Index()

		restartBoth(w, kit.NoPostSearch)
		mustPrint(t, ann.Fails("FORBIDDEN", searchPosts, kit.Vars{"query": "old"}).Get("message").Str, "turned off")
		ann.Must(changePost, kit.Vars{"input": kit.Vars{"id": edited, "text": "new words"}})
		bob.Leave()
		ann.Post("new post #tea")
		kit.Equal(t, "topics", ann.Must(`{ searchTopics(query: "t") { name } }`, nil).Raw, `{"searchTopics":[{"name":"tea"}]}`)
		w.Settle()

		restartBoth(w, kit.PostSearch)
		w.Eventually("the posts are found", func() bool {
			return slices.Equal(ann.Search("new"), []string{"new post #tea", "new words"}) && candidates(t, w, "old") == 0
		})
		w.CheckIsClean()
	}, kit.PostSearch)
}

func TestAnIndexThatIsNoLongerUsedIsDropped(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.User("ann").Post("words")
		w.Index()
		restartBoth(w, kit.NoPostSearch)
		restartBoth(w)
		kit.Must(w.App().Upkeep(t.Context()))
		kit.Equal(t, "documents", kit.Must(fulltext.Database{Shards: w.App().Shards}.Scan(t.Context(), model.Newest(0, 10))).Entries, nil)
	}, kit.PostSearch)
}

func execEverywhere(t *testing.T, w *kit.World, statement string) {
	for _, db := range w.App().Shards.All() {
		kit.Must(db.Exec(t.Context(), entsql.Expr(statement)))
	}
}

func TestCheckAndReindexMendWhatSearchHolds(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		ann.Must(`mutation { updateProfile(input: {displayName: "Ann Lee"}) { id } }`, nil)
		lost, wrong := id.Post.Parse(ann.Post("lost #tea")), id.Post.Parse(ann.Post("right"))
		var out strings.Builder
		reindex := func() {
			out.Reset()
			kit.Equal(t, "the error", w.App().Reindex(t.Context(), &out), nil)
		}
		reindex()
		const all = `{ searchUsers(query: "lee") { nodes { handle } } searchTopics(query: "t") { name }
			lost: searchPosts(query: "lost") { nodes { text } } right: searchPosts(query: "right") { nodes { text } } }`
		damage := func() {
			everyone, engine := fulltext.Label("everyone", 0), w.App().Search.Engine
			kit.Equal(t, "the error", engine.Store(t.Context(), []fulltext.Document{
				{ID: lost}, fulltext.NewDocument(wrong, "stray", everyone), fulltext.NewDocument(wrong+1, "stray", everyone),
			}, time.Now()), nil)
			kit.Equal(t, "the error", engine.Refresh(t.Context()), nil)
			execEverywhere(t, w, "DELETE FROM name_keys")
			execEverywhere(t, w, "UPDATE tags SET name = NULL, author_id = 0")
			kit.Equal(t, "what is found after the damage", ann.Must(all, nil).Raw, `{"searchUsers":{"nodes":[]},"searchTopics":[],"lost":{"nodes":[]},"right":{"nodes":[]}}`)
		}
		isMended := func() {
			t.Helper()
			kit.Equal(t, "what is found", ann.Must(all, nil).Raw,
				`{"searchUsers":{"nodes":[{"handle":"ann"}]},"searchTopics":[{"name":"tea"}],"lost":{"nodes":[{"text":"lost #tea"}]},"right":{"nodes":[{"text":"right"}]}}`)
			kit.Equal(t, "strays", candidates(t, w, "stray"), 0)
			w.CheckIsClean()
		}

		damage()
		kit.Equal(t, "differences", kit.Must(w.App().Check(t.Context(), check.Options{Out: &out})), 5)
		mustPrint(t, out.String(), "search index", fmt.Sprint("posts ", lost))
		kit.Equal(t, "differences after a repair", kit.Must(w.App().Check(t.Context(), check.Options{Repair: true})), 0)
		isMended()

		damage()
		reindex()
		mustPrint(t, out.String(), "Indexed users: 1\n", "Indexed topics: 1\n", "Indexed posts: ")
		isMended()
	}, kit.PostSearch)
}

func TestAServerResumesIndexingWhereAnotherStopped(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		importPosts(t, w, 1, 1, "ann", "PUBLIC", "", "oldest")
		importPosts(t, w, 2, 600, "ann", "PUBLIC", "", "newer")
		w.Servers[1].Stop()
		w.Servers[0].Stop()
		firstStep := w.Servers[0].Hold(`^UPDATE backfills`)
		w.Servers[0].Restart(kit.PostSearch)
		firstStep.Reached()
		secondStep := w.Servers[0].Hold(`FROM posts`)
		firstStep.Release()
		secondStep.Reached()
		finds(t, ann.On(0), "oldest")
		go func() { time.Sleep(100 * time.Millisecond); secondStep.Release() }()
		w.Servers[0].Stop()

		stop := w.Servers[1].Watch(func(step kit.Step) {
			if strings.HasPrefix(step.Text, "INSERT INTO backfills") {
				t.Errorf("the walk starts again: %s", step.Text)
			}
		})
		defer stop()
		w.Servers[1].Restart()
		w.Eventually("the oldest post is found", func() bool { return len(ann.On(1).Search("oldest")) == 1 })
	})
}
