package model

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

// content is what a post or comment says.
type content struct {
	text   string
	files  []*file
	custom custom
	// named maps each @word to the user who had that handle when the text was written.
	named map[string]*user
}

func (n *network) write(text string) content {
	c := content{text: text, named: map[string]*user{}}
	for word := range strings.FieldsSeq(text) {
		if handle, mentions := strings.CutPrefix(word, "@"); mentions && n.named(handle) != nil {
			c.named[word] = n.named(handle)
		}
	}
	return c
}

// rewrite is write for an edit, which keeps each remaining mention on its user.
func (n *network) rewrite(before content, text string) content {
	c := n.write(text)
	for word := range strings.FieldsSeq(text) {
		for earlier, u := range before.named {
			if folded(word) == folded(earlier) {
				c.named[word] = u
			}
		}
	}
	return c
}

func (c content) isEmpty() bool { return c.text == "" && len(c.files) == 0 && len(c.custom) == 0 }

// saysNothing reports whether the input of a post, comment or message is empty.
func saysNothing(input gjson.Result) bool {
	return input.Get("text").Str == "" && len(input.Get("mediaIds").Array()) == 0 && len(customOf(input)) == 0
}

func (c content) mentioned() (users []*user) {
	for word := range strings.FieldsSeq(c.text) {
		if u := c.named[word]; u != nil && !slices.Contains(users, u) {
			users = append(users, u)
		}
	}
	return users
}

func (v *viewer) entities(c content) (spans []value) {
	start := 0
	for word := range strings.SplitSeq(c.text, " ") {
		end := start + len(utf16.Encode([]rune(word)))
		span := fields{"start": float64(start), "end": float64(end), "user": nil, "topic": nil, "url": nil}
		switch u := c.named[word]; {
		case u != nil && v.listsUser(u):
			span["kind"], span["user"] = "MENTION", v.user(u)
		case strings.HasPrefix(word, "#"):
			span["kind"], span["topic"] = "HASHTAG", v.topic(word[1:])
		case strings.HasPrefix(word, "https://"):
			span["kind"], span["url"] = "LINK", word
		}
		start = end + 1
		if span["kind"] != nil {
			spans = append(spans, fixed("TextEntity", span))
		}
	}
	return spans
}

func (p *post) topics() (names []string) {
	hashtags := where(strings.Fields(p.text), func(word string) bool { return strings.HasPrefix(word, "#") })
	for _, name := range slices.Concat(p.givenTopics, hashtags) {
		name = folded(strings.TrimPrefix(name, "#"))
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (p *post) forEveryone() bool { return p.audience == "PUBLIC" && !p.author.private }

// isPlain reports whether the post is a repost with no text, media, poll or custom data of its own.
func (p *post) isPlain() bool { return p.original != nil && p.isEmpty() && p.poll == nil }

func (v *viewer) topic(name string) value {
	return object{"Topic", func(field string, args gjson.Result) value {
		if field == "name" {
			return folded(name)
		}
		under := where(v.posts, func(p *post) bool { return p.forEveryone() && slices.Contains(p.topics(), folded(name)) })
		return page(v, "Post", newestFirst, args, entries(where(under, v.listsPost), v.post))
	}}
}

// repostable returns the post that a repost of this id points at, or a refusal. Reposting a plain
// repost points at its original.
func (v *viewer) repostable(id string) (*post, value) {
	switch p := find(v, v.posts, id, v.seesPost); {
	case p == nil:
		return nil, notFound
	case !p.forEveryone():
		return nil, forbidden
	case p.isPlain():
		return v.repostable(p.original.key())
	default:
		return p, nil
	}
}

func (v *viewer) plainRepostOf(original *post) *post {
	return first(v.posts, func(p *post) bool { return p.author == v.me && p.isPlain() && p.original == original && !p.deleted })
}

func (n *network) repostCount(of *post) count {
	return count(len(where(n.posts, func(p *post) bool { return p.original == of && p.audience == "PUBLIC" && !p.deleted && !p.author.gone })))
}

// prose returns a random text that may contain mentions, hashtags and URLs.
func (r *run) prose() string {
	words := []string{r.text(), r.runWord()}
	for r.chance(60) {
		words = append(words, pick(r, searchedWords))
	}
	for r.chance(40) {
		words = append(words, pick(r, []string{"@" + r.anyHandle(), "@" + pick(r, r.activeUsers()).handle, "#" + r.anyTopic(), "https://example.com/#@x", "😀"}))
	}
	return strings.Join(words, " ")
}

func (r *run) anyTopic() string { return r.spelling(r.handle(pick(r, []string{"tea", "rain"}))) }

func (r *run) drawRepost(s *scene) request {
	suits := func(p *post) bool { return p.forEveryone() && !p.deleted }
	if r.chance(25) { // A post that the actor can read but may not pass on.
		suits = func(p *post) bool { return !p.forEveryone() && r.reader(p)(s.actor) }
	}
	s.post = prefer(r, r.posts, suits)
	input := r.postInput(pick(r, []string{"PUBLIC", "PUBLIC", "FOLLOWERS", "FRIENDS"}))
	input["originalId"] = r.target(s.post.key())
	if r.chance(60) {
		delete(input, "text")
	}
	return r.by(s.actor, createPost, kit.Vars{"input": input})
}

// readRecommendations checks that each recommended post of this run obeys the rules. It does not
// check the order, or posts from earlier runs.
func (r *run) readRecommendations(u *user) {
	q := r.by(u, readRecommended, nil)
	v := r.viewerOf(q.by)
	if v.refuses("recommendedFeed", gjson.Result{}) != nil {
		r.send(q)
		return
	}
	for _, id := range kit.Strings(r.client(q.by).Do(q.document, nil).Get("data.recommendedFeed.nodes.#.id")) {
		if p := lookUp(r.posts, id); p != nil {
			if !v.seesPost(p) || !p.forEveryone() || p.author == v.me || v.following(p.author) || v.muting(p.author) {
				r.fail("Query.recommendedFeed", "%s was recommended %s", v.me.key(), id)
			}
			r.answered["Query.recommendedFeed"] = true
		}
	}
}
