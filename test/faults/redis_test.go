package faults

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

const (
	feedPostAdded     = `subscription { feedPostAdded { node { text } } }`
	notificationAdded = `subscription { notificationAdded { node { kind actor { handle } } } }`

	// What a server logs when it stops and starts to trust Redis.
	cacheLost, cacheBack = "answering from the database", "the cache is in use again"
)

func TestRedisFlushed(t *testing.T) {
	d := onServers(t)
	l := startLoad(d)
	client := redisClient(d)
	for range 3 {
		l.round(func() {
			key, err := client.RandomKey(t.Context()).Result()
			must(t, err)
			// The marker proves that the flush happened. The servers may recreate their own key,
			// but not this one.
			must(t, errors.Join(client.Set(t.Context(), key+" marker", 1, 0).Err(), d.redis.Flush()))
			kit.Equal(t, "markers left", client.Exists(t.Context(), key+" marker").Val(), 0)
		})
	}
	kit.Equal(t, "failures", l.failed(), nil)
	l.audit()
}

func TestRedisStopped(t *testing.T) {
	d := onServers(t)
	outliveRedis(d, d.redis.Kill, d.redis.Start)
}

func TestRedisFrozen(t *testing.T) {
	d := onServers(t)
	outliveRedis(d, d.redis.Freeze, d.redis.Thaw)
}

// Server 1 goes on trusting Redis, while server 0 answers revocations that it cannot
// deliver there.
func TestRedisCutOffFromOneServer(t *testing.T) {
	d := onServers(t)
	outliveRedis(d,
		func() error { d.toRedis.Intercept("", stores.CutRequest); return nil },
		func() error { d.toRedis.Mend(); return nil })
}

// outliveRedis tests a Redis outage that server 0 notices. No request may fail, notifications and
// unread counts continue, and other subscriptions end. Everything works as before once Redis is back.
func outliveRedis(d *deployment, breakIt, mendIt func() error) {
	t, l := d.t, startLoad(d)
	notifications := d.server(0).subscribe(l.tokens["host"], notificationAdded)
	posts := d.server(0).subscribe(l.tokens["reader"], feedPostAdded)
	unread := d.server(0).subscribe(l.tokens["host"], `subscription { unreadCountsChanged { notifications } }`)
	profile := d.server(0).subscribe(l.tokens["reader"], fmt.Sprintf(`subscription { userChanged(id: %q) { id } }`, l.host))
	comments := d.server(0).subscribe(l.tokens["reader"], fmt.Sprintf(`subscription { commentChanged(postId: %q) { commentId } }`, l.pinned))
	l.round(func() { must(t, breakIt()) })
	awaitLog(d.server(0), cacheLost, cacheBack)
	for _, ended := range []*subscription{posts, profile, comments} {
		ended.await("UNAVAILABLE")
	}
	l.awaitNotifications(notifications)
	unread.await(fmt.Sprintf(`{"notifications":%d}`, min(len(l.notifications()), 100)))

	l.round(func() { must(t, mendIt()) })
	l.awaitRecovery()
	l.awaitNotifications(notifications)
	kit.Equal(t, "failures", l.failed(), nil)
	l.audit()
}

func TestRedisRestartedFromAnOldSnapshot(t *testing.T) {
	d := onServers(t)
	l := startLoad(d)
	client := redisClient(d)
	l.round(func() {})
	// Nobody reads these secrets between the snapshot and the restart. So the servers still hold
	// their old rows in memory when Redis brings back the versions that match those rows.
	var dormant []*secret
	for name := range revocations {
		dormant = append(dormant, l.shareUnwatched(name, guests-1))
	}
	d.settle()
	for _, s := range dormant {
		kit.Equal(t, s.text+" is cached", s.look(0) && s.look(1), true)
	}
	must(t, errors.Join(client.Set(t.Context(), "marker", "old", 0).Err(), d.redis.Snapshot(), client.Set(t.Context(), "marker", "new", 0).Err()))
	for _, s := range dormant {
		s.revokeUnseen(0)
	}

	l.round(func() { must(t, errors.Join(d.redis.Kill(), d.redis.Start())) })
	kit.Equal(t, "the marker", client.Get(t.Context(), "marker").Val(), "old")
	l.awaitRecovery()
	for _, s := range dormant {
		l.watch(s)
	}
	kit.Equal(t, "failures", l.failed(), nil)
	l.audit()
}

// Server 1 is on the new primary, while server 0 still delivers to the old one.
func TestRevocationSentToAnOldPrimaryHoldsOnceItsServerFollows(t *testing.T) {
	d := onServers(t)
	successor, err := stores.StartRedis()
	must(t, err)
	t.Cleanup(func() { must(t, successor.Close()) })
	late, early := d.start(0), d.start(1, "--redis", successor.URL())
	ann, _ := late.register("ann")
	refusal := func() string { return early.answer(ann, `{ viewer { user { id } } }`, nil).Code() }
	d.settle()
	kit.Equal(t, "the error while she is signed in", refusal(), "")
	late.must(ann, logOut, nil)

	d.toRedis.Redirect(successor.Addr())
	eventually(t, "the login has ended on both servers", func() bool { return refusal() == "UNAUTHENTICATED" })
}

func redisClient(d *deployment) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: d.redis.Addr(), ReadTimeout: patience})
	d.t.Cleanup(func() { must(d.t, client.Close()) })
	return client
}

// awaitLog waits until the server has logged word more recently than opposite.
func awaitLog(s *server, word, opposite string) {
	s.t.Helper()
	eventually(s.t, "the log says "+word, func() bool {
		log := s.stderr.String()
		return strings.LastIndex(log, word) > strings.LastIndex(log, opposite)
	})
}

// awaitNotifications checks that the stream delivers exactly the host's notifications in the
// ledger, each once.
func (l *load) awaitNotifications(stream *subscription) {
	l.t.Helper()
	owed := slices.Sorted(slices.Values(l.notifications()))
	holdsInTime(l.t, "every notification has arrived", func() bool { return len(stream.received()) >= len(owed) })
	const node = "data.notificationAdded.node."
	kit.Equal(l.t, "live notifications", describe(stream.received(), node+"kind", node+"actor.handle"), owed)
}

// awaitRecovery waits until each server uses its cache again, and gets live events for posts made
// on the other.
func (l *load) awaitRecovery() {
	l.t.Helper()
	for n := range l.servers {
		if strings.Contains(l.server(n).stderr.String(), cacheLost) {
			awaitLog(l.server(n), cacheBack, cacheLost)
		}
		eventually(l.t, "live posts arrive again", func() bool {
			text := fmt.Sprint("back again ", len(l.posts), ".")
			posts := l.server(n).subscribe(l.tokens["reader"], feedPostAdded)
			l.publish(text, n+1)
			eventually(l.t, "the post arrives or its stream ends", func() bool { return posts.has(text) || posts.has("UNAVAILABLE") })
			return posts.has(text)
		})
	}
}
