package test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

const (
	postsHeader    = "id,author,text,created_at,audience"
	likesHeader    = "user,post_id"
	commentsHeader = "id,post_id,author,text,created_at,reply_to"
	usersHeader    = "handle,display_name,bio,phone,password_hash"
)

type skipCounts = map[importer.Reason]int

func importJob(t *testing.T, kind importer.Kind, lines ...string) importer.Job {
	t.Helper()
	path := filepath.Join(t.TempDir(), string(kind))
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return importer.Job{Kind: kind, Path: path}
}

// runImport returns the report and what was printed.
func runImport(t *testing.T, on *app.App, job importer.Job) (importer.Report, string) {
	t.Helper()
	var out strings.Builder
	job.Out = &out
	report, err := on.Import(t.Context(), job)
	if err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	return report, out.String()
}

func importLines(t *testing.T, w *kit.World, kind importer.Kind, lines ...string) importer.Report {
	t.Helper()
	report, _ := runImport(t, w.App(), importJob(t, kind, lines...))
	return report
}

// mustRefuse fails the test unless the import fails with an error that has the texts.
func mustRefuse(t *testing.T, w *kit.World, job importer.Job, wanted ...string) {
	t.Helper()
	_, err := w.App().Import(t.Context(), job)
	mustPrint(t, fmt.Sprint(err), wanted...)
}

// mapped returns the job with the entries as its --map.
func mapped(job importer.Job, entries ...string) importer.Job {
	job.File.Map = entries
	return job
}

// byExternalID returns the job with --by external-id.
func byExternalID(job importer.Job) importer.Job {
	job.File.ByExternalID = true
	return job
}

// numberedLines returns the format filled in with 1 to count.
func numberedLines(count int, format string) []string {
	lines := make([]string, count)
	for n := range lines {
		lines[n] = fmt.Sprintf(format, n+1)
	}
	return lines
}

func mustPrint(t *testing.T, out string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(out, text) {
			t.Errorf("the output lacks %q:\n%s", text, out)
		}
	}
}

func userNamed(viewer *kit.User, handle, selection string) string {
	return viewer.Must(`query($handle: String) { user(handle: $handle) `+selection+` }`, kit.Vars{"handle": handle}).Get("user").Raw
}

func TestImportedNetworkShowsOnceAndNotifiesNobody(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		follows := importJob(t, importer.Follows, "ann bob", "ANN cat", "bob ann")
		follows.Mutual = true
		jobs := []importer.Job{
			follows,
			importJob(t, importer.Posts, postsHeader, "1,ann,old,2010-05-01T10:00:00Z,FRIENDS", "2,Bob,new,2020-05-01,"),
			importJob(t, importer.Likes, likesHeader, "cat,1", "bob,1", "cat,1"),
			importJob(t, importer.Comments, commentsHeader, "2,1,ann,thanks,2010-05-03,1", "1,1,bob,nice,2010-05-02,"),
		}
		for n, want := range []importer.Report{
			{Rows: 3, AccountsMade: 3, Added: 4, Present: 2}, {Rows: 2, Added: 2, Defaulted: 1}, {Rows: 3, Added: 2, Present: 1}, {Rows: 2, Added: 2},
		} {
			first, _ := runImport(t, w.App(), jobs[n])
			kit.Equal(t, "first run", first, want)
			second, _ := runImport(t, w.App(), jobs[n])
			kit.Equal(t, "second run", second, importer.Report{Rows: want.Rows, Present: want.Added + want.Present})
		}
		ann, bob := w.SignIn("ann"), w.SignIn("bob")
		kit.Equal(t, "feed", ann.Feed(20), []string{"new", "old"})
		kit.Equal(t, "friends, later lines first", ann.List(ann.ID, "friends", "handle", 1), []string{"cat", "bob"})
		kit.Equal(t, "ann", userNamed(bob, "ann", `{ followerCount followingCount posts { nodes { likeCount commentCount
			likers { nodes { handle } } comments { nodes { text replyTo { text } } } } } }`),
			`{"followerCount":2,"followingCount":2,"posts":{"nodes":[{"likeCount":2,"commentCount":2,"likers":{"nodes":[{"handle":"bob"},{"handle":"cat"}]},`+
				`"comments":{"nodes":[{"text":"nice","replyTo":null},{"text":"thanks","replyTo":{"text":"nice"}}]}}]}}`)
		kit.Equal(t, "notifications", append(ann.Notifications(), bob.Notifications()...), nil)
		w.CheckIsClean()
	})
}

