package test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

const externalHeader = "handle,external_id"

func TestAnImportAndATokenMakeOneAccountInAnyOrder(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		p := startProvider(t, w)
		signIn := func(handle string) string {
			return p.client(jwt.MapClaims{"sub": "id|" + handle}).On(1).Must(`{ viewer { user { id } } }`, nil).Get("viewer.user.id").Str
		}
		importUser := func(handle string) { importLines(t, w, importer.Users, externalHeader, handle+",id|"+handle) }
		signedIn := map[string]string{}

		importUser("first")
		signedIn["first"] = signIn("first")

		signedIn["second"] = signIn("second")
		importUser("second")

		// The token arrives after the import has reserved the external id, and before it has stored the user.
		var reserved atomic.Bool
		between := w.Servers[0].HoldWhen("the second transaction", func(step kit.Step) bool {
			if strings.HasPrefix(step.Text, "INSERT INTO claims") {
				reserved.Store(true)
			}
			return reserved.Load() && strings.HasPrefix(step.Text, "BEGIN")
		})
		wait := meanwhile(func() {
			between.Reached()
			signedIn["between"] = signIn("between")
			between.Release()
		})
		importUser("between")
		wait()

		racers, found := numberedLines(8, "racer%d"), make([]string, 8)
		wait = meanwhile(func() { atOnce(len(racers), func(n int) { found[n] = signIn(racers[n]) }) })
		importLines(t, w, importer.Users, append([]string{externalHeader}, numberedLines(len(racers), "racer%d,id|racer%[1]d")...)...)
		wait()
		for n, handle := range racers {
			signedIn[handle] = found[n]
		}

		var follows []string
		for handle := range signedIn {
			follows = append(follows, numberedLines(20, "fan%d "+handle)...)
		}
		kit.Equal(t, "accounts that the follows made", importLines(t, w, importer.Follows, follows...).AccountsMade, 20)
		fan := w.SignIn("fan1")
		for handle, user := range signedIn {
			kit.Equal(t, handle, userNamed(fan, handle, "{ id followerCount }"), fmt.Sprintf(`{"id":%q,"followerCount":20}`, user))
			kit.Equal(t, handle+" signs in again", signIn(handle), user)
		}
		kit.Equal(t, "accounts with a made-up handle", searchUsers(fan, "user_"), nil)
		w.CheckIsClean()
	})
}

func TestImportGivesAnExternalIDOnlyToItsOwner(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, boss := w.Key("backend", "users"), admin(t, w)
		w.User("ann")
		key.Mirror("b", "bob")
		importLines(t, w, importer.Follows, "cat ann")
		owners := func() (handles []string) {
			for _, externalID := range []string{"a", "b", "c", "other", "admin"} {
				handles = append(handles, key.Must(`query($id: String) { user(externalId: $id) { handle } }`, kit.Vars{"id": externalID}).Get("user.handle").Str)
			}
			return handles
		}
		job := importJob(t, importer.Users, externalHeader, "ann,a", "bob,other", "dan,b", "cat,c", "eve,c", boss.Handle+",admin", "fay,"+strings.Repeat("f", 256))
		skipped := skipCounts{importer.HandleTaken: 1, importer.ExternalIDTaken: 2, importer.BadValue: 1}
		report, _ := runImport(t, w.App(), job)
		kit.Equal(t, "report", report, importer.Report{Rows: 7, Added: 1, Present: 2, Skipped: skipped, Partial: skipCounts{importer.NotLinked: 1, importer.FieldLeftOut: 1}})
		kit.Equal(t, "owners", owners(), []string{"", "bob", "cat", "", ""})

		job.LinkExisting = true
		_, out := runImport(t, w.App(), job)
		mustPrint(t, out, "an admin is never given an external id")
		kit.Equal(t, "owners with --link-existing", owners(), []string{"ann", "bob", "cat", "", ""})
		w.CheckIsClean()
	})
}

