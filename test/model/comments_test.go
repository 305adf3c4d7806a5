package model

import "github.com/tidwall/gjson"

type comment struct {
	entity
	receipt
	post   *post
	author *user
	content
	replyTo *comment
	likes   likes
	deleted bool
}

func (n *network) commentsOn(p *post) []*comment {
	return where(n.comments, func(c *comment) bool { return c.post == p && !c.deleted })
}

func (v *viewer) addComment(input gjson.Result) value {
	if saysNothing(input) {
		return badInput
	}
	c := &comment{receipt: receiptFor(input), author: v.me, content: v.write(input.Get("text").String()), likes: likes{}}
	c.custom = customOf(input)
	c.post = find(v, v.posts, input.Get("postId").String(), v.seesPost)
	if c.post == nil {
		return notFound
	}
	if earlier := first(v.comments, func(e *comment) bool { return e.author == v.me && e.post == c.post && e.sharesKey(c.receipt) }); earlier != nil {
		return earlier.replay(c.receipt, v.comment(earlier))
	}
	if !v.mayInteract(c.post) {
		return forbidden
	}
	if id := input.Get("replyToId"); id.Exists() {
		c.replyTo = find(v, v.comments, id.String(), v.seesComment)
		if c.replyTo == nil || c.replyTo.post != c.post {
			return notFound
		}
	}
	var refused value
	c.files, refused = v.unusedFiles(input.Get("mediaIds"))
	if refused != nil {
		return refused
	}
	attach(c.files, func(reader *viewer) bool { return reader.seesComment(c) })
	c.entity = v.newEntity()
	v.comments = append(v.comments, c)
	v.announce(c)
	return v.comment(c)
}

// announce creates the notifications for a new comment. Each user gets at most one, and a user who
// cannot see the post at this time gets none.
func (v *viewer) announce(c *comment) {
	var answered *user
	if c.replyTo != nil {
		answered = c.replyTo.author
	}
	if answered != nil && v.as(answered).seesPost(c.post) {
		v.notify(cause{kind: "COMMENT_REPLIED", to: answered, post: c.post, comment: c})
	}
	if answered != c.post.author && v.as(c.post.author).seesPost(c.post) {
		v.notify(cause{kind: "POST_COMMENTED", to: c.post.author, post: c.post, comment: c})
	}
	for _, u := range c.mentioned() {
		if u != answered && u != c.post.author && v.as(u).seesPost(c.post) {
			v.notify(cause{kind: "MENTIONED", to: u, post: c.post, comment: c})
		}
	}
}

func (v *viewer) deleteComment(id string) value {
	entitled := func(c *comment) bool {
		return c.author == v.me || c.post.author == v.me && v.takesPart(c.post) || c.post.community.moderatedBy(v.me)
	}
	c := find(v, v.comments, id, func(c *comment) bool {
		return v.seesComment(c) || c.deleted && !c.author.gone && entitled(c) && v.seesPost(c.post)
	})
	switch {
	case c == nil:
		return notFound
	case !entitled(c):
		return forbidden
	}
	c.deleted = true
	return fixed("DeletedComment", fields{"id": &c.id, "post": v.post(c.post)})
}

func (v *viewer) likeComment(id string, liked bool) value {
	c := find(v, v.comments, id, v.seesComment)
	if c == nil {
		return notFound
	}
	if liked && !v.mayInteract(c.post) {
		return forbidden
	}
	v.setLike(c.likes, liked, cause{kind: "COMMENT_LIKED", to: c.author, post: c.post, comment: c})
	return v.comment(c)
}
