package test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
)

const (
	commentChanged   = `subscription($id: ID!) { commentChanged(postId: $id) { commentId comment { likeCount } } }`
	redPacketChanged = `subscription($id: ID!) { redPacketChanged(id: $id) { remainingCount } }`
	userChanged      = `subscription($id: ID!) { userChanged(id: $id) {
		bio followerCount followingCount relationship { following followedBy requested requestedBy blocking muting } } }`
)

func setBio(u *kit.User, bio string) {
	u.Must(`mutation($bio: String) { updateProfile(input: {bio: $bio}) { id } }`, kit.Vars{"bio": bio})
}

// nextCommentEvent requires an event for the comment. likes is "" for a deletion.
func nextCommentEvent(t *testing.T, changes *kit.Subscription, what, comment, likes string) {
	t.Helper()
	event := changes.Next()
	kit.Equal(t, what, []string{event.Get("commentId").Str, event.Get("comment.likeCount").Raw}, []string{comment, likes})
}

func TestCommentChangedFollowsLikesAndDeletionsByAnyone(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan, boss := w.User("ann").On(0), w.User("bob").On(1), w.User("cat").On(0), w.User("dan").On(0), admin(t, w).On(0)
		post := ann.Post("hello")
		first, elsewhere := cat.Comment(post, "first"), cat.Comment(ann.Post("other"), "elsewhere")
		changes := bob.Subscribe(commentChanged, kit.Vars{"id": post})

		ann.With("likeComment", elsewhere, "{ id }")
		ann.With("likeComment", first, "{ id }")
		nextCommentEvent(t, changes, "a like", first, "1")
		dan.With("likeComment", first, "{ id }")
		nextCommentEvent(t, changes, "another like", first, "2")
		ann.With("unlikeComment", first, "{ id }")
		nextCommentEvent(t, changes, "an unlike", first, "1")
		dan.Leave()
		nextCommentEvent(t, changes, "an erased like", first, "0")
		ann.With("unlikeComment", first, "{ id }") // It changes nothing, and so sends nothing.

		remove := func(by *kit.User) func(string) {
			return func(comment string) {
				cat.Must(makeReport, kit.Vars{"id": comment, "reason": "spam"})
				w.Settle()
				report := by.Must(`{ reports { nodes { id } } }`, nil).Get("reports.nodes.0.id").Str
				by.Must(`mutation($id: ID!) { resolveReport(id: $id, action: REMOVE_CONTENT) { id } }`, kit.Vars{"id": report})
			}
		}
		eve := w.User("eve").On(0)
		for who, deleteIt := range map[string]func(string){
			"its author, twice": func(comment string) {
				eve.With("deleteComment", comment, "{ id }")
				eve.With("deleteComment", comment, "{ id }")
			},
			"the post's author": func(comment string) { ann.With("deleteComment", comment, "{ id }") },
			"an admin":          remove(boss),
			"a key":             remove(w.Key("moderator", "moderate").On(0)),
		} {
			comment := eve.Comment(post, who)
			deleteIt(comment)
			nextCommentEvent(t, changes, "deleted by "+who, comment, "")
		}
		ann.With("likeComment", first, "{ id }")
		nextCommentEvent(t, changes, "the next event", first, "1")

		bob.Subscribe(commentChanged, kit.Vars{"id": ann.PostTo("ONLY_ME", "secret")}).Ends("NOT_FOUND")
	})
}