func TestRowsCanNameUsersByExternalIDAndLogNoEvent(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act", "events")
		ann := key.Mirror("auth0|1", "ann")
		key.Mirror("4", "dan")
		before, cursor := key.Events("")
		kit.Equal(t, "events of the upserts", len(before), 2)

		// One user's handle is the external id of another.
		importLines(t, w, importer.Users, "handle,external_id,bio,banned", "ann,auth0|1,runs,", "3,2,,", "cat,3,,", "dan,4,,yes")
		for _, job := range []importer.Job{
			importJob(t, importer.Follows, "follower_id,followee_id", "2,auth0|1", "auth0|1,3"),
			importJob(t, importer.Blocks, "3 2"),
			importJob(t, importer.Posts, "id,author,author_id,body,created_at", "p,ann,3,hi @ann,2020-01-01"),
			importJob(t, importer.Likes, "user_id,post_id", "auth0|1,p"),
			importJob(t, importer.Comments, "id,post_id,user_id,body,created_at", "c,p,auth0|1,nice,2020-01-02"),
		} {
			report, _ := runImport(t, w.App(), byExternalID(job))
			kit.Equal(t, string(job.Kind)+" added", report.Added, report.Rows)
		}
		report, _ := runImport(t, w.App(), byExternalID(importJob(t, importer.Follows, "2 auth0|1", "ann 3")))
		kit.Equal(t, "a handle is no external id", report, importer.Report{Rows: 2, Present: 1, Skipped: skipCounts{importer.UnknownUser: 1}})

		kit.Equal(t, "followers", ann.List(ann.ID, "followers", "handle", 20), []string{"3"})
		kit.Equal(t, "the post", ann.Must(`{ post(externalId: "p") { externalId author { handle } viewerHasLiked comments { nodes { author { handle } } } } }`, nil).Get("post").Raw,
			`{"externalId":"p","author":{"handle":"cat"},"viewerHasLiked":true,"comments":{"nodes":[{"author":{"handle":"ann"}}]}}`)
		w.Settle()
		after, _ := key.Events(cursor)
		kit.Equal(t, "events of the imports", after, nil)
		kit.Equal(t, "notifications", slices.Concat(ann.Notifications(), w.SignIn("cat").Notifications()), nil)
		w.CheckIsClean()
	}, kit.EventLog(time.Hour))
}

func TestImportTakesAnExternalIDThatACrashLeftReserved(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.Key("backend", "users", "act").Mirror("a", "ann")
		reservation := post.ExternalKey("left").Row(kit.Must(w.App().Shards.NewID(t.Context(), id.Slot(7))))
		w.Insert("import_keys", 1, func(int) kit.Row {
			return kit.Row{"id": reservation.ID, "slot": id.Slot(7), "digest": reservation.Digest}
		})
		kit.Equal(t, "report", importLines(t, w, importer.Posts, postsHeader, "left,ann,imported,2020-01-01,PUBLIC"), importer.Report{Rows: 1, Added: 1})
		kit.Equal(t, "the reservation is there", slices.Contains(kit.Must(w.App().Shards.For(7).ImportKey.Query().IDs(t.Context())), reservation.ID), false)
		kit.Equal(t, "createPost with that id", ann.Must(postExternal, kit.Vars{"id": "left"}).Get("createPost.text").Str, "imported")
		w.CheckIsClean()
	})
}

func TestInterruptedImportOfUsersIsFinishedByTheNextRun(t *testing.T) {
	// A user with an external id and a phone is written in five steps, each a transaction for every slot. One run stops in each.
	for _, stopAt := range []int{25, 80, 135, 190, 240} {
		t.Run(fmt.Sprint("at transaction ", stopAt), func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				job := importJob(t, importer.Users, append([]string{"handle,external_id,phone,private,created_at"}, numberedLines(60, "u%d,%[1]d,+120255501%02[1]d,yes,2020-01-01")...)...)
				ctx, interrupt := context.WithCancel(t.Context())
				defer interrupt()
				var begun atomic.Int64
				stop := w.Servers[0].Watch(func(step kit.Step) {
					if strings.HasPrefix(step.Text, "BEGIN") && begun.Add(1) == int64(stopAt) {
						interrupt()
					}
				})
				_, err := w.App().Import(ctx, job)
				stop()
				mustPrint(t, fmt.Sprint(err), "run it again")

				second, _ := runImport(t, w.App(), job)
				kit.Equal(t, "rows that the second run used", second.AccountsMade+second.Added+second.Present, 60)
				third, _ := runImport(t, w.App(), job)
				kit.Equal(t, "third run", third, importer.Report{Rows: 60, Present: 60})
				kit.Equal(t, "the last user", w.SignIn("u60").Must(`{ viewer { phone user { externalId isPrivate createdAt } } }`, nil).Get("viewer").Raw,
					`{"phone":"+12025550160","user":{"externalId":"60","isPrivate":true,"createdAt":"2020-01-01T00:00:00.000Z"}}`)
				w.CheckIsClean()
			})
		})
	}
}
