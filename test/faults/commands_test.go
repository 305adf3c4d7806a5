package faults

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kith/kith/test/kit"
)

// usage is the exit code of a command line that cannot be understood.
const usage = 80

func TestTokenAndAdminTakeEffectOnARunningServer(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		s := d.start(0)
		s.register("ann")
		s.register("bob")
		tokens := d.tokens("--all")
		kit.Equal(t, "handles", slices.Sorted(maps.Keys(tokens)), []string{"ann", "bob"})
		kit.Equal(t, "Bob's token", s.must(d.tokens("bob")["bob"], `{ viewer { user { handle } } }`, nil).Get("viewer.user.handle").String(), "bob")
		kit.Equal(t, "tokens printed beside an unknown handle", d.kith("token", "ann", "zed").exits(1, `no account has the handle "zed"`).stdout.String(), "")
		d.kith("token").exits(usage, "give handles or --all")

		isAdmin := func(handle string) bool {
			return s.must(tokens[handle], `{ viewer { isAdmin } }`, nil).Get("viewer.isAdmin").Bool()
		}
		kit.Equal(t, "Ann at first", isAdmin("ann"), false)
		d.kith("admin", "grant", "ann").exits(0, "ann is an admin.")
		kit.Equal(t, "Ann and Bob", []bool{isAdmin("ann"), isAdmin("bob")}, []bool{true, false})
		d.kith("admin", "revoke", "ann").exits(0, "ann is not an admin.")
		kit.Equal(t, "Ann at last", isAdmin("ann"), false)
		d.kith("admin", "grant", "zed").exits(1, `no account has the handle "zed"`)
	})
}

func TestImportThenCheckAndRepair(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		skipped := filepath.Join(t.TempDir(), "skipped")
		d.kith("import", "follows", d.file("who whom\nann bob\nbob bob\n"), "--header", "--mutual", "--skipped", skipped).exits(0)
		left, err := os.ReadFile(skipped)
		must(t, err)
		contains(t, string(left), "line 3")
		d.kith("import", "posts", d.file("id,author,text,created_at\n1,bob,hello,01/02/2024\n"), "--date-order", "dmy").exits(0)
		d.kith("import", "likes", d.file("user,post_id\nann,1\n")).exits(0)
		d.kith("import", "posts", d.file("id,author\n2,bob\n")).exits(1, "text")
		d.kith("import", "posts", "absent.csv").exits(1, "absent.csv")
		d.kith("import", "pets", "absent.csv").exits(usage, "follows")
		kit.Equal(t, "accounts", d.count("users"), 2)
		d.kith("check").exits(0, "No differences.")

		d.exec("UPDATE posts SET like_count = 7")
		s, ann := d.start(0), d.tokens("ann")["ann"]
		feed := func() string {
			return s.must(ann, `{ feed(scope: FRIENDS) { nodes { createdAt likeCount } } }`, nil).Get("feed.nodes").Raw
		}
		kit.Equal(t, "the damaged feed", feed(), `[{"createdAt":"2024-02-01T00:00:00.000Z","likeCount":7}]`)
		d.kith("check").exits(1, "1 wrong", "kith check --repair", "differences found: 1")
		d.kith("check", "--repair").exits(0, "1 mended, 0 left")
		kit.Equal(t, "the repaired feed", feed(), `[{"createdAt":"2024-02-01T00:00:00.000Z","likeCount":1}]`)
		d.kith("check").exits(0, "No differences.")
	})
}

func TestOutboxListsAndReplaysAParkedEvent(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		d.start(0).stop()
		d.kith("outbox", "list").exits(0, "Failing events: 0")
		_, err := d.databases[0].ExecContext(t.Context(),
			`INSERT INTO events (id, slot, topic, due_at, attempts, parked, last_error) VALUES (7, 0, '', 0, 8, true, 'since fixed')`)
		must(t, err)
		d.start(0)
		d.kith("outbox", "list").exits(0, `event=7 topic="" attempts=8 parked=true cause="since fixed"`, "Failing events: 1")
		d.kith("check").exits(1, "is parked after 8 attempts")
		d.kith("outbox", "replay").exits(0, "put back in line: 1")
		d.settle()
		d.kith("outbox", "list").exits(0, "Failing events: 0")
	})
}
