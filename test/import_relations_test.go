package test

import (
	"testing"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/test/kit"
)

// viewerList returns the handles in one of the viewer's own lists.
func viewerList(u *kit.User, list string) []string {
	return kit.Strings(u.Must(`{ viewer { `+list+` { nodes { handle } } } }`, nil).Get("viewer." + list + ".nodes.#.handle"))
}

func TestAnImportedPendingFollowIsARequest(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.PostTo("FOLLOWERS", "for followers")
		job := importJob(t, importer.Follows, "follower,followee,status", "bob,ann,Pending", "cat,ann,accepted", "dan,ann,rejected", "eve,ann,2")
		job.Mutual = true
		report, _ := runImport(t, w.App(), job)
		kit.Equal(t, "report", report, importer.Report{Rows: 4, AccountsMade: 1, Added: 2, Requests: 1, Skipped: skipCounts{importer.Deleted: 1, importer.Unreadable: 1}})
		kit.Equal(t, "followers", ann.List(ann.ID, "followers", "handle", 20), []string{"cat"})
		kit.Equal(t, "following", ann.List(ann.ID, "following", "handle", 20), []string{"cat"})
		kit.Equal(t, "requests", viewerList(ann, "followRequests"), []string{"bob"})
		kit.Equal(t, "his feed", bob.Feed(20), nil)
		w.CheckIsClean()
		ann.Relate("acceptFollowRequest", bob)
		w.Settle()
		kit.Equal(t, "his feed once she accepts", bob.Feed(20), []string{"for followers"})
	})
}

func TestImportMakesNoAccountOfAHeaderOrASetting(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mustRefuse(t, w, importJob(t, importer.Follows, "Account address,Show boosts", "ann,true", "bob,false"), "names no follower")
		unclear := importJob(t, importer.Follows, "fan,idol", "cat,bob")
		mustRefuse(t, w, unclear, "a header? Pass --header")
		unclear.File.Header = importfile.WithHeader
		runImport(t, w.App(), unclear)
		importLines(t, w, importer.Follows, "addressee,requester", "bob,ann")
		importLines(t, w, importer.Follows, "requester,addressee", "dan,bob")
		importLines(t, w, importer.Follows, "leader,bob")

		bob := w.SignIn("bob")
		kit.Equal(t, "followers", distinct(bob.List(bob.ID, "followers", "handle", 20)), []string{"ann", "cat", "dan", "leader"})
		for _, word := range []string{"true", "false", "fan", "idol", "requester", "addressee"} {
			kit.Equal(t, word, userNamed(bob, word, "{ id }"), "null")
		}
	})
}

func TestImportedBlocksAndMutesHoldInEitherOrder(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
		for _, u := range []*kit.User{ann, bob, cat, dan} {
			u.Post(u.Handle)
		}
		importLines(t, w, importer.Follows, "ann bob", "bob ann")
		kit.Equal(t, "his feed at first", bob.Feed(20), []string{"bob", "ann"})
		blocks := importJob(t, importer.Blocks, "blocked_id,blocker_id,deleted_at", "bob,ann,", "cat,ann,", "dan,ann,2020-01-01", "ann,ann,")
		skipped := skipCounts{importer.Deleted: 1, importer.SameUser: 1}
		for _, want := range []importer.Report{{Rows: 4, Added: 2, Skipped: skipped}, {Rows: 4, Present: 2, Skipped: skipped}} {
			report, _ := runImport(t, w.App(), blocks)
			kit.Equal(t, "blocks", report, want)
		}
		kit.Equal(t, "mutes", importLines(t, w, importer.Mutes, "ann dan"), importer.Report{Rows: 1, Added: 1})
		kit.Equal(t, "later follows", importLines(t, w, importer.Follows, "cat ann", "ann dan").Skipped, skipCounts{importer.Blocked: 1})

		kit.Equal(t, "blocked", distinct(viewerList(ann, "blockedUsers")), []string{"bob", "cat"})
		kit.Equal(t, "muted", viewerList(ann, "mutedUsers"), []string{"dan"})
		kit.Equal(t, "counts", userNamed(ann, "ann", "{ followerCount followingCount }"), `{"followerCount":0,"followingCount":1}`)
		kit.Equal(t, "feeds", [][]string{ann.Feed(20), bob.Feed(20)}, [][]string{{"ann"}, {"bob"}})
		kit.Equal(t, "ann, to bob", userNamed(bob, "ann", "{ id }"), "null")
		w.CheckIsClean()
	})
}
