package faults

import (
	"fmt"
	"slices"

	"github.com/kith/kith/test/kit"
)

const (
	createPost = `mutation($text: String, $audience: Audience!) { createPost(input: {text: $text, audience: $audience, idempotencyKey: $text}) { id } }`
	addComment = `mutation($id: ID!, $text: String) { addComment(input: {postId: $id, text: $text, idempotencyKey: $text}) { id } }`
	likePost   = `mutation($id: ID!) { likePost(id: $id) { viewerHasLiked } }`
	follow     = `mutation($id: ID!) { follow(userId: $id) { relationship { following } } }`
)

func (l *load) post(n, server int) { l.publish(fmt.Sprint("post ", n), server) }

func (l *load) publish(text string, server int) {
	l.insist(server, "host", createPost, kit.Vars{"text": text, "audience": "PUBLIC"})
	l.enter(func() { l.posts = append(l.posts, text) })
	own := l.insist(server+1, "host", `{ feed { nodes { text } } }`, nil)
	if !slices.Contains(kit.Strings(own.Get("data.feed.nodes.#.text")), text) {
		l.t.Errorf("the host's own feed lacks %q: %s", text, own.Raw)
	}
}

func (l *load) like(n, server int) {
	if result := l.insist(server, guest(n), likePost, kit.Vars{"id": l.pinned}); !result.Get("data.likePost.viewerHasLiked").Bool() {
		l.t.Errorf("a like is missing from its own result: %s", result.Raw)
	}
	l.enter(func() { l.likers = append(l.likers, guest(n)) })
}

func (l *load) comment(n, server int) {
	l.insist(server, guest(n), addComment, kit.Vars{"id": l.pinned, "text": guest(n)})
	l.enter(func() { l.commenters = append(l.commenters, guest(n)) })
}

func (l *load) follow(n, server int) {
	if result := l.insist(server, guest(n), follow, kit.Vars{"id": l.host}); !result.Get("data.follow.relationship.following").Bool() {
		l.t.Errorf("a follow is missing from its own result: %s", result.Raw)
	}
	l.enter(func() { l.followers = append(l.followers, guest(n)) })
}
