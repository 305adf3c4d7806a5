package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/bench/stack"
	"github.com/kith/kith/test/stores"
)

// The searcher follows 200 of the authors, and the avid searcher 5,000.
const (
	proseAuthors           = 10_000
	searcher, avidSearcher = proseAuthors, proseAuthors + 1
	searchesEach           = 200

	// A common word is among the commonWords commonest, and a rare one not among the usualWords commonest.
	commonWords, usualWords = 20, 20_000
	topics                  = 2000
)

const searchQuery = `query($query: String!) { searchPosts(query: $query, first: 20) { edges { cursor node { ` + postFields + ` } } ` + pageInfo + ` } }`

func audienceOf(post int) string {
	return []string{"PUBLIC", "FOLLOWERS", "PUBLIC", "PUBLIC", "FRIENDS", "PUBLIC", "FOLLOWERS", "PUBLIC", "PUBLIC", "PUBLIC"}[(post+post/7)%10]
}

// writeProse writes the posts ten seconds apart, up to a minute ago. A fifth of them have a topic.
func (r *run) writeProse(dir string) error {
	start := time.Now().UTC().Add(-time.Minute - time.Duration(r.Posts)*10*time.Second)
	return errors.Join(
		network.WriteCSV(dir, "users", "handle", func(w io.Writer) {
			for user := range avidSearcher + 1 {
				_, _ = fmt.Fprintln(w, network.Handle(user))
			}
		}),
		writeFollows(dir, func(follow func(from, to int)) {
			for n := range 5000 {
				if follow(avidSearcher, 2*n); n < 200 {
					follow(searcher, 50*n)
				}
			}
		}),
		network.WriteCSV(dir, "posts", "id,author,text,created_at,audience", func(w io.Writer) {
			for post := range r.Posts {
				language, ranks := network.Prose(post)
				text := language.Spell(ranks...)
				if post%5 == 0 {
					text += " #t" + network.Spaced.Word(ranks[0]%topics)
				}
				_, _ = fmt.Fprintf(w, "%d,%s,%s,%s,%s\n", post, network.Handle(post*7919%proseAuthors), text,
					start.Add(time.Duration(post)*10*time.Second).Format(time.RFC3339), audienceOf(post))
			}
		}))
}

// search times the first page of searches in each engine.
func (r *run) search(ctx context.Context) error {
	dir, err := os.MkdirTemp(r.scratch, "")
	if err = errors.Join(err, r.writeProse(dir)); err != nil {
		return err
	}
	if slices.Contains(r.Engines, "sqlite") {
		embedded, err := stack.NewEmbedded(r.Kith, filepath.Join(dir, "data"))
		if err != nil {
			return err
		}
		k := &kith{name: "SQLite", Kith: embedded}
		err = inOrder(ctx, k.loadProse(dir), r.searchIn(k, "SQLite", nil), k.searchTopics, k.finish)
		if err = errors.Join(err, k.Close()); err != nil {
			return err
		}
	}
	if slices.Equal(r.Engines, []string{"sqlite"}) {
		return nil
	}
	sharded, err := stack.NewSharded(r.Kith, shards)
	if err != nil {
		return err
	}
	k := &kith{name: "MySQL + Redis", Kith: sharded}
	return errors.Join(r.searchSharded(ctx, k, dir), k.Close())
}

func (r *run) searchSharded(ctx context.Context, k *kith, dir string) (err error) {
	if err := k.loadProse(dir)(ctx); err != nil {
		return err
	}
	if slices.Contains(r.Engines, "mariadb") {
		if err := inOrder(ctx, r.searchIn(k, "MariaDB", nil), k.searchTopics, k.finish); err != nil {
			return err
		}
	}
	if !slices.Contains(r.Engines, "opensearch") {
		return nil
	}
	openSearch, err := stores.StartOpenSearch()
	if err != nil {
		return err
	}
	defer closeInto(&err, openSearch)
	return inOrder(ctx, r.searchIn(k, "OpenSearch", openSearch), k.finish)
}

func (k *kith) loadProse(dir string) func(context.Context) error {
	return func(ctx context.Context) error {
		progress("loading posts into %s", k)
		return errors.Join(k.Import(ctx, dir, "users", "follows", "posts"), k.SignIn(ctx, []int{searcher, avidSearcher}))
	}
}

func (r *run) searchIn(k *kith, engine string, openSearch *stores.OpenSearch) func(context.Context) error {
	return func(ctx context.Context) error {
		progress("indexing in %s", engine)
		k.UseSearch(openSearch)
		if err := k.Serve(ctx); err != nil {
			return err
		}
		began := time.Now()
		before, beforeErr := k.CPU()
		if err := errors.Join(beforeErr, k.AwaitIndex(ctx)); err != nil {
			return err
		}
		took := time.Since(began)
		after, afterErr := k.CPU()
		bytes, err := k.IndexBytes(ctx)
		if err = errors.Join(afterErr, err); err != nil {
			return err
		}
		report("%s indexed %d stored posts in %.0f s, with %.0f µs of CPU and %d bytes for each.", engine, r.Posts, took.Seconds(),
			(after-before).Seconds()*1e6/float64(r.Posts), bytes/int64(r.Posts))
		return r.timeSearches(ctx, k, engine)
	}
}