func TestCommentChangedKeepsQuietAboutHiddenCommentsAndLikes(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan := w.User("ann").On(0), w.User("bob").On(1), w.User("cat").On(0), w.User("dan").On(0)
		ann.Befriend(bob, cat)
		bob.Relate("block", dan)

		open := ann.Post("open")
		blocked, sentinel := dan.Comment(open, "blocked"), ann.Comment(open, "sentinel")
		changes := bob.Subscribe(commentChanged, kit.Vars{"id": open})
		cat.With("likeComment", blocked, "{ id }")
		dan.With("deleteComment", blocked, "{ id }")
		ann.With("deleteComment", sentinel, "{ id }")
		nextCommentEvent(t, changes, "after a blocked user's comment", sentinel, "")

		narrowed := ann.Must(`mutation { createPost(input: {text: "narrowed", audience: FRIENDS, interactionVisibility: MUTUAL_FRIENDS}) { id } }`, nil).Get("createPost.id").Str
		seen, stranger := ann.Comment(narrowed, "seen"), cat.Comment(narrowed, "by a stranger to bob")
		answer, sentinel := ann.Comment(narrowed, "an answer to the stranger", stranger), ann.Comment(narrowed, "sentinel")
		changes, authors := bob.Subscribe(commentChanged, kit.Vars{"id": narrowed}), ann.On(1).Subscribe(commentChanged, kit.Vars{"id": narrowed})
		cat.With("likeComment", seen, "{ id }")
		nextCommentEvent(t, authors, "the post's author sees every like", seen, "1")
		for _, comment := range []string{answer, stranger, sentinel} {
			ann.With("deleteComment", comment, "{ id }")
			nextCommentEvent(t, authors, "the post's author sees every comment", comment, "")
		}
		nextCommentEvent(t, changes, "the reader's only event", sentinel, "")
	})
}

func TestUserChangedFollowsTheProfileTheCountsAndTheRelationship(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann").On(0), w.User("bob").On(0), w.User("cat").On(0)
		changes := bob.On(1).Subscribe(userChanged, kit.Vars{"id": ann.ID})
		for n, step := range []struct {
			act         func()
			field, want string
		}{
			{func() { setBio(ann, "hello") }, "bio", "hello"},
			{func() { cat.Follow(ann) }, "followerCount", "1"},
			{func() { ann.Follow(bob) }, "relationship.followedBy", "true"},
			{func() { ann.Follow(cat) }, "followingCount", "2"},
			{func() { ann.SetPrivacy("isPrivate", true) }, "relationship.requested", "false"},
			{func() { bob.Follow(ann) }, "relationship.requested", "true"},
			{func() { ann.Relate("removeFollower", bob) }, "relationship.requested", "false"},
			{func() { bob.Relate("mute", ann) }, "relationship.muting", "true"},
			{func() { bob.Relate("block", ann) }, "relationship.blocking", "true"},
		} {
			step.act()
			kit.Equal(t, fmt.Sprint(n, ": ", step.field), changes.Next().Get(step.field).String(), step.want)
		}
	})
}

func TestUserChangedTellsTheViewerOfTheirFollowRequests(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann").On(0), w.User("bob").On(0)
		ann.SetPrivacy("isPrivate", true)
		own := ann.On(1).Subscribe(userChanged, kit.Vars{"id": ann.ID})
		for n, act := range []func(){
			func() { bob.Follow(ann) }, func() { bob.Relate("unfollow", ann) },
			func() { bob.Follow(ann) }, func() { ann.Relate("removeFollower", bob) },
			func() { bob.Follow(ann) },
		} {
			act()
			kit.Equal(t, fmt.Sprint("followers at step ", n), own.Next().Get("followerCount").Raw, "0")
		}
		ann.Relate("acceptFollowRequest", bob)
		kit.Equal(t, "followers", own.Next().Get("followerCount").Raw, "1")
	})
}

func TestUserChangedKeepsQuietAboutWhatTheViewerCannotSee(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann").On(0), w.User("bob").On(1), w.User("cat").On(0)
		ann.SetPrivacy("isPrivate", true)
		for what, act := range map[string]func(){
			"being muted":            func() { ann.Relate("mute", bob) },
			"being hidden from":      func() { ann.Relate("hidePostsFrom", bob) },
			"someone else's request": func() { cat.Follow(ann) },
			"someone else's block":   func() { ann.Relate("block", w.User("dan")) },
			"a private setting":      func() { ann.SetPrivacy("historyWindow", "THREE_DAYS") },
		} {
			// A new subscription is not pausing, so it would not merge a wrong event with the sentinel.
			changes := bob.Subscribe(userChanged, kit.Vars{"id": ann.ID})
			act()
			w.Settle()
			setBio(ann, what)
			kit.Equal(t, "the first event", changes.Next().Get("bio").Str, what)
			changes.Close()
		}
	})
}