func TestImportReportsEachSkippedFollow(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Relate("block", bob)
		job := importJob(t, importer.Follows, append([]string{"from,to", "ann,cat", "bob,ann", "ann,bob", "dan,no\x1bway", "eve"},
			numberedLines(25, "self%d,SELF%[1]d")...)...)
		job.SkippedPath = filepath.Join(t.TempDir(), "skipped")
		report, out := runImport(t, w.App(), job)

		kit.Equal(t, "report", report, importer.Report{Rows: 30, AccountsMade: 1, Added: 1, Skipped: skipCounts{
			importer.Blocked: 2, importer.BadHandle: 1, importer.Unreadable: 1, importer.SelfFollow: 25,
		}})
		mustPrint(t, out, `line 3: one blocks the other: "bob" to "ann"`, `line 5: invalid handle: "no\x1bway"`, "line 26: self-follow", "and 5 more: self-follow")
		kit.Equal(t, "the 21st self-follow is listed", strings.Contains(out, "line 27:"), false)
		all, err := os.ReadFile(job.SkippedPath)
		kit.Equal(t, fmt.Sprint("skipped rows in the file, error ", err), strings.Count(string(all), "\n"), 29)
		kit.Equal(t, "ann follows", ann.List(ann.ID, "following", "handle", 20), []string{"cat"})
		kit.Equal(t, "the account of a skipped row", userNamed(ann, "dan", "{ id }"), "null")
	})
}

func TestImportKeepsToTheFollowLimit(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		ann.Follow(w.User("first"))
		job := importJob(t, importer.Follows, append(numberedLines(5001, "ann u%d"), "ann first")...)
		report, out := runImport(t, w.App(), job)
		kit.Equal(t, "report", report, importer.Report{Rows: 5002, AccountsMade: 5001, Added: 4999, Present: 1, Skipped: skipCounts{importer.FollowLimit: 2}})
		mustPrint(t, out, `"ann" to "u5000"`, `"ann" to "u5001"`)
		kit.Equal(t, "count", userNamed(ann, "ann", "{ followingCount }"), `{"followingCount":5000}`)
		w.CheckIsClean()
	})
}

func TestRefusedImportWritesNothing(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		mustRefuse(t, w, importJob(t, importer.Posts, "id,author,text", "1,ann,hello"), "created_at")
		ontoItself := importJob(t, importer.Follows, "ann bob")
		ontoItself.SkippedPath = ontoItself.Path
		mustRefuse(t, w, ontoItself, "names the file being imported")
		unlock, err := w.Servers[1].App.Shards.Lock(t.Context(), importer.Lock)
		if err != nil {
			t.Fatal(err)
		}
		defer unlock()
		mustRefuse(t, w, importJob(t, importer.Follows, "ann bob"), "another import")
		kit.Equal(t, "feed", ann.Feed(20), nil)
		kit.Equal(t, "bob", userNamed(ann, "bob", "{ id }"), "null")
	})
}

func TestImportFromAnotherProcessShowsAtOnceOverAWarmCache(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Post("by hand")
		command, err := app.Open(t.Context(), w.Options)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { kit.Equal(t, "closing", command.Close(), nil) }()
		sees := func(want ...string) {
			t.Helper()
			for server := range w.Servers {
				kit.Equal(t, "feed", bob.On(server).Feed(20), want)
			}
		}
		sees()
		runImport(t, command, importJob(t, importer.Follows, "bob ann"))
		sees("by hand")
		runImport(t, command, importJob(t, importer.Posts, postsHeader, "1,ann,imported,2020-01-01,"))
		sees("by hand", "imported")
	})
}

func TestInterruptedImportIsFinishedByTheNextRun(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		interrupted := func(job importer.Job, table string) {
			t.Helper()
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			inserts := make(chan struct{}, 10)
			stop := w.Servers[0].Watch(func(step kit.Step) {
				if strings.HasPrefix(step.Text, "INSERT INTO "+table) {
					select {
					case inserts <- struct{}{}:
					default:
						interrupt()
					}
				}
			})
			_, err := w.App().Import(ctx, job)
			stop()
			mustPrint(t, fmt.Sprint(err), "run it again")
			if report, _ := runImport(t, w.App(), job); report.Present == 0 || report.Added+report.Present != 60 {
				t.Errorf("the second run did not take up the first one's %s: %+v", table, report)
			}
		}
		interrupted(importJob(t, importer.Follows, numberedLines(60, "ann u%d")...), "relations")
		interrupted(importJob(t, importer.Posts, append([]string{postsHeader}, numberedLines(60, "%d,u%[1]d,hi,2020-01-01,")...)...), "posts")
		ann := w.SignIn("ann")
		kit.Equal(t, "count", userNamed(ann, "ann", "{ followingCount }"), `{"followingCount":60}`)
		kit.Equal(t, "posts in the feed", len(ann.Feed(100)), 60)
		w.CheckIsClean()
	})
}

