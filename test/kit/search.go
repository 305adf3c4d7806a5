package kit

import (
	"sync"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/stores"
)

// All worlds share one OpenSearch, in which each has an index of its own.
var (
	openSearchOnce      sync.Once
	sharedOpenSearch    *stores.OpenSearch
	errSharedOpenSearch error
)

// PostSearch turns the searching of posts on, in OpenSearch if that is the chosen setup. Other worlds do without it,
// since the indexer's statements would come between the steps that their tests count or hold.
func PostSearch(o *app.Options, _ *app.ServeOptions) {
	o.PostSearch = "on"
	if stores.ChosenSetup() == stores.WithOpenSearch {
		openSearchOnce.Do(func() { sharedOpenSearch, errSharedOpenSearch = stores.StartOpenSearch() })
		o.OpenSearch = Must(sharedOpenSearch, errSharedOpenSearch).URL()
	}
}

// NoPostSearch undoes PostSearch.
func NoPostSearch(o *app.Options, _ *app.ServeOptions) { o.PostSearch, o.OpenSearch = "off", "" }

// Index waits until every post that has been written can be found.
func (w *World) Index() {
	w.t.Helper()
	w.Settle()
	w.must(w.App().Search.CatchUp(w.t.Context()))
}

// Search returns the texts of all the posts that the user finds, in pages of two.
func (u *User) Search(query string) []string {
	u.world.t.Helper()
	const document = `query($query: String!, $after: String) {
		searchPosts(query: $query, first: 2, after: $after) { nodes { text } pageInfo { hasNextPage endCursor } } }`
	texts := []string{}
	for vars, more := (Vars{"query": query}), true; more; {
		page := u.Must(document, vars).Get("searchPosts")
		texts = append(texts, Strings(page.Get("nodes.#.text"))...)
		more, vars["after"] = page.Get("pageInfo.hasNextPage").Bool(), page.Get("pageInfo.endCursor").Str
	}
	return texts
}