// queryKind picks a query from the words of a post, so that each search has a result. It returns nil if none suits.
type queryKind struct {
	name string
	user int
	pick func(ranks []int) []int
}

func wordWhere(suits func(rank int) bool) func([]int) []int {
	return func(ranks []int) []int {
		if at := slices.IndexFunc(ranks, suits); at >= 0 {
			return ranks[at : at+1]
		}
		return nil
	}
}

func commonPair(ranks []int) []int {
	for n := 1; n < len(ranks); n++ {
		if max(ranks[n-1], ranks[n]) < 10*commonWords {
			return ranks[n-1 : n+1]
		}
	}
	return nil
}

var queryKinds = []queryKind{
	{"a rare word", searcher, wordWhere(func(rank int) bool { return rank >= usualWords })},
	{"a middling word", searcher, wordWhere(func(rank int) bool { return rank >= 10*commonWords && rank < usualWords })},
	{"a common word", searcher, wordWhere(func(rank int) bool { return rank < commonWords })},
	{"a phrase of any two words", searcher, func(ranks []int) []int { return ranks[:2] }},
	{"a phrase of two common words", searcher, commonPair},
	{"a rare word, following 5,000", avidSearcher, wordWhere(func(rank int) bool { return rank >= usualWords })},
	{"a common word, following 5,000", avidSearcher, wordWhere(func(rank int) bool { return rank < commonWords })},
}

// timeSearches asks each kind of query in both languages, as often as posts have them. A round of other queries warms up.
func (r *run) timeSearches(ctx context.Context, k *kith, engine string) error {
	post := 0
	for _, kind := range queryKinds {
		next := func(int) load.Request {
			for {
				post = (post + 104_729) % r.Posts
				language, ranks := network.Prose(post)
				if words := kind.pick(ranks); words != nil && audienceOf(post) == "PUBLIC" {
					return k.searchFor(kind.user, language.Spell(words...))
				}
			}
		}
		if _, err := (load.Plan{Connections: 1, Requests: searchesEach / 2, Next: next}).Run(ctx); err != nil {
			return err
		}
		if err := timeSerially(ctx, engine+", "+kind.name, searchesEach, next); err != nil {
			return err
		}
	}
	return nil
}

func (k *kith) searchFor(user int, phrase string) load.Request {
	request := k.Request(user, operation(searchQuery, variables{"query": `"` + phrase + `"`}))
	request.Check = func(answer []byte) error {
		texts := gjson.GetBytes(answer, "data.searchPosts.edges.#.node.text").Array()
		if len(texts) == 0 || slices.ContainsFunc(texts, func(text gjson.Result) bool { return !strings.Contains(text.Str, phrase) }) {
			return fmt.Errorf("a search for %q gave %.400s", phrase, answer)
		}
		return nil
	}
	return request
}

func (k *kith) searchTopics(ctx context.Context) error {
	for what, field := range map[string]string{"`searchTopics`": `searchTopics(query: "t")`, "`trendingTopics`, of which the first computes the order": "trendingTopics"} {
		request := expectText(k.Request(searcher, load.Body("{ "+field+" { name } }", "")), `"name"`, pageSize)
		if err := timeSerially(ctx, k.name+", "+what, searchesEach, func(int) load.Request { return request }); err != nil {
			return err
		}
	}
	return nil
}

// indexedPosts is the comparison's row of posts once more, with Kith also indexing each. The texts differ, as real ones do.
func (r *run) indexedPosts(ctx context.Context, peer contender, kiths ...*kith) ([]*row, error) {
	const work = "Post, indexed for search"
	if !r.wants(work) {
		return nil, nil
	}
	rows := []*row{{work: work, server: peer, next: func(int) load.Request { return peer.post(kiths[0].anyReader()) }}}
	for _, k := range kiths {
		k.UseSearch(nil)
		if err := inOrder(ctx, func(ctx context.Context) error { return k.Serve(ctx) }, k.AwaitIndex); err != nil {
			return nil, err
		}
		rows = append(rows, &row{work: work, server: k, base: rows[0], next: func(n int) load.Request {
			input := variables{"input": variables{"text": network.ProseText(n), "audience": "PUBLIC"}}
			return expectText(k.Request(k.anyReader(), operation(createPost, input)), `"createdAt"`, 1)
		}})
	}
	return rows, r.takeTurns(ctx, rows...)
}
