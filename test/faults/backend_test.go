package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kith/kith/test/kit"
)

func (d *deployment) key(name, scopes string) string {
	return strings.TrimSuffix(d.kith("key", "create", name, "--scope", scopes).exits(0).stdout.String(), "\n")
}

func TestKeysAreMadeListedAndRevokedBesideARunningServer(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		first := d.key("first", "events,users")
		s := d.start(0)
		second := d.key("second", "act")
		d.kith("key", "create", "first", "--scope", "act").exits(1, "already")
		d.kith("key", "create", "third", "--scope", "admin").exits(1, "users, act, events, moderate")
		d.kith("key", "create", "two words", "--scope", "act").exits(1, "name")
		listed := d.kith("key", "list").exits(0).stdout.String()
		contains(t, listed, "first\tusers,events\t", "second\tact\t")
		kit.Equal(t, "the refusals", []string{s.refusalOf(first), s.refusalOf(second)}, []string{"", ""})

		d.kith("key", "revoke", "first").exits(0)
		kit.Equal(t, "the refusals", []string{s.refusalOf(first), s.refusalOf(second)}, []string{"UNAUTHENTICATED", ""})
		d.kith("key", "revoke", "first").exits(1, "no key is named")
		s.stop()
		kit.Equal(t, "a key is printed again", strings.Contains(listed+s.stderr.String(), "kith_key_"), false)
	})
}

func TestReplayingTheLogGivesTheStoredStateAfterKills(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		start := func() *server { return d.start(0, "--event-log", "1h") }
		key, s := d.key("backend", "events"), start()
		var tokens, posts []string
		for n := range 6 {
			token, _ := s.register(fmt.Sprint("user", n))
			tokens, posts = append(tokens, token), append(posts, s.post(token, "hello"))
		}
		likes, vars := map[string]bool{}, kit.Vars{}
		var consumed atomic.Int64
		consume := func() (more bool) {
			response, err := d.server(0).try(key, `query($after: String) { events(after: $after, first: 7, types: ["like.created", "like.deleted"]) {
				cursor hasMore events { type actorId subjectId } } }`, vars)
			if err != nil || response.Code() != "" {
				return true
			}
			for _, e := range response.Get("data.events.events").Array() {
				like, created := e.Get("actorId").Str+" "+e.Get("subjectId").Str, e.Get("type").Str == "like.created"
				kit.Equal(t, "the event changes something: "+e.Raw, likes[like] != created, true)
				likes[like] = created
				consumed.Add(1)
			}
			vars["after"] = response.Get("data.events.cursor").Str
			return response.Get("data.events.hasMore").Bool()
		}

		for range 3 {
			var killed atomic.Bool
			var running sync.WaitGroup
			for n, token := range tokens {
				running.Go(func() {
					for round := n; !killed.Load(); round++ {
						mutation := []string{"likePost", "unlikePost"}[round/len(posts)%2]
						_, _ = d.server(0).try(token, `mutation($id: ID!) { `+mutation+`(id: $id) { id } }`, kit.Vars{"id": posts[round%len(posts)]})
					}
				})
			}
			running.Go(func() {
				for !killed.Load() {
					consume()
				}
			})
			enough := consumed.Load() + 100
			reached := holdsInTime(t, "the consumer has kept up", func() bool { return consumed.Load() >= enough })
			err := d.server(0).Kill()
			killed.Store(true)
			running.Wait()
			must(t, err)
			if !reached {
				return
			}
			start()
		}
		eventually(t, "the log is read to its end", func() bool { return !consume() })

		d.settle()
		var replayed, stored []string
		for like, liked := range likes {
			if liked {
				replayed = append(replayed, like)
			}
		}
		for _, post := range posts {
			for _, liker := range kit.Strings(d.server(0).must(tokens[0], `query($id: ID!) { post(id: $id) { likers { nodes { id } } } }`, kit.Vars{"id": post}).Get("post.likers.nodes.#.id")) {
				stored = append(stored, liker+" "+post)
			}
		}
		kit.Equal(t, "the likes", slices.Sorted(slices.Values(replayed)), slices.Sorted(slices.Values(stored)))
		d.kith("check").exits(0)
	})
}
