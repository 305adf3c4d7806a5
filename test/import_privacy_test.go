package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

func TestImportMakesNoPostPublicForWantOfItsAudience(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		importLines(t, w, "posts", postsHeader, "1,ann,whole,2024-03-15,PUBLIC", "2,ann,cut short,2024-03-16")
		importLines(t, w, "posts", "id,author,text,created_at,Visibility", "3,ann,open,2024-03-17,public", "4,ann,secret,2024-03-18,private")
		kit.Equal(t, "what a stranger sees", bob.List(ann.ID, "posts", "text", 20), []string{"open", "whole"})
	})
}

func TestImportPublishesNoPrivateOrDeletedPost(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Befriend(bob)
		report := importLines(t, w, importer.Posts,
			`{"id": 1, "author": "ann", "text": "open", "created_at": "2020-01-01", "is_private": false, "deleted_at": null}`,
			`{"id": 2, "author": "ann", "text": "private", "created_at": "2020-01-02", "is_private": true, "audience": "PUBLIC"}`,
			`{"id": 3, "author": "ann", "text": "regretted", "created_at": "2020-01-03", "deleted_at": "2021-01-01 10:00"}`,
			`{"id": 4, "author": "ann", "text": "unsure", "created_at": "2020-01-04", "is_private": "maybe"}`)
		kit.Equal(t, "report", report, importer.Report{Rows: 4, Added: 2, Defaulted: 1, Private: 1, Skipped: skipCounts{importer.Deleted: 1, importer.Unreadable: 1}})
		kit.Equal(t, "what her friend sees", bob.Feed(20), []string{"open"})
		kit.Equal(t, "what she sees", ann.Feed(20), []string{"private", "open"})
		kit.Equal(t, "traces of the deleted post", w.Traces("regretted"), nil)
	})
}

func TestALaterFileNarrowsWhatAnEarlierOnePublished(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		posts := importJob(t, importer.Posts, "id,author,text,created_at,private,deleted",
			"1,ann,open #run,2020-01-01,,", "2,ann,private #run,2020-01-02,1,", "3,ann,deleted #run,2020-01-03,,1")
		comments := importJob(t, importer.Comments, "id,post_id,author,text,created_at,deleted", "1,1,ann,stays,2020-01-04,", "2,1,ann,goes,2020-01-05,1")
		careless := mapped(posts, "private=ignore", "deleted=ignore")
		runImport(t, w.App(), careless)
		runImport(t, w.App(), mapped(comments, "deleted=ignore"))
		kit.Equal(t, "at first", len(bob.Feed(20)), 3)

		for job, want := range map[*importer.Job]importer.Report{&posts: {Rows: 3, Restricted: 2, Present: 1}, &comments: {Rows: 2, Restricted: 1, Present: 1}} {
			report, _ := runImport(t, w.App(), *job)
			kit.Equal(t, string(job.Kind), report, want)
		}
		runImport(t, w.App(), careless)
		w.WarmAndCold(func() {
			kit.Equal(t, "feed", bob.Feed(20), []string{"open #run"})
			kit.Equal(t, "topic", bob.Must(`{ topic(name: "run") { posts { nodes { text commentCount comments { nodes { text } } } } } }`, nil).Get("topic.posts.nodes").Raw,
				`[{"text":"open #run","commentCount":1,"comments":{"nodes":[{"text":"stays"}]}}]`)
		})
		w.CheckIsClean()
	})
}

func TestALaterFileNarrowsRowsThatHaveChangedOtherwiseToo(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, follower, stranger := w.User("ann"), w.User("follower"), w.User("stranger")
		follower.Follow(ann)
		const posts, comments = "id,author,text,created_at,audience,private,deleted", "id,post_id,author,text,created_at,deleted"
		importLines(t, w, importer.Posts, posts, "1,ann,open #run,2020-01-01,,,", "2,ann,edited,2020-01-02,,,", "3,ann,followers #run,2020-01-03,,,",
			"4,ann,friends,2020-01-04,,,", "5,ann,odd audience,2020-01-05,,,", "6,ann,blanked,2020-01-06,,,")
		importLines(t, w, importer.Comments, comments, "1,1,ann,stays,2020-01-07,", "2,1,ann,renamed,2020-01-08,", "3,1,ann,blanked,2020-01-09,")
		kit.Equal(t, "at first", len(follower.Feed(20)), 6)

		report := importLines(t, w, importer.Posts, posts, "1,stranger,not hers,2020-01-01,,1,", "2,ann,edited since,2020-01-02,,1,",
			"3,ann,followers #run,2020-01-03,FOLLOWERS,,", "4,ann,friends,2020-01-04,FRIENDS,,", "5,ann,odd audience,2020-01-05,private,1,", "6,,,2020-01-06,,,1")
		kit.Equal(t, "posts", report, importer.Report{Rows: 6, Restricted: 5, Skipped: skipCounts{importer.DuplicateID: 1}})
		report = importLines(t, w, importer.Comments, comments, "2,1,[deleted],[deleted],2020-01-08,1", "3,1,,,2020-01-09,1", "4,1,,,2020-01-10,1")
		kit.Equal(t, "comments", report, importer.Report{Rows: 3, Restricted: 2, Skipped: skipCounts{importer.UnknownUser: 1}})
		w.WarmAndCold(func() {
			kit.Equal(t, "a follower's feed", follower.Feed(20), []string{"followers #run", "open #run"})
			kit.Equal(t, "what a stranger sees", stranger.Must(`{ topic(name: "run") { posts { nodes { text comments { nodes { text } } } } } }`, nil).Get("topic.posts.nodes").Raw,
				`[{"text":"open #run","comments":{"nodes":[{"text":"stays"}]}}]`)
		})
		w.CheckIsClean()
	})
}

