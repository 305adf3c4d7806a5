package faults

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

// copyTo starts `kith copy`. flags are the target's flags, from which it takes the shards.
func (d *deployment) copyTo(flags []string, more ...string) *process {
	args := append([]string{"copy"}, more...)
	for n, flag := range flags {
		if flag == "--mysql" {
			args = append(args, "--to-mysql", flags[n+1])
		}
	}
	return d.kith(args...)
}

func (d *deployment) stopServers() {
	for n := range d.servers {
		d.server(n).stop()
	}
}

// uploadPicture uploads a picture and returns the path of its signed URL.
func (l *load) uploadPicture() string {
	s := l.server(0)
	return strings.TrimPrefix(s.upload(l.tokens["host"], kit.Picture(4, 3)), s.url)
}

// moveTo copies the data of the stopped deployment to the target, and starts servers there for the
// load to continue on.
func (l *load) moveTo(target *deployment, flags ...string) {
	l.copyTo(target.flags).exits(0, "Copying: ", "Verifying: ", "Copied and verified")
	l.deployment = target
	for n := range l.servers {
		l.start(n, flags...)
	}
}

const feedAfter = `query($after: String) { feed(first: 1, after: $after) { edges { cursor node { id text } } } }`

func TestCopyFromSQLiteToShardsAndOnToMore(t *testing.T) {
	two := onServers(t)
	host := mysqlServer(t)
	l := startLoad(embedded(t))
	l.round(func() {})
	l.settle()
	cursor := kit.Vars{"after": l.server(0).must(l.tokens["reader"], feedAfter, nil).Get("feed.edges.0.cursor").String()}
	below := func() string {
		return l.server(0).must(l.tokens["reader"], feedAfter, cursor).Get("feed.edges.0.node").Raw
	}
	want, picture, data := below(), l.uploadPicture(), l.flags
	contains(t, want, `"text"`)

	for _, target := range []*deployment{two, onShards(t, host, host, host, host)} {
		l.copyTo(target.flags).exits(1, "the source is being written to")
		l.stopServers()
		source := l.deployment
		l.moveTo(target, data...)
		kit.Equal(t, "a picture by its old URL", status(l.server(1), picture), http.StatusOK)
		kit.Equal(t, "the post below an old cursor, read with an old token", below(), want)
		l.round(func() {})
		l.audit()
		source.copyTo(target.flags).exits(1, "it is not empty")
	}
}

func TestCopyKeepsAConversationAndAnOpenPacket(t *testing.T) {
	target := onServers(t)
	p := startParty(embedded(t), 2)
	order := p.order("k", 10, 2)
	sent := p.server(0).must(p.host, kit.SendRedPacket, order).Get("sendRedPacket")
	grab := func(guest int) string {
		return p.server(0).must(p.guests[guest], kit.GrabRedPacket, kit.Vars{"id": sent.Get("redPacket.id").Str}).Get("grabRedPacket.outcome").Str
	}
	kit.Equal(t, "the first grab", grab(0), "WON")
	p.stopServers()
	p.copyTo(target.flags).exits(0, "Copied and verified")
	p.deployment = target
	s := target.start(0)

	kit.Equal(t, "the packet, sent again", s.must(p.host, kit.SendRedPacket, order).Get("sendRedPacket.redPacket.id").Str, sent.Get("redPacket.id").Str)
	kit.Equal(t, "later grabs", []string{grab(0), grab(1)}, []string{"ALREADY_WON", "WON"})
	kit.Equal(t, "the next message's number", s.must(p.host, kit.SendMessage, kit.Vars{"in": p.group, "text": "hi", "key": "hi"}).Get("sendMessage.seq").Int(), 2)
	target.settle()
	kit.Equal(t, "money", []int{p.balance(p.host), p.balance(p.guests[0]) + p.balance(p.guests[1])}, []int{hostsMoney - 10, 10})
	target.kith("check").exits(0, "No differences.")
}

