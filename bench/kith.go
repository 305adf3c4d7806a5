package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/bench/stack"
)

const (
	postFields = `id text createdAt likeCount commentCount viewerHasLiked author { id handle displayName bio }`
	pageInfo   = `pageInfo { hasNextPage endCursor }`
	createPost = `mutation($input: CreatePostInput!) { createPost(input: $input) { id text createdAt } }`
	// likable is how many of the newest posts in a feed its reader may like.
	likable = 60
)

func feedQuery(arguments, more string) string {
	return fmt.Sprintf(`{ feed(%s) { edges { cursor node { %s %s } } %s } }`, arguments, postFields, more, pageInfo)
}

var (
	plainPage = load.Body(feedQuery("first: 20", ""), "")
	laterPage = "query($after: String) " + feedQuery("first: 20, after: $after", "")
	richPage  = load.Body(feedQuery("first: 20", `
		comments(first: 3) { nodes { id text createdAt author { id handle displayName } } }
		likers(first: 5) { nodes { id handle displayName } }`), "")
	clientPage = load.Body(`
		query HomeFeed($count: Int = 10, $after: String, $scope: FeedScope! = FOLLOWING, $withCounts: Boolean!) {
			home: feed(first: $count, after: $after, scope: $scope) {
				edges { cursor node { id ...PostCard __typename } __typename }
				pageInfo { hasNextPage endCursor __typename } __typename } }
		fragment PostCard on Post { id body: text createdAt viewerHasLiked ...Counts @include(if: $withCounts) author { id ...Byline __typename } __typename }
		fragment Counts on Post { likeCount commentCount __typename }
		fragment Byline on User { id username: handle name: displayName bio __typename }`,
		`{"count": 20, "after": null, "withCounts": true}`)
	newPost = load.Body(createPost, fmt.Sprintf(`{"input": {"text": %q, "audience": "PUBLIC"}}`, network.Text(-1)))
)

func likeOf(postID string) []byte {
	return fmt.Appendf(nil, `{"query":"mutation($id: ID!) { likePost(id: $id) { id likeCount } }","variables":{"id":%q}}`, postID)
}

// kith is a running Kith server. It implements contender.
type kith struct {
	*stack.Kith
	*community
	name string
	// postIDs has the id of each post that a reader may like, by its number.
	postIDs sync.Map
	// userIDs holds each user's id, by user number. Only the parts that need it fill it.
	userIDs []string
}

func (k *kith) String() string { return k.name }

func (k *kith) load(ctx context.Context) error {
	if err := k.Import(ctx, k.dir, "users", "follows", "posts", "likes", "comments"); err != nil {
		return err
	}
	senders := slices.Clone(k.readers)
	for _, block := range k.Blocks {
		senders = append(senders, block.From)
	}
	if err := k.SignIn(ctx, senders); err != nil {
		return err
	}
	if err := k.Serve(ctx); err != nil {
		return err
	}
	for _, block := range k.Blocks {
		if err := k.relate(ctx, block.From, "block", block.To); err != nil {
			return err
		}
	}
	deep := load.Body(feedQuery(fmt.Sprint("first: ", likable), ""), "")
	return k.checkFeeds(ctx, likable, pageFields{"feed", "text", "author.handle"},
		func(viewer int) load.Request { return k.Request(viewer, deep) },
		func(post int, node gjson.Result) { k.postIDs.Store(post, node.Get("id").Str) })
}

// ask sends one operation and returns its data.
func (k *kith) ask(ctx context.Context, user int, body []byte) (data gjson.Result, err error) {
	request := k.Request(user, body)
	request.Check = func(answer []byte) error {
		data = gjson.GetBytes(answer, "data")
		return nil
	}
	err = load.One(ctx, request)
	return data, err
}

func (k *kith) relate(ctx context.Context, user int, mutation string, other int) error {
	found, err := k.ask(ctx, user, load.Body(fmt.Sprintf(`{ user(handle: %q) { id } }`, network.Handle(other)), ""))
	if err == nil {
		_, err = k.ask(ctx, user, load.Body(fmt.Sprintf(`mutation { %s(userId: %s) { id } }`, mutation, found.Get("user.id").Raw), ""))
	}
	return err
}

func (k *kith) page(viewer int) load.Request { return fullPage(k.Request(viewer, plainPage)) }
func (k *kith) post(author int) load.Request {
	return expectText(k.Request(author, newPost), `"createdAt"`, 1)
}

func (k *kith) pageAfter(viewer int, end string) load.Request {
	return k.Request(viewer, fmt.Appendf(nil, `{"query":%q,"variables":{"after":%q}}`, laterPage, end))
}

func (k *kith) endOf(answer []byte) (end string, hasNext bool) {
	info := gjson.GetBytes(answer, "data.feed.pageInfo")
	return info.Get("endCursor").Str, info.Get("hasNextPage").Bool()
}

func (k *kith) like(viewer, post int) load.Request {
	id, _ := k.postIDs.Load(post)
	return k.expectCounted(k.Request(viewer, likeOf(id.(string))), "data.likePost.likeCount", post)
}

// variables are those of an operation.
type variables = map[string]any

func operation(query string, given variables) []byte {
	text, _ := json.Marshal(given) // They are plain values.
	return load.Body(query, string(text))
}

// collect sends count requests, and returns the value at the JSON path in each response's data.
func (k *kith) collect(ctx context.Context, count int, path string, next func(n int) load.Request) ([]string, error) {
	found := make([]string, count)
	_, err := load.Plan{Connections: connections, Requests: count, Next: func(n int) load.Request {
		request := next(n)
		request.Check = func(answer []byte) error {
			found[n] = gjson.GetBytes(answer, "data."+path).String()
			return nil
		}
		return request
	}}.Run(ctx)
	return found, err
}

// nextCursor returns nil after a list's last page, so that a walk starts over.
func nextCursor(answer []byte, path string) *string {
	if info := gjson.GetBytes(answer, "data."+path+".pageInfo"); info.Get("hasNextPage").Bool() {
		return new(info.Get("endCursor").Str)
	}
	return nil
}
