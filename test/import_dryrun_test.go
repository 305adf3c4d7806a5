package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

// rehearse makes a dry run and then a real one. It fails the test if the first writes, or if their reports differ.
func rehearse(t *testing.T, w *kit.World, job importer.Job) importer.Report {
	t.Helper()
	w.Settle()
	dry, files := job, w.Files()
	dry.DryRun = true
	var foretold string
	for _, step := range w.Servers[0].Record(func() { _, foretold = runImport(t, w.App(), dry) }) {
		if !strings.HasPrefix(strings.TrimPrefix(step.Text, kit.OnReplica), "SELECT") {
			t.Fatalf("a dry run of %s sends %s", job.Kind, step.Text)
		}
	}
	kit.Equal(t, "files after a dry run", w.Files(), files)
	report, out := runImport(t, w.App(), job)
	kit.Equal(t, "a dry run of "+string(job.Kind), foretold, out+"This was a dry run: nothing was written.\n")
	return report
}

func TestADryRunReportsWhatARunDoesAndWritesNothing(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.User("ann").Relate("block", w.User("bob"))
		for _, job := range []importer.Job{
			withMedia(t, importJob(t, importer.Users, "handle,external_id,phone,avatar,private,banned,deleted",
				"ann,a,,,1,,", "cat,c,+12025550143,a.png,,,", "dan,d,+12025550143,notes.txt,,,", "eve,c,,,,,", "CAT,c,,,1,,", "no way,,,,,,", "fay,,,,,1,", "gus,,,,,,1")),
			importJob(t, importer.Follows, "from,to,status", "ann,bob,", "ann,new,", "ann,NEW,", "dan,cat,pending", "dan,cat,", "dan,cat,pending", "cat,cat,"),
			importJob(t, importer.Blocks, "new ann", "new ann", "ann bob", "newer ann"),
			importJob(t, importer.Mutes, "cat dan", "cat dan"),
			withMedia(t, importJob(t, importer.Posts, "id,author,text,created_at,media,private",
				"1,ann,hi,2020-01-01,a.png,", "1,ann,other,2020-01-01,,", "2,cat,,2020-01-01,notes.txt,", "3,nobody,hi,2020-01-01,,", "4,cat,mine,2020-01-01,,1")),
			importJob(t, importer.Likes, likesHeader, "cat,1", "cat,1", "cat,2"),
			withMedia(t, importJob(t, importer.Comments, commentsHeader+",media", "2,1,ann,b,2020-01-03,1,a.png", "1,1,cat,a,2020-01-02,,", "3,1,cat,c,2020-01-03,9,")),
		} {
			first := rehearse(t, w, job)
			kit.Equal(t, "the first run of "+string(job.Kind)+" adds something", first.AccountsMade+first.Added > 0, true)
			second := rehearse(t, w, job)
			kit.Equal(t, "what the second adds", second.AccountsMade+second.Added+second.Files, 0)
		}
		w.CheckIsClean()
	})
}

func TestADryRunRemembersItsEarlierBatches(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		// A row's files count towards the size of its batch, so a few hundred rows that name one fill a batch.
		filler := func(format string) []string { return numberedLines(300, format) }
		users := rehearse(t, w, withMedia(t, importJob(t, importer.Users, slices.Concat(
			[]string{"handle,external_id,private,avatar", "ann,a,,"}, filler("no way %d,,,a.png"), []string{"ann,a,1,", "bob,a,,"})...)))
		kit.Equal(t, "users", users, importer.Report{Rows: 303, AccountsMade: 1, Restricted: 1, Skipped: skipCounts{importer.BadHandle: 300, importer.ExternalIDTaken: 1}})
		posts := rehearse(t, w, withMedia(t, importJob(t, importer.Posts, slices.Concat(
			[]string{postsHeader + ",media", "a,ann,hi,2020-01-01,PUBLIC,"}, filler("%d,nobody,,2020-01-01,,a.png"), []string{"a,ann,other,2020-01-01,PUBLIC,"})...)))
		kit.Equal(t, "posts", posts, importer.Report{Rows: 302, Added: 1, Skipped: skipCounts{importer.UnknownUser: 300, importer.DuplicateID: 1}})
		comments := rehearse(t, w, withMedia(t, importJob(t, importer.Comments, slices.Concat(
			[]string{commentsHeader + ",media", "b,a,ann,reply,2020-01-03,a,"}, filler("%d,a,nobody,,2020-01-01,,a.png"), []string{"a,a,ann,top,2020-01-02,,"})...)))
		kit.Equal(t, "comments", comments, importer.Report{Rows: 302, Added: 2, Skipped: skipCounts{importer.UnknownUser: 300}})
	})
}
