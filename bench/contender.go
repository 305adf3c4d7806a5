package main

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

const pageSize = 20

// contender is a server under test, with the community loaded. It builds each request in the form
// that its own API takes.
type contender interface {
	fmt.Stringer
	CPU() (time.Duration, error)
	Settle(context.Context) error

	page(viewer int) load.Request
	// pageAfter takes what the end of an earlier page has given.
	pageAfter(viewer int, end string) load.Request
	endOf(answer []byte) (end string, hasNext bool)
	like(viewer, post int) load.Request
	post(author int) load.Request
}

// pageFields holds the JSON paths of the fields that the two APIs name differently.
type pageFields struct{ feed, text, handle string }

// checkFeeds compares a page of each reader's feed with the generated data, field by field. It
// calls seen for each post.
func (c *community) checkFeeds(ctx context.Context, size int, fields pageFields, ask func(viewer int) load.Request, seen func(post int, node gjson.Result)) error {
	_, err := load.Plan{Connections: 4, Requests: len(c.readers), Next: func(n int) load.Request {
		viewer := c.readers[n]
		request := ask(viewer)
		request.Check = func(answer []byte) error {
			nodes, want := gjson.GetBytes(answer, "data."+fields.feed+".edges.#.node").Array(), c.Feed(viewer, size)
			if len(nodes) != len(want) {
				return fmt.Errorf("user %d got %d posts, want %d", viewer, len(nodes), len(want))
			}
			for place, number := range want {
				if !c.isPost(nodes[place], fields, viewer, number) {
					return fmt.Errorf("user %d got %s, want post %d: %+v", viewer, nodes[place].Raw, number, c.Posts[number])
				}
				seen(number, nodes[place])
			}
			return nil
		}
		return request
	}}.Run(ctx)
	return err
}

func (c *community) isPost(node gjson.Result, fields pageFields, viewer, number int) bool {
	post := c.Posts[number]
	if node.Get("likers").Exists() && (!c.listsUsers(node.Get("likers.nodes.#.handle"), viewer, post.Likers, 5) ||
		!c.listsUsers(node.Get("comments.nodes.#.author.handle"), viewer, post.Commenters, 3)) {
		return false
	}
	return node.Get(fields.text).Str == network.Text(number) && node.Get(fields.handle).Str == network.Handle(post.Author) &&
		node.Get("likeCount").Int() == int64(len(post.Likers)) && node.Get("commentCount").Int() == int64(len(post.Commenters)) &&
		node.Get("viewerHasLiked").Bool() == slices.Contains(post.Likers, viewer)
}

// listsUsers reports whether handles lists the users that the viewer may see, up to the limit most.
// A block in either direction hides a user.
func (c *community) listsUsers(handles gjson.Result, viewer int, users []int, most int) bool {
	shown := map[string]bool{}
	for _, user := range users {
		if !slices.Contains(c.Blocks, network.Edge{From: viewer, To: user}) && !slices.Contains(c.Blocks, network.Edge{From: user, To: viewer}) {
			shown[network.Handle(user)] = true
		}
	}
	got := handles.Array()
	return len(got) == min(len(shown), most) && !slices.ContainsFunc(got, func(handle gjson.Result) bool { return !shown[handle.Str] })
}

// expectText adds a check to the request: the response must contain the text at least that many
// times. The check is cheap enough to run on every response.
func expectText(request load.Request, text string, times int) load.Request {
	request.Check = func(answer []byte) error {
		if bytes.Count(answer, []byte(text)) < times {
			return fmt.Errorf("want %s %d times in %.400s", text, times, answer)
		}
		return nil
	}
	return request
}

// expectCounted adds a check to a like request: the post's count must be higher than in the
// generated data.
func (c *community) expectCounted(request load.Request, path string, post int) load.Request {
	request.Check = func(answer []byte) error {
		if gjson.GetBytes(answer, path).Int() <= int64(len(c.Posts[post].Likers)) {
			return fmt.Errorf("a like of post %d was not counted: %s", post, answer)
		}
		return nil
	}
	return request
}

// fullPage adds a check to a feed request: the page must be full. Every user has enough posts of
// their own to fill one.
func fullPage(request load.Request) load.Request {
	return expectText(request, `"cursor"`, pageSize)
}