func TestCopyTakesMediaBehindS3(t *testing.T) {
	target := onServers(t)
	if installed, err := stores.S3Available(); !installed {
		must(t, err)
		t.Skip("needs SeaweedFS's weed on the PATH")
	}
	s3, err := stores.StartS3()
	must(t, err)
	t.Cleanup(func() { must(t, s3.Close()) })
	source := embedded(t)
	s := source.start(0)
	ann, _ := s.register("ann")
	path := strings.TrimPrefix(s.upload(ann, kit.Picture(40, 30)), s.url)
	_, picture := s.get(path)
	contains(t, picture, "PNG")
	s.stop()

	source.copyTo(target.flags, "--to-s3", "bucket").exits(1, "--to-s3: ")
	source.copyTo(target.flags, "--to-s3", s3.URL()).exits(0, "files.", "Copied and verified")
	_, copied := target.start(1, "--s3", s3.URL()).get(path)
	kit.Equal(t, "the picture, by its old URL", copied, picture)
}

// interruptCopy kills a copy of 5,000 accounts when it is more than half done.
func interruptCopy(t *testing.T) (source, target *deployment) {
	target, source = onServers(t), embedded(t)
	var follows strings.Builder
	for n := range 2500 {
		fmt.Fprintf(&follows, "a%d b%d\n", n, n)
	}
	source.kith("import", "follows", "--no-header", source.file(follows.String())).exits(0)
	// Stall the copy after it has written a page, and before it has recorded that progress.
	stalled := target.toMySQL.Intercept(`copy_progress.*rows\\":1\d{4}\}`, stores.StallRequest)
	copying := source.copyTo(target.proxiedFlags)
	eventually(t, "the copy stalls", func() bool { return stalled.Hits() > 0 || copying.ended() })
	kit.Equal(t, "the copy has ended", copying.ended(), false)
	must(t, copying.Kill())
	return source, target
}

func TestInterruptedCopyGoesOnAndServesNobodyUntilThen(t *testing.T) {
	source, target := interruptCopy(t)
	target.kith("serve", anyPort).exits(1, "unfinished copy")
	other := embedded(t)
	other.copyTo(target.flags).exits(1, "holds no data")
	other.kith("import", "follows", "--no-header", other.file("ann bob")).exits(0)
	other.copyTo(target.flags).exits(1, "an unfinished copy of another store")

	source.copyTo(target.flags).exits(0, "Going on after ", "Copied and verified")
	kit.Equal(t, "users and relations", []int{target.count("users"), target.count("relations")}, []int{5000, 5000})
	target.kith("check").exits(0, "No differences.")
}

func TestCopyNoticesADifferenceAndAWriteToItsSource(t *testing.T) {
	source, target := interruptCopy(t)
	target.exec("UPDATE claims SET version = version + 1 ORDER BY id LIMIT 1")
	source.copyTo(target.flags).exits(1, "the copy differs from its source in claims")
	target.kith("serve", anyPort).exits(1, "unfinished copy")
	source.tokens("a1")
	source.copyTo(target.flags).exits(1, "the source has been written to")
}

func TestBackupUnderLoadRestoresEveryWriteFromBeforeIt(t *testing.T) {
	t.Parallel()
	l := startLoad(embedded(t))
	picture := l.uploadPicture()
	backup := filepath.Join(t.TempDir(), "backup")
	var before []string
	l.round(func() {
		l.enter(func() { before = slices.Clone(l.posts) })
		l.kith("backup", backup).exits(0, "Wrote "+backup)
	})
	kit.Equal(t, "failures", l.failed(), nil)
	l.kith("backup", backup).exits(1, "name a new folder")
	l.server(0).post(l.tokens["host"], "after the backup")

	restored := embeddedIn(t, backup)
	s := restored.start(0)
	restored.settle()
	feed := describe(s.walk(l.tokens["reader"], `query($after: String) { feed(after: $after) { nodes { text } pageInfo { hasNextPage endCursor } } }`, "feed"), "text")
	kit.Equal(t, "lost posts", slices.DeleteFunc(before, func(text string) bool { return slices.Contains(feed, text) }), nil)
	kit.Equal(t, "a later post is there", slices.Contains(feed, "after the backup"), false)
	kit.Equal(t, "the picture", status(s, picture), http.StatusOK)
	restored.kith("check").exits(0, "No differences.")
}
