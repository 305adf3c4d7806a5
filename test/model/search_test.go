package model

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

// Posts of earlier runs stay in the world, so every text has a word that only its run uses, and every query asks for it.

var (
	searchedWords = []string{"green", "GREEN", "tea", "téa", "ｔｅａ", "green tea", "tea green", "東京の猫", "京都", "猫"}
	searchedTerms = []string{"green", "Téa", "gree", `"green tea"`, `"tea tea"`, "東京", "京", "猫", "京の猫", "東猫"}

	postSearchList = list{path: "data.searchPosts", document: `query($query: String!, $author: ID, $community: ID, ` + forwardVars + `) {
		searchPosts(query: $query, authorId: $author, communityId: $community, ` + forwardArgs + `) ` + connection(postInBrief) + ` }`}
	communitySearchList = list{path: "data.searchCommunities", document: `query($query: String!, ` + forwardVars + `) {
		searchCommunities(query: $query, ` + forwardArgs + `) ` + connection(`{ id name }`) + ` }`}
)

const (
	searchTopics  = `query($query: String!) { searchTopics(query: $query) { name } }`
	searchInBytes = `query($query: String!, $first: Int) { searchPosts(query: $query, first: $first) {
		edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }`
)

// hasTerms is a plain scan. It knows only what searchedWords needs, where spaces set every word apart.
func hasTerms(text, query string) bool {
	plain := func(written string) string { return strings.ReplaceAll(folded(written), "é", "e") }
	text = " " + plain(text) + " "
	for at, part := range strings.Split(plain(query), `"`) {
		terms := strings.Fields(part)
		if quoted := at%2 == 1; quoted {
			terms = []string{part}
		}
		for _, term := range terms {
			if isLatin := term[0] < 0x80; isLatin {
				term = " " + term + " "
			}
			if !strings.Contains(text, term) {
				return false
			}
		}
	}
	return true
}

func (v *viewer) search(name string, args gjson.Result) value {
	query := args.Get("query").Str
	switch name {
	case "searchPosts":
		author, in := args.Get("authorId").Str, args.Get("communityId").Str
		return page(v, "Post", newestFirst, args, entries(where(v.posts, func(p *post) bool {
			return v.seesPost(p) && !v.muting(p.author) && hasTerms(p.text, query) &&
				(author == "" || p.author.key() == author) && (in == "" || p.community != nil && p.community.key() == in)
		}), v.post))
	case "searchCommunities":
		return page(v, "Community", newestFirst, args, entries(where(v.communities, func(c *community) bool {
			return v.findsCommunity(c) && !slices.ContainsFunc(strings.Fields(folded(query)), func(word string) bool { return !strings.Contains(folded(c.name), word) })
		}), v.community))
	case "searchTopics":
		var names []string
		for _, p := range where(v.posts, v.listsUnderTopics) {
			names = append(names, where(p.topics(), func(name string) bool { return strings.HasPrefix(name, folded(query)) })...)
		}
		slices.Sort(names)
		return mapped(slices.Compact(names), v.topic)
	}
	return v.userPage(args, func(u *user) int {
		const aboveAll = 1 << 40
		if folded(u.handle) == folded(query) {
			return aboveAll
		}
		return rankIf(u.matchesSearch(query, hasWordStarting), u.born)
	})
}

func (v *viewer) listsUnderTopics(p *post) bool { return p.forEveryone() && v.listsPost(p) }

// runWord is in every post of the run that has a text.
func (r *run) runWord() string { return r.handle("note") }

func (r *run) searchPosts(u *user, s scene) {
	vars := kit.Vars{"query": r.spelling(r.runWord())}
	for n := 0; n < 3 && r.chance(45); n++ {
		vars["query"] = vars["query"].(string) + " " + pick(r, searchedTerms)
	}
	if r.chance(20) {
		vars["author"] = s.post.author.key()
	}
	if r.amongCommunities && r.chance(30) {
		vars["community"] = pick(r, r.communities).key()
	}
	r.world.Index()
	r.walk(u, postSearchList, vars)
}

// checkSearches ends a run. Its operations do not count towards the goal.
func (r *run) checkSearches() {
	defer r.uncounted()()
	r.world.Index()
	for _, u := range r.activeUsers() {
		r.walk(u, postSearchList, kit.Vars{"query": r.runWord()})
		r.send(r.by(u, searchTopics, kit.Vars{"query": r.handle("")}))
	}
	r.send(request{nil, postSearchList.document, kit.Vars{"query": r.runWord()}})
	r.checkHiddenMatches(pick(r, r.activeUsers()))
	if !r.amongCommunities {
		r.checkTrend()
	}
}

// checkHiddenMatches deletes the matches that a user does not see, which must change no byte of their answers.
func (r *run) checkHiddenMatches(u *user) {
	v, client := r.as(u), r.client(r.loginOf(u))
	answers := func() []string {
		r.world.Index()
		return mapped([]int{0, 1, 3, len(where(r.posts, func(p *post) bool { return v.seesPost(p) && hasTerms(p.text, r.runWord()) })) % 101}, func(size int) string {
			return client.Do(searchInBytes, kit.Vars{"query": r.runWord(), "first": size}).Raw
		})
	}
	before := answers()
	for _, p := range where(r.posts, func(p *post) bool { return !p.deleted && !v.seesPost(p) && slices.Contains(r.activeUsers(), p.author) }) {
		r.settle(r.by(p.author, onID("deletePost", ""), kit.Vars{"id": p.key()}))
	}
	if after := answers(); !slices.Equal(before, after) {
		r.fail("a hidden match", "%s\nwith    %s\nwithout %s", u.key(), before, after)
	}
}

// checkTrend has most users use a new topic, which must trend for those who see three of them under it.
func (r *run) checkTrend() {
	topic := r.handle("news")
	for _, u := range r.activeUsers() {
		r.settle(r.by(u, createPost, kit.Vars{"input": kit.Vars{"text": "#" + topic, "audience": pick(r, []string{"PUBLIC", "PUBLIC", "PUBLIC", "FOLLOWERS"})}}))
	}
	r.moveClock(30 * time.Second)
	for _, u := range r.activeUsers() {
		v := r.as(u)
		listed := where(r.posts, func(p *post) bool { return v.listsUnderTopics(p) && slices.Contains(p.topics(), topic) })
		trends := kit.Strings(r.client(r.loginOf(u)).Must(`{ trendingTopics(first: 100) { name } }`, nil).Get("trendingTopics.#.name"))
		if slices.Contains(trends, topic) != (len(listed) >= 3) {
			r.fail("Query.trendingTopics", "%s sees %d authors under %s, and the trends %v", u.key(), len(listed), topic, trends)
		}
		r.answered["Query.trendingTopics"] = r.answered["Query.trendingTopics"] || len(listed) >= 3
	}
}