func TestImportBesideWritersKeepsCountsExact(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		importLines(t, w, importer.Posts, postsHeader, "1,ann,hi,2020-01-01,")
		post := ann.List(ann.ID, "posts", "id", 1)[0]
		fans := make([]*kit.User, 20)
		for n := range fans {
			fans[n] = w.User(fmt.Sprint("fan", n+1))
		}
		// In each race, the fans act after the import has read what it needs and just before it
		// writes.
		race := func(table string, job importer.Job, act func(*kit.User)) {
			about := w.Servers[0].Hold("^INSERT INTO " + table)
			wait := meanwhile(func() {
				about.Reached()
				acting := meanwhile(func() { atOnce(len(fans), func(n int) { act(fans[n].On(1)) }) })
				about.Release()
				acting()
			})
			defer wait()
			runImport(t, w.App(), job)
		}
		race("pairs", importJob(t, importer.Follows, numberedLines(40, "fan%d ann")...), func(fan *kit.User) { fan.Follow(ann) })
		race("likes", importJob(t, importer.Likes, append([]string{likesHeader}, numberedLines(40, "fan%d,1")...)...), func(fan *kit.User) { fan.Like(post) })
		kit.Equal(t, "counts", userNamed(ann, "ann", "{ followerCount posts { nodes { likeCount } } }"), `{"followerCount":40,"posts":{"nodes":[{"likeCount":40}]}}`)
		kit.Equal(t, "likers", len(ann.List(post, "likers", "id", 7)), 40)
		w.CheckIsClean()
	})
}

func TestImportedPostsOfOneInstantPageInOneOrder(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		rows := numberedLines(50, "%d,ann,p%[1]d,2020-02-02T02:02:02Z,PUBLIC")
		importLines(t, w, importer.Posts, append([]string{postsHeader}, rows[:20]...)...)
		importLines(t, w, importer.Posts, append([]string{postsHeader}, rows...)...)
		want := numberedLines(50, "p%d")
		slices.Reverse(want)
		w.WarmAndCold(func() {
			kit.Equal(t, "forwards", bob.Feed(7), want)
			kit.Equal(t, "backwards", bob.FeedBackwards(7), want)
		})
		// Such ids are above 2^53 and differ only in their lowest bits.
		kit.Equal(t, "one by one", bob.Feed(1), want)
		for n, post := range bob.List(ann.ID, "posts", "id", 1) {
			kit.Equal(t, "by its id", bob.Read(post, "{ text }").Get("text").String(), want[n])
		}
		written := bob.Must(`{ feed(first: 1) { nodes { createdAt } } }`, nil).Get("feed.nodes.0.createdAt").Time()
		kit.Equal(t, "date", written, time.Date(2020, 2, 2, 2, 2, 2, 0, time.UTC))
	}, kit.Window(8))
}

func TestImportSpillsAFullMillisecondIntoTheNext(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		rows := numberedLines(id.ImportsPerMilli+20, "%d,ann,p%[1]d,2020-02-02,")
		importLines(t, w, importer.Posts, append([]string{postsHeader}, rows[:id.ImportsPerMilli+10]...)...)
		importLines(t, w, importer.Comments, commentsHeader, "1,1,ann,same instant and slot,2020-02-02,")
		importLines(t, w, importer.Posts, append([]string{postsHeader}, rows...)...)
		want := numberedLines(len(rows), "p%d")
		slices.Reverse(want)
		kit.Equal(t, "feed", ann.Feed(100), want)
		w.CheckIsClean()
	})
}

func TestImportSkipsBadPostsAndWidensNoAudience(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Befriend(bob)
		report := importLines(t, w, importer.Posts, postsHeader,
			"1,ann,open,2020-01-01,public", "2,ann,selected,2020-01-02,SELECTED_FRIENDS", "3,ann,except,2020-01-03,FRIENDS_EXCEPT",
			"4,ann,odd,2020-01-04,CIRCLE", "5,ann,"+strings.Repeat("界", 5001)+",2020-01-05,", "6,nobody,lost,2020-01-06,",
			"7,ann,early,2004-12-31,", "8,ann,late,2070-01-01,", "1,ann,other,2020-01-01,PUBLIC")
		kit.Equal(t, "posts", report, importer.Report{Rows: 9, Added: 3, Narrowed: 2, Skipped: skipCounts{
			importer.BadValue: 2, importer.UnknownUser: 1, importer.BadDate: 2, importer.DuplicateID: 1,
		}})
		likes, err := w.App().Import(t.Context(), importJob(t, importer.Likes, likesHeader, "bob,4", "nobody,1"))
		kit.Equal(t, "likes", likes.Skipped, skipCounts{importer.UnknownPost: 1, importer.UnknownUser: 1})
		kit.Equal(t, "the result of a file with no usable row", errors.Is(err, importer.ErrNoUsableRow), true)
		kit.Equal(t, "bob's feed", bob.Feed(20), []string{"open"})
		kit.Equal(t, "ann's feed", ann.Feed(20), []string{"except", "selected", "open"})
	})
}

