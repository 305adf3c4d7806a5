//go:build cluster

package faults

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

func TestOpenSearchThatFailsCostsOnlySearches(t *testing.T) {
	engine, err := stores.StartOpenSearch()
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	d := onServers(t)
	s := d.start(0)
	ann, _ := s.register("ann")
	bob, _ := s.register("bob")
	first := s.post(ann, "tea from before")
	s.awaitFound(bob, "tea", "tea from before")
	s.stop()

	// The node has no security plugin, and ignores the credentials.
	flag := "--opensearch=" + strings.Replace(engine.URL(), "//", "//kith:hunter2@", 1)
	s = d.start(0, flag)
	d.start(1, flag)
	s.awaitFound(bob, "tea", "tea from before")
	d.kith("check").exits(1, "give this command the same --opensearch")

	found := []string{"tea from before"}
	for _, outage := range []struct {
		name       string
		begin, end func() error
	}{{"frozen", engine.Freeze, engine.Thaw}, {"killed", engine.Kill, engine.Start}} {
		must(t, outage.begin())
		// These are more than the server has room for, if they all waited.
		var searches sync.WaitGroup
		for range 100 {
			searches.Go(func() {
				kit.Equal(t, "a search", s.answer(bob, searchPosts, kit.Vars{"query": "tea"}).Code(), "UNAVAILABLE")
			})
		}
		written := s.post(ann, "tea while it is "+outage.name)
		s.must(bob, `mutation($id: ID!) { likePost(id: $id) { id } }`, kit.Vars{"id": written})
		s.must(ann, `mutation($id: ID!, $text: String) { updatePost(input: {id: $id, text: $text}) { id } }`, kit.Vars{"id": first, "text": "tea, " + outage.name})
		d.settle()
		kit.Equal(t, "the notification", s.must(ann, `{ viewer { notifications(first: 1) { nodes { post { id } } } } }`, nil).Get("@dig:id|0").Str, written)
		kit.Equal(t, "users", s.must(bob, `{ searchUsers(query: "an") { nodes { handle } } }`, nil).Get("searchUsers.nodes.0.handle").Str, "ann")
		searches.Wait()

		must(t, outage.end())
		found = append([]string{"tea while it is " + outage.name}, found...)
		found[len(found)-1] = "tea, " + outage.name
		s.awaitFound(bob, "tea", found...)
		s.awaitFound(bob, outage.name, found[0], found[len(found)-1])
	}

	kit.Must(engine.Call(t.Context(), http.MethodDelete, "/kith-*"))
	s.post(ann, "after the loss of the index")
	s.awaitFound(bob, "tea", found...)
	d.kith("check", flag).exits(0, "No differences.")
	for n := range d.servers {
		if log := d.server(n).stderr.String(); strings.Contains(log, "hunter2") {
			t.Errorf("the password is in the log:\n%s", log)
		}
	}
}
