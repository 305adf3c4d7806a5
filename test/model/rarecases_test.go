package model

import "github.com/kith/kith/test/kit"

// checkRareCases plays the cases that take several particular steps in a row, which random steps can miss for thousands
// of operations. They do not count towards the goal.
func (r *run) checkRareCases() {
	defer func(operations, refused int) { r.operations, r.refused = operations, refused }(r.operations, r.refused)
	if r.amongCommunities {
		return
	}
	r.settle(r.byKey(deleteUser, kit.Vars{"id": r.bystander().key()}))
	r.settle(r.by(pick(r, r.activeUsers()), updateProfile, kit.Vars{"input": kit.Vars{"custom": r.invalidCustom()}}))
	r.checkEmptiedQuote()
	r.checkRemovalOfAReportedPost()
	r.checkReactionsAndEditsByOthers()
}

// publish returns nil if the post was refused.
func (r *run) publish(author *user, input kit.Vars) *post {
	input["text"], input["audience"], input["idempotencyKey"] = r.text(), "PUBLIC", r.newKey()
	before := len(r.posts)
	r.settle(r.by(author, createPost, kit.Vars{"input": input}))
	return first(r.posts[before:], func(*post) bool { return true })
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
