package model

import (
	"slices"

	"github.com/kith/kith/test/kit"
)

// checkRareCases plays the cases that take several particular steps in a row, which random steps can miss for thousands
// of operations. They do not count towards the goal.
func (r *run) checkRareCases() {
	defer r.uncounted()()
	if r.amongCommunities {
		r.checkPostsStayInPlace()
		return
	}
	r.settle(r.byKey(deleteUser, kit.Vars{"id": r.bystander().key()}))
	r.settle(r.by(pick(r, r.activeUsers()), updateProfile, kit.Vars{"input": kit.Vars{"custom": r.invalidCustom()}}))
	r.checkEmptiedQuote()
	r.checkRemovalOfAReportedPost()
	r.checkReactionsAndEditsByOthers()
	r.checkSearchFollowsChanges()
	r.checkGuardedPoll()
	r.checkThreadAmongMutualFriends()
}

// publish returns nil if the post was refused.
func (r *run) publish(author *user, input kit.Vars) *post {
	input["text"], input["audience"], input["idempotencyKey"] = r.text(), "PUBLIC", r.newKey()
	before := len(r.posts)
	r.settle(r.by(author, createPost, kit.Vars{"input": input}))
	return first(r.posts[before:], func(*post) bool { return true })
}

func (r *run) checkPostsStayInPlace() {
	for _, inCommunity := range []bool{true, false} {
		p := first(r.posts, func(p *post) bool {
			return (p.community != nil) == inCommunity && slices.Contains(r.activeUsers(), p.author) && r.as(p.author).seesPost(p)
		})
		if p != nil {
			r.settle(r.by(p.author, updatePost, kit.Vars{"input": kit.Vars{"id": p.key(), "audience": either(inCommunity, "PUBLIC", "COMMUNITY")}}))
		}
	}
}

func (r *run) checkEmptiedQuote() {
	author := pick(r, r.activeUsers())
	if quote := r.publish(author, kit.Vars{"originalId": prefer(r, r.posts, r.strangerSees).key()}); quote != nil {
		r.settle(r.by(author, updatePost, kit.Vars{"input": kit.Vars{"id": quote.key(), "text": ""}}))
	}
}

// checkRemovalOfAReportedPost resolves the first of several reports.
func (r *run) checkRemovalOfAReportedPost() {
	reported := r.publish(pick(r, r.activeUsers()), kit.Vars{})
	if reported == nil {
		return
	}
	for _, u := range r.activeUsers() {
		r.settle(r.by(u, makeReport, kit.Vars{"id": reported.key()}))
	}
	if open := r.openReportsOf(reported.key()); len(open) > 1 {
		r.settle(r.by(r.bystander(), resolveReport, kit.Vars{"id": open[0].key(), "action": "REMOVE_CONTENT", "earlier": r.chance(50)}))
		r.walk(r.bystander(), queueList, kit.Vars{})
		r.walk(r.bystander(), auditList, kit.Vars{"subject": reported.key()})
	}
}

func (r *run) checkReactionsAndEditsByOthers() {
	var s scene
	m := r.focusMessage(&s, (*message).stands)
	if m == nil {
		return
	}
	for _, emoji := range []string{"👍", "🎉"} {
		r.settle(r.by(s.actor, reactToMessage, kit.Vars{"id": m.key(), "emoji": emoji}))
	}
	r.settle(r.by(s.other, editMessage, kit.Vars{"id": m.key(), "text": r.text()}))
}

// checkSearchFollowsChanges lets the index catch up before each change, so that no earlier task makes up for a missing one.
func (r *run) checkSearchFollowsChanges() {
	p := r.publish(pick(r, r.activeUsers()), kit.Vars{})
	if p == nil {
		return
	}
	r.world.Index()
	for _, change := range []request{
		r.by(p.author, updatePost, kit.Vars{"input": kit.Vars{"id": p.key(), "text": r.runWord()}}),
		r.by(p.author, onID("deletePost", ""), kit.Vars{"id": p.key()}),
		r.by(p.author, onID("restorePost", "{ id }"), kit.Vars{"id": p.key()}),
	} {
		r.settle(change)
		r.world.Index()
		r.walk(p.author, postSearchList, kit.Vars{"query": r.runWord(), "author": p.author.key()})
	}
}

// checkGuardedPoll has everyone try a poll that only friends may answer, and that then closes.
func (r *run) checkGuardedPoll() {
	poll := r.anyPoll()
	poll["options"], poll["multiple"] = []string{"yes", "no"}, false
	p := r.publish(pick(r, r.activeUsers()), kit.Vars{"poll": poll, "interactionPolicy": "FRIENDS"})
	if p == nil {
		return
	}
	for _, u := range r.activeUsers() {
		r.settle(r.by(u, vote, kit.Vars{"id": p.key(), "options": []int{0}}))
	}
	r.settle(r.by(pick(r, r.activeUsers()), pinPost, kit.Vars{"id": p.key(), "pinned": true}))
	r.settle(r.by(p.author, vote, kit.Vars{"id": p.key(), "options": []int{1, 0}}))
	if poll["closesAt"] != nil {
		r.advanceHours(48)
		r.settle(r.by(p.author, vote, kit.Vars{"id": p.key(), "options": []int{1}}))
	}
}

// checkThreadAmongMutualFriends has everyone reply and react where each sees only their friends do so.
func (r *run) checkThreadAmongMutualFriends() {
	p := r.publish(pick(r, r.activeUsers()), kit.Vars{"interactionVisibility": "MUTUAL_FRIENDS"})
	if p == nil {
		return
	}
	r.settle(r.by(p.author, addComment, kit.Vars{"input": kit.Vars{"postId": p.key(), "text": r.text(), "idempotencyKey": r.newKey()}}))
	top := first(r.comments, func(c *comment) bool { return c.post == p })
	if top == nil {
		return
	}
	for _, u := range r.activeUsers() {
		r.settle(r.by(u, addComment, kit.Vars{"input": kit.Vars{"postId": p.key(), "replyToId": top.key(), "text": r.text(), "idempotencyKey": r.newKey()}}))
		r.settle(r.by(u, reactToPost, kit.Vars{"id": p.key(), "emoji": "🔥"}))
	}
	reader := prefer(r, r.activeUsers(), func(u *user) bool { return u != p.author && r.as(u).seesPost(p) })
	r.walk(reader, commentList, kit.Vars{"id": p.key()})
	r.settle(r.by(reader, reactToPost, kit.Vars{"id": p.key()}))
	r.settle(r.by(reader, updateComment, kit.Vars{"input": kit.Vars{"id": top.key(), "text": r.text()}}))
}

// outdateSomePushes gives two users a reason not to get pushes that are already waiting.
func (r *run) outdateSomePushes() {
	defer r.uncounted()()
	r.settle(r.by(pick(r, r.activeUsers()), markRead, nil))
	p := prefer(r, r.pairs(), func(p pair) bool { return r.as(p.from).friendOf(p.to) && r.directBetween(p.from, p.to) != nil })
	if c := r.directBetween(p.from, p.to); c != nil {
		r.settle(r.textTo(c, p.from))
		r.settle(r.by(p.to, onUser("mute"), kit.Vars{"id": p.from.key()}))
	}
}
