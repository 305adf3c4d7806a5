package faults

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

func TestShardStopped(t *testing.T) { outliveShard(t, (*stores.MySQL).Kill, (*stores.MySQL).Start) }

func TestShardFrozen(t *testing.T) { outliveShard(t, (*stores.MySQL).Freeze, (*stores.MySQL).Thaw) }

// outliveShard makes the second of two shards fail under load. Ann and Bob are stored on the first,
// and Cat on the second.
func outliveShard(t *testing.T, breakIt, mendIt func(*stores.MySQL) error) {
	needServers(t)
	second, err := stores.StartMySQL()
	must(t, err)
	t.Cleanup(func() { must(t, second.Close()) })
	d := onShards(t, mysqlServer(t), second)
	l := startLoad(d)

	s := d.server(0)
	ann, _ := d.registerOn(0, "ann")
	bob, bobID := d.registerOn(0, "bob")
	cat, catID := d.registerOn(1, "cat")
	s.must(ann, follow, kit.Vars{"id": bobID})
	s.must(ann, follow, kit.Vars{"id": catID})
	s.post(cat, "from cat")
	d.settle()
	const feed = `{ feed { nodes { text } } }`

	l.round(func() {
		must(t, breakIt(second))
		// Nothing of Ann's feed is cached yet, so it needs the shard. It is never answered in part.
		page := s.answer(ann, feed, nil)
		kit.Equal(t, "Ann's feed", page.Code()+" "+page.Get("data.feed").Raw, "UNAVAILABLE null")
		post := s.post(bob, "from bob")
		d.server(1).must(ann, likePost, kit.Vars{"id": post})
		kit.Equal(t, "Bob's feed", s.must(bob, `{ feed { nodes { text likeCount } } }`, nil).Get("feed.nodes").Raw, `[{"text":"from bob","likeCount":1}]`)
		eventually(t, "Bob is told of the like", func() bool {
			return s.must(bob, `{ viewer { notifications { nodes { kind } } } }`, nil).Get("viewer.notifications.nodes.0.kind").Str == "POST_LIKED"
		})
		kit.Equal(t, "/readyz", status(s, "/readyz"), http.StatusServiceUnavailable)
		kit.Equal(t, "/healthz", status(s, "/healthz"), http.StatusOK)
		eventually(t, "the load meets the outage", func() bool { return len(l.failed()) > 0 })
		must(t, mendIt(second))
	})

	l.awaitRecovery()
	d.settle()
	kit.Equal(t, "/readyz", status(s, "/readyz"), http.StatusOK)
	kit.Equal(t, "Ann's feed", kit.Strings(s.must(ann, feed, nil).Get("feed.nodes.#.text")), []string{"from bob", "from cat"})
	l.otherPosts = 2
	l.audit()
}

// registerOn registers accounts until one is stored on the given shard.
func (d *deployment) registerOn(shard int, name string) (token, user string) {
	s := d.server(0)
	for n := range 40 {
		token, user = s.register(fmt.Sprint(name, n))
		if int(id.User.Parse(user).Slot())%len(d.databases) == shard {
			return token, user
		}
	}
	s.t.Fatalf("no account came to live on shard %d", shard)
	return "", ""
}

func status(s *server, path string) int {
	code, _ := s.get(path)
	return code
}