func TestImportPublishesNoPostThatIsScheduledOrAlsoListedAsDeleted(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		runImport(t, w.App(), mapped(importJob(t, importer.Posts, "id,author,text,created_at,published_at,deleted",
			"1,ann,open,2020-01-01,2020-01-01,", "2,ann,scheduled,2020-01-02,2099-01-01,",
			"3,ann,gone,2020-01-03,2020-01-03,1", "3,ann,gone,2020-01-03,2020-01-03,"), "published_at=not_private"))
		kit.Equal(t, "what a stranger sees", bob.List(ann.ID, "posts", "text", 20), []string{"open"})
	})
}

func TestImportSuspendsAUserWhomTheProductHasRenamed(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		stranger := w.User("stranger")
		importLines(t, w, importer.Users, externalHeader, "kim,50", "lee,51")
		importLines(t, w, importer.Users, "handle,external_id,deleted,banned", "deleted_50,50,true,", "stranger,51,,true")
		for handle, want := range map[string]string{"kim": "null", "lee": "null", "stranger": `{"handle":"stranger"}`} {
			kit.Equal(t, handle, userNamed(stranger, handle, "{ handle }"), want)
		}
		w.CheckIsClean()
	})
}

func TestImportedUsersAreAsPrivateAsTheFileSaysInEitherOrder(t *testing.T) {
	for _, order := range []string{"users first", "follows first"} {
		t.Run(order, func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				stranger := w.User("stranger")
				jobs := []importer.Job{
					importJob(t, importer.Users, "handle,bio,is_private,banned,deleted_at",
						"ann,,false,0,NULL", "bob,,TRUE,0,", "cat,,f,1,", "dan,his old bio,f,0,2021-05-06 07:08:09"),
					importJob(t, importer.Follows, "ann bob", "ann cat", "ann dan"),
				}
				if order == "follows first" {
					jobs[0], jobs[1] = jobs[1], jobs[0]
				}
				for _, job := range jobs {
					runImport(t, w.App(), job)
				}
				importLines(t, w, importer.Posts, postsHeader, "1,ann,a,2020-01-01,", "2,bob,b,2020-01-02,", "3,cat,c,2020-01-03,", "4,dan,d,2020-01-04,")
				// No file widens an account again.
				importLines(t, w, importer.Users, "handle,private,suspended", "bob,false,false", "cat,false,false", "dan,false,false")

				for handle, want := range map[string]string{
					"ann": `{"isPrivate":false,"posts":{"nodes":[{"text":"a"}]}}`, "bob": `{"isPrivate":true,"posts":{"nodes":[]}}`, "cat": "null", "dan": "null",
				} {
					kit.Equal(t, handle, userNamed(stranger, handle, "{ isPrivate posts { nodes { text } } }"), want)
				}
				kit.Equal(t, "their follower's feed", w.SignIn("ann").Feed(20), []string{"b", "a"})
				kit.Equal(t, "the deleted user's profile", w.Traces("his old bio"), nil)
				w.CheckIsClean()
			})
		})
	}
}

func TestImportSignsOutWhomItSuspendsAndSparesWhoTookOverAHandle(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		ann.Must(whoAmI, nil)
		report := importLines(t, w, importer.Users, "handle,banned,deleted", "ann,yes,", "bob,,yes", "Bob,,")
		kit.Equal(t, "report", report, importer.Report{Rows: 3, AccountsMade: 1, Suspended: 1, Skipped: skipCounts{importer.Deleted: 1}})
		ann.Fails("UNAUTHENTICATED", whoAmI, nil)
		w.SignIn("bob").Must(whoAmI, nil)
	})
}

func TestAUserWhoMayBePrivateIsNeverSkipped(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const header = "handle,external_id,private"
		mustRefuse(t, w, importJob(t, importer.Users, header, "ann,1,no", "bob,2,perhaps"), `line 3: private "perhaps" is neither`, "cannot be skipped")
		mustRefuse(t, w, importJob(t, importer.Users, header, "ann,1,no", "bob,1.2E+18,yes"), "line 3", "lost digits", "cannot be skipped")
		mustRefuse(t, w, importJob(t, importer.Users, header, "ann,1,no", "bob,2"), "line 3: the row ends before its private", "cannot be skipped")
		mustRefuse(t, w, importJob(t, importer.Users, `{"handle": "ann"}`, `{"handle": "bob", "isPrivate": true,}`), "line 2: not valid JSON", "cannot be skipped")
		kit.Equal(t, "other bad rows", importLines(t, w, importer.Users, header, "ann,1,no", header, "bob,1.2E+18,no", ",3,yes", "(3 rows)"),
			importer.Report{Rows: 5, AccountsMade: 1, Skipped: skipCounts{importer.Unreadable: 4}})
		kit.Equal(t, "other bad JSON", importLines(t, w, importer.Users, `{"handle": "ann"}`, `{"handle": "bob",}`),
			importer.Report{Rows: 2, Present: 1, Skipped: skipCounts{importer.Unreadable: 1}})
	})
}

