package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

// ledger holds every write that was answered, and the attempts that failed.
type ledger struct {
	mu                            sync.Mutex
	posts                         []string
	likers, commenters, followers []string
	secrets                       []*secret
	failures                      []failure
	// These count the posts and the host's followers that a test has added outside the load.
	otherPosts, otherFollowers int
}

// failure is an attempt that got UNAVAILABLE, or no answer.
type failure struct {
	query        string
	began, ended time.Time
}

func (f failure) writeUnderWayAt(moment time.Time) bool {
	return strings.HasPrefix(f.query, "mutation") && f.began.Before(moment) && f.ended.After(moment)
}

func (l *ledger) enter(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

func (l *ledger) watch(s *secret) { l.enter(func() { l.secrets = append(l.secrets, s) }) }

func (l *ledger) newestSecrets(count int) (newest []*secret) {
	l.enter(func() { newest = slices.Clone(l.secrets[max(len(l.secrets)-count, 0):]) })
	return newest
}

// notifications returns the notifications that the host must get, as "KIND actor".
func (l *ledger) notifications() (owed []string) {
	for kind, actors := range map[string][]string{"POST_LIKED": l.likers, "POST_COMMENTED": l.commenters, "FOLLOWED": l.followers} {
		for _, actor := range actors {
			owed = append(owed, kind+" "+actor)
		}
	}
	return owed
}

// audit compares every server with the ledger. Each write must be there exactly once, with its
// effects, and every secret must be hidden.
func (l *load) audit() {
	l.t.Helper()
	l.settle()
	failures := l.failed()
	for n := range l.servers {
		l.auditServer(l.server(n))
		for _, s := range l.secrets {
			s.revoked.Store(true)
			s.look(n)
		}
	}
	kit.Equal(l.t, "failures once everything is mended", l.failed(), failures)
	kit.Equal(l.t, "stored posts", l.count("posts"), len(l.posts)+len(l.secrets)+l.otherPosts)
	l.kith("check").exits(0, "No differences.")
}

func (l *load) auditServer(s *server) {
	l.t.Helper()
	const page, more = `(first: 100, after: $after)`, `pageInfo { hasNextPage endCursor }`
	same := func(handle, selection, path string, want []string, fields ...string) {
		l.t.Helper()
		got := describe(s.walk(l.tokens[handle], `query($after: String) {`+selection+`}`, path), fields...)
		kit.Equal(l.t, path+" of "+handle, got, slices.Sorted(slices.Values(want)))
	}
	pinned := fmt.Sprintf(`post(id: %q)`, l.pinned)
	same("reader", `feed`+page+`{ nodes { text } `+more+`}`, "feed", l.posts, "text")
	same("host", pinned+`{ likers`+page+`{ nodes { handle } `+more+`} }`, "post.likers", l.likers, "handle")
	same("host", pinned+`{ comments`+page+`{ nodes { text } `+more+`} }`, "post.comments", l.commenters, "text")
	same("host", `viewer { notifications`+page+`{ nodes { kind actor { handle } } `+more+`} }`, "viewer.notifications", l.notifications(), "kind", "actor.handle")
	for _, follower := range l.followers {
		following := s.must(l.tokens[follower], `{ user(handle: "host") { relationship { following } } }`, nil)
		kit.Equal(l.t, follower+" follows the host", following.Get("user.relationship.following").Bool(), true)
	}
	counts := s.must(l.tokens["host"], `{`+pinned+`{ likeCount commentCount author { followerCount } } }`, nil).Get("post")
	kit.Equal(l.t, "likes", int(counts.Get("likeCount").Int()), len(l.likers))
	kit.Equal(l.t, "comments", int(counts.Get("commentCount").Int()), len(l.commenters))
	kit.Equal(l.t, "followers beside the reader", int(counts.Get("author.followerCount").Int())-1, len(l.followers)+l.otherFollowers)
}

// describe returns the fields of each object as one text, and sorts the texts.
func describe(objects []gjson.Result, fields ...string) (texts []string) {
	for _, object := range objects {
		text := object.Get(fields[0]).String()
		for _, field := range fields[1:] {
			text += " " + object.Get(field).String()
		}
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return texts
}
