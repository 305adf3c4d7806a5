package faults

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

// commit matches a request that ends a transaction, alone or after its last statements.
const commit = "COMMIT$"

func TestServerKilledInMidWrite(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		l := startLoad(d)
		// A kill can fall between two writes, so repeat until two kills have interrupted a write.
		for hits := 0; hits < 2 && !t.Failed(); {
			var killed time.Time
			l.round(func() {
				killed = time.Now()
				must(t, d.server(0).Kill())
				d.start(0)
			})
			if slices.ContainsFunc(l.failures, func(f failure) bool { return f.writeUnderWayAt(killed) }) {
				hits++
			}
		}
		l.audit()
	})
}

func TestServerKilledBetweenACommitAndItsEffects(t *testing.T) {
	d := onServers(t)
	l := startLoad(d)
	l.round(func() {
		stalled := d.toMySQL.Intercept(commit, stores.StallAnswer)
		lastWords := make(chan struct{})
		go func() {
			defer close(lastWords)
			l.publish("last words", 0)
		}()
		defer func() { <-lastWords }()
		eventually(t, "the post is committed", func() bool { return stalled.Hits() > 0 && d.count("posts WHERE text = 'last words'") == 1 })
		must(t, d.server(0).Kill())
		d.toMySQL.Mend()
		d.start(0)
	})
	kit.Equal(t, "a post went unanswered", l.failed()[createPost] > 0, true)
	l.audit()
}

func TestServerKilledInMidFanOut(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		// A fan-out takes the newest followers first, so these keep the reader out of its first chunk.
		fans := make([]string, 1100)
		for n := range fans {
			fans[n] = fmt.Sprintf("fan%d host", n)
		}
		l := startLoad(d, fans...)
		newestFan := d.tokens("fan1099")["fan1099"]
		l.round(func() {})
		d.settle()

		live := d.server(0).subscribe(newestFan, feedPostAdded)
		mend := stallFanOut(d)
		l.posts = append(l.posts, "breaking news")
		d.server(0).post(l.tokens["host"], "breaking news")
		live.await("breaking news")
		must(t, d.server(0).Kill())
		kit.Equal(t, "unfinished fan-outs", d.count("events WHERE topic = 'post.created'"), 1)
		mend()

		d.start(0)
		l.round(func() {})
		l.otherFollowers = len(fans)
		l.audit()
	})
}

// stallFanOut keeps server 0 from recording that a fan-out has a second chunk.
func stallFanOut(d *deployment) (mend func()) {
	if d.toMySQL != nil {
		d.toMySQL.Intercept("feed.continued", stores.StallRequest)
		return d.toMySQL.Mend
	}
	// SQLite has no connection to stall, so a trigger runs a practically endless query instead.
	d.exec(`CREATE TRIGGER stall BEFORE INSERT ON events WHEN NEW.topic = 'feed.continued'
		BEGIN SELECT COUNT(*) FROM users a, users b, users c, users d; END`)
	return func() { d.exec("DROP TRIGGER stall") }
}

func TestConnectionsCutAtCommit(t *testing.T) {
	t.Parallel()
	for name, fate := range map[string]stores.Fate{"before it arrives": stores.CutRequest, "before its answer": stores.CutAnswer} {
		t.Run(name, func(t *testing.T) {
			d := onServers(t)
			l := startLoad(d)
			l.round(func() { d.toMySQL.Intercept(commit, fate) })
			failed := l.failed()
			for _, mutation := range []string{createPost, likePost, addComment, follow} {
				kit.Equal(t, "cut: "+mutation, failed[mutation] > 0, true)
			}
			for _, how := range revocations {
				kit.Equal(t, "cut: "+how.mutation, failed[how.mutation] > 0, true)
			}
			d.toMySQL.Mend()
			l.round(func() {})
			l.audit()
		})
	}
}