func TestAPrivateUserWithAnUnusableExternalIDStaysPrivate(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users := importJob(t, importer.Users, "handle,external_id,private", "ann,1,no", "bob,1,yes", "cat,"+strings.Repeat("3", 256)+",yes")
		kit.Equal(t, "report", rehearse(t, w, users), importer.Report{Rows: 3, AccountsMade: 3, Partial: skipCounts{importer.OnlyRestricted: 1, importer.FieldLeftOut: 1}})
		importLines(t, w, importer.Follows, "bob ann", "cat ann")
		ann := w.SignIn("ann")
		for handle, want := range map[string]bool{"ann": false, "bob": true, "cat": true} {
			kit.Equal(t, handle, userNamed(ann, handle, "{ isPrivate }"), fmt.Sprintf(`{"isPrivate":%t}`, want))
		}
		kit.Equal(t, "the corrected file", importLines(t, w, importer.Users, externalHeader, "bob,2", "cat,3"), importer.Report{Rows: 2, Added: 2})
		w.CheckIsClean()
	})
}

func TestImportSaysWhenItLeavesAnEditedPostVisible(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		const header = "id,author,text,created_at,private"
		importLines(t, w, importer.Posts, header, "1,ann,old,2020-01-01,")
		ann.Must(`mutation($id: ID!) { updatePost(input: {id: $id, text: "rewritten"}) { id } }`, kit.Vars{"id": ann.List(ann.ID, "posts", "id", 1)[0]})
		kit.Equal(t, "report", importLines(t, w, importer.Posts, header, "1,ann,old,2020-01-01,yes"),
			importer.Report{Rows: 1, Present: 1, Partial: skipCounts{importer.StaysVisible: 1}})
		kit.Equal(t, "what a stranger sees", bob.List(ann.ID, "posts", "text", 20), []string{"rewritten"})
	})
}

func TestAColumnThatMayHideRowsStopsTheImportUntilItIsMapped(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		for _, name := range []string{"status", "State", "is_draft", "hiddenAt", "removed", "published", "post_published", "published_date", "poststatus", "access_level"} {
			mustRefuse(t, w, importJob(t, importer.Posts, "id,author,text,created_at,"+name, "1,ann,hi,2020-01-01,x"), "--map "+name+"=COLUMN", "--map "+name+"=ignore")
		}
		mustRefuse(t, w, importJob(t, importer.Users, "handle,status", "cat,banned"), "--map status=COLUMN", "suspended")
		mustRefuse(t, w, importJob(t, importer.Comments, "id,post_id,author,text,created_at,private", "1,1,ann,hi,2020-01-01,1"), "--map private=")
		mustRefuse(t, w, importJob(t, importer.Follows, "user_id,friend_id,blocked", "ann,bob,1"), "--map blocked=")
		mustRefuse(t, w, importJob(t, importer.Comments, "id,post_id,author,text,created_at,comment_approved", "1,1,ann,hi,2020-01-01,spam"), "--map comment_approved=")
		mustRefuse(t, w, importJob(t, importer.Follows, "follower,followee,confirmed", "ann,bob,false"), "--map confirmed=")
		const row = `{"author": "ann", "created_at": "2020-01-01", `
		mustRefuse(t, w, importJob(t, importer.Posts, row+`"id": 1, "text": "hi"}`, row+`"id": 2, "text": "hi", "settings": {"private": true}}`), "settings > private")
		mustRefuse(t, w, importJob(t, importer.Posts, row+`"id": 1, "text": "hi", "meta": {"settings": {"private": true}}}`), "meta > private")
		statuses := importJob(t, importer.Posts, "id,author,text,created_at,status", "1,ann,published,2020-01-02,publish", "2,ann,draft,2020-01-03,draft")
		mustRefuse(t, w, mapped(statuses, "staus=private"), "--map staus=private: the file has no such column")
		mustRefuse(t, w, mapped(statuses, "status=privat"), `no column "privat"`)
		kit.Equal(t, "her posts after the refusals", ann.Feed(20), nil)

		runImport(t, w.App(), mapped(statuses, "status=private"))
		runImport(t, w.App(), mapped(importJob(t, importer.Posts,
			row+`"id": 3, "text": "public", "is_public": true}`, row+`"id": 4, "text": "not public", "is_public": false}`, row+`"id": 5, "text": "not said"}`), "is_public=not_private"))
		kit.Equal(t, "what a stranger sees", bob.List(ann.ID, "posts", "text", 20), []string{"published", "public"})
		kit.Equal(t, "her posts", len(ann.Feed(20)), 5)
	})
}
