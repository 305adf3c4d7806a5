package test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
)

const unreadCountsChanged = `subscription { unreadCountsChanged { notifications messages } }`

func markRead(u *kit.User, in string) {
	u.Must(`mutation($in: ID!) { markRead(conversationId: $in, seq: 99) { id } }`, kit.Vars{"in": in})
}

// unreadStep is an action, and the counts after it.
type unreadStep struct {
	what                    string
	act                     func()
	notifications, messages int
}

// followUnread subscribes on the second server. It requires one event at the start and one after each
// step, and that each agrees with the viewer's fields.
func followUnread(t *testing.T, w *kit.World, viewer *kit.User, steps []unreadStep) {
	w.Settle()
	changes := viewer.On(1).Subscribe(unreadCountsChanged, nil)
	for _, step := range steps {
		t.Log(step.what)
		began := time.Now()
		if step.act != nil {
			step.act()
		}
		want := fmt.Sprintf(`{"notifications":%d,"messages":%d}`, step.notifications, step.messages)
		kit.Equal(t, step.what, changes.Next().Raw, want)
		if time.Since(began) > 25*time.Second {
			t.Errorf("%s sent no signal: only the periodic recount found it", step.what)
		}
		kit.Equal(t, step.what+", queried", viewer.Must(`{ viewer { notifications: unreadNotificationCount messages: unreadMessageCount } }`, nil).Get("viewer").Raw, want)
		w.Settle()
	}
}

func TestUnreadCountsFollowNotifications(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan, boss := w.User("ann").On(0), w.User("bob").On(0), w.User("cat").On(0), w.User("dan").On(0), admin(t, w).On(0)
		post := ann.Post("hello")
		bob.Like(post)
		var comment, mention string
		followUnread(t, w, ann, []unreadStep{
			{"at once", nil, 1, 0},
			{"an unlike", func() { bob.With("unlikePost", post, "{ id }") }, 0, 0},
			{"the like again", func() { bob.Like(post) }, 1, 0},
			{"a mute", func() { ann.Relate("mute", bob) }, 0, 0},
			{"an unmute, after a muted comment", func() { comment = bob.Comment(post, "hi"); w.Settle(); ann.Relate("unmute", bob) }, 2, 0},
			{"a deleted comment", func() { bob.With("deleteComment", comment, "{ id }") }, 1, 0},
			{"a block", func() { ann.Relate("block", bob) }, 0, 0},
			{"an unblock", func() { ann.Relate("unblock", bob) }, 1, 0},
			{"being blocked", func() { bob.Relate("block", ann) }, 0, 0},
			{"a follow", func() { cat.Follow(ann) }, 1, 0},
			{"an unfollow", func() { cat.Relate("unfollow", ann) }, 0, 0},
			{"a mention", func() { mention = cat.Post("@ann") }, 1, 0},
			{"a deleted post", func() { cat.Must(`mutation($id: ID!) { deletePost(id: $id) }`, kit.Vars{"id": mention}) }, 0, 0},
			{"a restored post", func() { cat.With("restorePost", mention, "{ id }") }, 1, 0},
			{"a suspension", func() { suspend(boss, cat, true) }, 0, 0},
			{"its end", func() { suspend(boss, cat, false) }, 1, 0},
			{"marking them read", func() { ann.Must(`mutation { markNotificationsRead { id } }`, nil) }, 0, 0},
			{"a request", func() { ann.SetPrivacy("isPrivate", true); dan.Follow(ann) }, 1, 0},
			{"its withdrawal", func() { dan.Relate("unfollow", ann) }, 0, 0},
			{"the request again", func() { dan.Follow(ann) }, 1, 0},
			{"declining it", func() { ann.Relate("removeFollower", dan) }, 0, 0},
		})
	})
}

func TestUnreadCountsFollowMessages(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann").On(0), w.User("bob").On(0)
		old, later := bob.Group(ann), bob.Group()
		bob.Say(old, "before")
		w.Settle()
		ann.Must(`mutation { markNotificationsRead { id } }`, nil)
		var direct string
		followUnread(t, w, ann, []unreadStep{
			{"at once", nil, 0, 1},
			{"a message in a group", func() { bob.Say(old, "one") }, 0, 2},
			{"a new direct conversation", func() { direct = bob.Direct(ann); bob.Say(direct, "two") }, 0, 3},
			{"reading it", func() { markRead(ann, direct) }, 0, 2},
			{"answering in the group", func() { ann.Say(old, "three") }, 0, 0},
			{"a group joined since", func() {
				bob.Say(later, "before ann")
				bob.Must(addMembers, kit.Vars{"in": later, "ids": []string{ann.ID}})
				bob.Say(later, "four")
			}, 0, 1},
			{"another message there", func() { bob.Say(later, "five") }, 0, 2},
			{"being removed", func() { bob.Must(removeMember, kit.Vars{"in": later, "id": ann.ID}) }, 0, 0},
			{"a message, after one in that group", func() { bob.Say(later, "without ann"); bob.Say(old, "six") }, 0, 1},
			{"leaving", func() { ann.Must(`mutation($in: ID!) { leaveGroup(conversationId: $in) }`, kit.Vars{"in": old}) }, 0, 0},
		})
	})
}

func TestUnreadCountsFindAChangeThatHasNoSignal(t *testing.T) {
	if testing.Short() {
		t.Skip("It waits for the periodic recount.")
	}
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.SetPrivacy("historyWindow", "THREE_DAYS")
		bob.Post("@ann")
		w.Settle()
		w.Eventually("the outbox is empty", w.OutboxIsEmpty) // Otherwise the mention's event becomes due, and signals again.
		changes := ann.Subscribe(unreadCountsChanged, nil)
		kit.Equal(t, "at once", changes.Next().Get("notifications").Raw, "1")
		w.Advance(73 * time.Hour)
		kit.Equal(t, "once the post is too old", changes.Next().Get("notifications").Raw, "0")
	})
}