func TestUserChangedEndsWithNull(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		bob, boss := w.User("bob").On(1), admin(t, w).On(0)
		for handle, vanish := range map[string]func(*kit.User){
			"blocker":   func(u *kit.User) { u.Relate("block", bob) },
			"leaver":    (*kit.User).Leave,
			"suspended": func(u *kit.User) { suspend(boss, u, true) },
		} {
			u := w.User(handle).On(0)
			before := bob.Subscribe(userChanged, kit.Vars{"id": u.ID})
			vanish(u)
			for _, changes := range []*kit.Subscription{before, bob.Subscribe(userChanged, kit.Vars{"id": u.ID})} {
				kit.Equal(t, handle, changes.Next().Raw, "null")
				changes.Ends("")
			}
		}
	})
}

func TestRedPacketChangedFollowsGrabsAndEndsForWhoMayNotSeeIt(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, group := party(t, w, 4)
		owner, packet := users[0].On(0), users[0].Packet(group, 100, 3)
		watch := func(u *kit.User) *kit.Subscription {
			return u.On(1).Subscribe(redPacketChanged, kit.Vars{"id": packet})
		}
		stays, removed := watch(users[1]), watch(users[2])

		users[3].On(0).Grab(packet)
		kit.Equal(t, "after a grab", []string{stays.Next().Raw, removed.Next().Raw}, []string{`{"remainingCount":2}`, `{"remainingCount":2}`})
		users[3].Grab(packet)
		owner.Must(removeMember, kit.Vars{"in": group, "id": users[2].ID})
		kit.Equal(t, "once removed", removed.Next().Raw, "null")
		removed.Ends("")
		owner.Must(addMembers, kit.Vars{"in": group, "ids": []string{users[2].ID}})
		for _, outsider := range []*kit.Subscription{watch(users[2]), watch(w.User("stranger"))} {
			kit.Equal(t, "to one who cannot read its message", outsider.Next().Raw, "null")
			outsider.Ends("")
		}
		owner.Grab(packet)
		kit.Equal(t, "the next event", stays.Next().Raw, `{"remainingCount":1}`)
	})
}

func TestRedPacketChangedTellsOfTheExpiry(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, group := party(t, w, 2)
		changes := users[1].On(1).Subscribe(redPacketChanged, kit.Vars{"id": users[0].Packet(group, 100, 3)})
		w.Settle()
		w.Advance(24 * time.Hour)
		kit.Must(w.App().Packets.Finish(t.Context()))
		kit.Equal(t, "event", changes.Next().Raw, `{"remainingCount":3}`)
	})
}

func TestChangeStreamsNeedAUser(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, group := party(t, w, 2)
		ann, key := users[0], w.Key("backend", "users", "act", "events", "moderate")
		post, packet := ann.Post("hello"), ann.Packet(group, 10, 2)
		comment := ann.Comment(post, "hi")
		for query, vars := range map[string]kit.Vars{commentChanged: {"id": post}, userChanged: {"id": ann.ID}, redPacketChanged: {"id": packet}, unreadCountsChanged: nil} {
			key.Subscribe(query, vars).Ends("FORBIDDEN")
		}
		acting := key.For(users[1])
		open := []*kit.Subscription{
			acting.Subscribe(commentChanged, kit.Vars{"id": post}), acting.Subscribe(userChanged, kit.Vars{"id": ann.ID}),
			acting.Subscribe(redPacketChanged, kit.Vars{"id": packet}), acting.Subscribe(unreadCountsChanged, nil),
		}
		ann.With("likeComment", comment, "{ id }")
		setBio(ann, "hello")
		ann.Grab(packet)
		for _, changes := range open {
			kit.Equal(t, "a key that acts gets an event", changes.Next().IsObject(), true)
		}
	})
}

func TestConversationChangedTellsOtherDevicesOfTheViewersReadMark(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann").On(0), w.User("bob").On(0)
		for _, in := range []string{ann.Direct(bob), ann.Group(bob)} {
			ann.Say(in, "hello")
			w.Settle()
			changes := w.SignIn("bob").On(1).Subscribe(`subscription { conversationChanged { conversation { id unreadCount } } }`, nil)
			markRead(bob, in)
			kit.Equal(t, "event", changes.Next().Get("conversation").Raw, fmt.Sprintf(`{"id":%q,"unreadCount":0}`, in))
		}
	})
}
