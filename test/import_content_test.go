package test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

// withMedia gives the job a --media folder that holds a.png, sub/b.png and notes.txt.
func withMedia(t *testing.T, job importer.Job) importer.Job {
	t.Helper()
	job.MediaFolder = filepath.Join(t.TempDir(), "media")
	kit.Equal(t, "making the folder", os.MkdirAll(filepath.Join(job.MediaFolder, "sub"), 0o700), nil)
	for name, content := range map[string][]byte{"a.png": kit.Picture(4, 3), "sub/b.png": kit.Picture(8, 6), "notes.txt": []byte("no picture")} {
		kit.Equal(t, "writing "+name, os.WriteFile(filepath.Join(job.MediaFolder, name), content, 0o600), nil)
	}
	return job
}

func TestImportedPostsAndCommentsKeepTheirFiles(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		w.User("bob")
		posts := withMedia(t, importJob(t, importer.Posts,
			`{"id": 1, "author": "ann", "created_at": "2020-01-01", "media": [{"path": "a.png", "alt": "a hill"}, "sub\\b.png"], "kind": "photo", "custom": {"c": "#ff5500"}}`))
		comments := withMedia(t, importJob(t, importer.Comments, "id,post_id,author,text,created_at,image,custom", `1,1,bob,,2020-01-02,a.png,"{""stars"": 5}"`))
		for n, job := range []importer.Job{posts, comments} {
			first, _ := runImport(t, w.App(), job)
			kit.Equal(t, "added, and files stored", []int{first.Added, first.Files}, []int{1, 2 - n})
			second, _ := runImport(t, w.App(), job)
			kit.Equal(t, "second run", second, importer.Report{Rows: 1, Present: 1})
		}
		// Files that nothing carries are erased after a day.
		w.Advance(48 * time.Hour)
		w.Upkeep()
		post := ann.List(ann.ID, "posts", "id", 20)[0]
		kit.Equal(t, "the post", ann.Read(post, "{ kind custom topics { name } media { width altText } comments { nodes { custom media { width } } } }").Raw,
			`{"kind":"photo","custom":{"c":"#ff5500"},"topics":[],"media":[{"width":4,"altText":"a hill"},{"width":8,"altText":null}],`+
				`"comments":{"nodes":[{"custom":{"stars":5},"media":[{"width":4}]}]}}`)
		for _, url := range kit.Strings(ann.Read(post, "{ media { url } comments { nodes { media { url } } } }").Get("[media.0.url,media.1.url,comments.nodes.0.media.0.url]")) {
			status, _ := w.Download(url)
			kit.Equal(t, url, status, 200)
		}
		w.CheckIsClean()

		ann.With("deletePost", post, "")
		for range 3 {
			w.Advance(31 * 24 * time.Hour)
			w.Upkeep()
			w.Settle()
		}
		kit.Equal(t, "files left once the post is erased", w.Files(), 0)
	})
}

func TestImportReadsNoFileOutsideTheMediaFolder(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		folder := withMedia(t, importer.Job{}).MediaFolder
		outside := filepath.Join(filepath.Dir(folder), "outside.png")
		kit.Equal(t, "writing", os.WriteFile(outside, kit.Picture(4, 3), 0o600), nil)
		kit.Equal(t, "linking", os.Symlink(outside, filepath.Join(folder, "link.png")), nil)
		lines := []string{"text,author,created_at,id,media", "plain,ann,2020-01-01,0,"}
		unusable := []string{"../outside.png", `sub\..\..\outside.png`, outside, "link.png", "sub", "notes.txt", "a.png|absent.png", "http://127.0.0.1:1/a.png"}
		for n, start := range numberedLines(len(unusable), "with a file,ann,2020-01-01,%d,") {
			lines = append(lines, start+unusable[n])
		}
		job := importJob(t, importer.Posts, lines...)
		job.MediaFolder = folder
		report, out := runImport(t, w.App(), job)
		kit.Equal(t, "skipped", report.Skipped, skipCounts{importer.BadFile: len(unusable)})
		mustPrint(t, out, `"../outside.png": it cannot be read inside the --media folder`, "it is a URL", "not a regular file")
		kit.Equal(t, "posts", ann.Feed(20), []string{"plain"})
		kit.Equal(t, "files", w.Files(), 0)
	})
}

func TestASecondRunAddsTheFilesThatTheFirstLacked(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		mustRefuse(t, w, importJob(t, importer.Posts, "id,author,created_at,photo", "1,ann,2020-01-01,a.png"), `"photo" is read only with --media FOLDER`)
		job := importJob(t, importer.Posts, "id,author,text,created_at,photo", "1,ann,look,2020-01-02,a.png", "2,ann,,2020-01-01,sub/b.png")
		_, out := runImport(t, w.App(), job)
		mustPrint(t, out, "no files imported, since --media FOLDER is not given")
		report, _ := runImport(t, w.App(), withMedia(t, job))
		kit.Equal(t, "report", report, importer.Report{Rows: 2, Added: 1, Defaulted: 1, Completed: 1, Files: 2})
		kit.Equal(t, "posts", ann.Must(`{ feed { nodes { media { width } } } }`, nil).Get("feed.nodes.#.media.#.width").Raw, "[[4],[8]]")
		w.CheckIsClean()
	})
}

func TestImportLinksRepliesEvenIfAnEarlierRunLeftThemFlat(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		importLines(t, w, importer.Posts, postsHeader, "1,ann,one,2020-01-02,", "2,ann,two,2020-01-01,")
		posts := ann.List(ann.ID, "posts", "id", 20)
		thread := func(post string) string {
			return ann.Read(post, "{ comments { nodes { text replyTo { text } } } }").Get("comments.nodes.#.[text,replyTo.text]").Raw
		}
		const columns = "id,post_id,author,body,created_at,"
		importLines(t, w, importer.Comments, columns+"parent_id", "1,1,ann,top,2020-01-03,0", "2,1,ann,reply,2020-01-04,1")
		kit.Equal(t, "with parent_id", thread(posts[0]), `[["top"],["reply","top"]]`)

		rows := []string{"a,2,ann,top,2020-01-03,b", "b,2,ann,reply,2020-01-04,a"}
		importLines(t, w, importer.Comments, columns+"answers", rows[0], rows[1])
		kit.Equal(t, "with an unknown column", thread(posts[1]), `[["top"],["reply"]]`)
		report := importLines(t, w, importer.Comments, columns+"reply_to", rows[0], rows[1])
		kit.Equal(t, "report", report, importer.Report{Rows: 2, Completed: 1, Present: 1, Partial: skipCounts{importer.StaysFlat: 1}})
		kit.Equal(t, "with the column renamed", thread(posts[1]), `[["top"],["reply","top"]]`)
		w.CheckIsClean()
	})
}

func TestADeletedCommentIsNotImportedButItsRepliesAre(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		importLines(t, w, importer.Posts, postsHeader, "1,ann,one,2020-01-01,")
		importLines(t, w, importer.Comments, commentsHeader+",deleted_at", "1,1,ann,regretted,2020-01-02,,2020-02-01", "2,1,ann,reply,2020-01-03,1,")
		kit.Equal(t, "thread", ann.Read(ann.List(ann.ID, "posts", "id", 1)[0], "{ commentCount comments { nodes { text } } }").Raw,
			`{"commentCount":1,"comments":{"nodes":[{"text":"reply"}]}}`)
		kit.Equal(t, "traces", w.Traces("regretted"), nil)
		w.CheckIsClean()
	})
}