func TestImportedReplyWaitsForItsCommentInALaterBatch(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		importLines(t, w, importer.Posts, postsHeader, "1,ann,one,2020-01-02,", "2,ann,two,2020-01-01,")
		const batchOfRows = 90_000 // More than one batch holds.
		report := importLines(t, w, importer.Comments, slices.Concat(
			[]string{commentsHeader, "c,1,ann,third,2020-01-05,b", "x,2,ann,elsewhere,2020-01-05,a", "y,1,ann,loop,2020-01-05,y", "z,1,ann,lost,2020-01-05,gone", "short"},
			numberedLines(batchOfRows, "%d,1,ann,early,1999-01-01,"),
			[]string{"b,1,ann,second,2020-01-04,a", "a,1,ann,first,2020-01-03,", "a,1,ann,other,2020-01-03,"})...)
		kit.Equal(t, "report", report, importer.Report{Rows: batchOfRows + 8, Added: 3, Skipped: skipCounts{
			importer.BadDate: batchOfRows, importer.ForeignParent: 1, importer.UnknownParent: 2, importer.Unreadable: 1, importer.DuplicateID: 1,
		}})
		kit.Equal(t, "thread", ann.Read(ann.List(ann.ID, "posts", "id", 2)[0], "{ commentCount comments { nodes { text replyTo { text } } } }").Raw,
			`{"commentCount":3,"comments":{"nodes":[{"text":"first","replyTo":null},{"text":"second","replyTo":{"text":"first"}},{"text":"third","replyTo":{"text":"second"}}]}}`)
	})
}

func TestImportSuggestsByExternalIDOnlyForAFileThatHasThem(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		importLines(t, w, importer.Users, "handle,external_id", "ann,1001", "bob,1002", "cat,3@idp/x")
		suggests := func(job importer.Job) bool {
			var out strings.Builder
			job.Out = &out
			_, _ = w.App().Import(t.Context(), job) // Most of these files have no usable row.
			return strings.Contains(out.String(), "give --by external-id")
		}
		posts, follows := importJob(t, importer.Posts, postsHeader, "1,1001,hello,2020-01-01,"), importJob(t, importer.Follows, "follower,followee", "1001,1002")
		tried := follows
		tried.DryRun = true
		kit.Equal(t, "unknown authors", suggests(posts), true)
		kit.Equal(t, "with the flag", suggests(byExternalID(posts)), false)
		kit.Equal(t, "a name that is nobody's", suggests(importJob(t, importer.Posts, postsHeader, "2,dan,hello,2020-01-01,")), false)
		kit.Equal(t, "invalid handles", suggests(importJob(t, importer.Follows, "follower,followee", "3@idp/x,1002")), true)
		mustRefuse(t, w, importJob(t, importer.Follows, "follower,followee", "auth0|4,auth0|5"), "give --by external-id")
		kit.Equal(t, "accounts that would be made", suggests(tried), true)
		kit.Equal(t, "accounts that are made", suggests(follows), true)
	})
}

func TestImportReadsAboutMeAndNeverAPlainPassword(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users := importJob(t, importer.Users, "handle,About Me,Password", "ann,I climb.,open sesame")
		_, ignored := runImport(t, w.App(), users)
		mustPrint(t, ignored, "no plain passwords", "--map password=password_hash")
		_, refused := runImport(t, w.App(), mapped(users, "password=password_hash"))
		mustPrint(t, refused, "must be a whole argon2id")
		kit.Equal(t, "the password is printed", strings.Contains(ignored+refused, "sesame"), false)
		w.Client("").Fails("INVALID_CREDENTIALS", logIn, kit.Vars{"who": "ann", "password": "open sesame"})
		kit.Equal(t, "the bio", userNamed(w.User("bob"), "ann", "{ bio }"), `{"bio":"I climb."}`)
	})
}
