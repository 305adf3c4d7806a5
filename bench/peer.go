package main

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/bench/stack"
)

const (
	peerFields    = `{ edges { cursor node { id body createdAt likeCount commentCount viewerHasLiked author { id username name avatarUrl } } } ` + pageInfo + ` }`
	peerLaterPage = `query($before: BigInt) { homeFeed(first: 20, beforeId: $before) ` + peerFields + ` }`
)

var (
	peerPage = load.Body(`{ homeFeed(first: 20) `+peerFields+` }`, "")
	peerPost = load.Body(`mutation($body: String!) { createPost(input: {body: $body}) { result { id body createdAt } } }`,
		fmt.Sprintf(`{"body": %q}`, network.Text(-1)))
)

// peer is PostGraphile, the server that Kith is compared with. It implements contender.
type peer struct {
	*stack.Peer
	*community
}

func startPeer(ctx context.Context, c *community) (*peer, error) {
	progress("loading the peer")
	started, err := stack.StartPeer(ctx, c.dir, c.Users)
	if err != nil {
		return nil, err
	}
	p := &peer{started, c}
	if err := c.checkFeeds(ctx, pageSize, pageFields{"homeFeed", "body", "author.username"}, p.page, func(int, gjson.Result) {}); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (*peer) String() string { return "PostGraphile" }

func (p *peer) page(viewer int) load.Request { return fullPage(p.Read(viewer, peerPage)) }
func (p *peer) post(author int) load.Request {
	return expectText(p.Write(author, peerPost), `"createdAt"`, 1)
}

func (p *peer) pageAfter(viewer int, end string) load.Request {
	return p.Read(viewer, fmt.Appendf(nil, `{"query":%q,"variables":{"before":%q}}`, peerLaterPage, end))
}

func (p *peer) endOf(answer []byte) (end string, hasNext bool) {
	feed := gjson.GetBytes(answer, "data.homeFeed")
	// An id is the type and the number, as JSON. A wrong one fails the next page.
	last, _ := base64.StdEncoding.DecodeString(feed.Get(fmt.Sprintf("edges.%d.node.id", pageSize-1)).Str)
	return gjson.GetBytes(last, "1").Str, feed.Get("pageInfo.hasNextPage").Bool()
}

func (p *peer) like(viewer, post int) load.Request {
	body := fmt.Appendf(nil, `{"query":"mutation($id: BigInt!) { likePost(input: {postId: $id}) { result { id likeCount } } }","variables":{"id":"%d"}}`, post)
	return p.expectCounted(p.Write(viewer, body), "data.likePost.result.likeCount", post)
}
