package faults

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/kith/kith/test/kit"
)

const searchPosts = `query($query: String!) { searchPosts(query: $query, first: 100) { nodes { text } } }`

func (s *server) search(token, query string) []string {
	return kit.Strings(s.answer(token, searchPosts, kit.Vars{"query": query}).Get("data.searchPosts.nodes.#.text"))
}

func (s *server) awaitFound(token, query string, texts ...string) {
	eventually(s.t, "a search finds "+query, func() bool { return slices.Equal(s.search(token, query), texts) })
}

func TestACopyAndABackupCanBeSearched(t *testing.T) {
	target, d := onServers(t), embedded(t)
	s := d.start(0)
	ann, _ := s.register("ann")
	s.post(ann, "東京 by night")
	s.awaitFound(ann, "京 night", "東京 by night")
	backup := filepath.Join(t.TempDir(), "backup")
	d.kith("backup", backup).exits(0)
	s.stop()
	d.copyTo(target.flags).exits(0, "Copied and verified")
	d.kith("token", "ann").exits(0, "was copied to MySQL")

	for _, restored := range []*deployment{target, embeddedIn(t, backup)} {
		kit.Equal(t, "documents before a server has run", restored.count("search_documents"), 1)
		kit.Equal(t, "what is found", restored.start(0).search(ann, "京 night"), []string{"東京 by night"})
		restored.kith("check").exits(0, "search index", "No differences.")
	}
}

func TestReindexNeedsNoServer(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		d.kith("import", "users", d.file("handle\nann\n")).exits(0)
		d.kith("import", "posts", d.file("id,author,text,created_at\n1,ann,old words #tea,2020-01-01\n"), "--post-search", "off").exits(0)
		d.kith("check").exits(0, "not indexed yet")
		d.kith("reindex").exits(0, "Indexed users: 1", "Indexed topics: 1", "Indexed posts: 1")
		kit.Equal(t, "documents", d.count("search_documents"), 1)
		d.kith("reindex", "--opensearch", "localhost:9200").exits(1, "--opensearch looks like")
		d.kith("reindex", "--post-search", "off", "--opensearch", "http://"+proxyTo(t, "").Addr()).exits(1, "give only one")
	})
}
