package test

import (
	"fmt"
	"testing"

	"github.com/kith/kith/test/kit"
)

func TestEachCauseNotifiesOnce(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		post := ann.Post("hello")
		var comment, own string
		inTurn(w,
			func() { ann.Like(post); own = ann.Comment(post, "my own") },
			func() { bob.Follow(ann); bob.Follow(ann) },
			func() { bob.Like(post); bob.With("unlikePost", post, "{ id }"); bob.Like(post) },
			func() { comment = bob.Comment(post, "nice") },
			func() { cat.Comment(post, "agreed", comment) },
			func() { cat.With("likeComment", comment, "{ id }") },
			func() { bob.Comment(post, "answering ann", own) },
		)
		kit.Equal(t, "ann", ann.Notifications(), []string{"COMMENT_REPLIED bob", "POST_COMMENTED cat", "POST_COMMENTED bob", "POST_LIKED bob", "FOLLOWED bob"})
		kit.Equal(t, "bob", bob.Notifications(), []string{"COMMENT_LIKED cat", "COMMENT_REPLIED cat"})
		kit.Equal(t, "cat", cat.Notifications(), nil)
	})
}

func TestNotificationHidesWhileItsCauseIsUndone(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		expect := func(what string, want ...string) {
			t.Helper()
			kit.Equal(t, what, ann.Notifications(), want)
			kit.Equal(t, what+", unread", ann.Must(`{ viewer { unreadNotificationCount } }`, nil).Get("viewer.unreadNotificationCount").Int(), int64(len(want)))
		}
		bob.Follow(ann)
		w.Settle()
		bob.Like(post)
		expect("at first", "POST_LIKED bob", "FOLLOWED bob")
		ann.Relate("mute", bob)
		expect("muted")
		ann.Relate("unmute", bob)
		bob.Relate("unfollow", ann)
		expect("unfollowed", "POST_LIKED bob")
		bob.With("unlikePost", post, "{ id }")
		expect("unliked")
		bob.Like(post)
		expect("liked again", "POST_LIKED bob")
		ann.With("deletePost", post, "")
		expect("deleted")
	})
}

func TestReplyNotifiesNobodyWhoLacksAccessThen(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		comment := bob.Comment(post, "hi")
		ann.Relate("hidePostsFrom", bob)
		ann.Comment(post, "behind his back", comment)
		ann.Relate("showPostsTo", bob)
		kit.Equal(t, "bob", bob.Notifications(), nil)
	})
}

func TestMarkNotificationsRead(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		bob.Follow(ann)
		w.Settle()
		for n := range 110 {
			bob.Comment(post, fmt.Sprint(n))
		}
		w.Settle()
		const mark = `mutation($upTo: String, $kinds: [NotificationKind!]) {
			markNotificationsRead(upTo: $upTo, kinds: $kinds) { all: unreadNotificationCount follows: unreadNotificationCount(kinds: [FOLLOWED]) } }`
		unread := func(vars kit.Vars) string { return ann.Must(mark, vars).Get("markNotificationsRead").Raw }
		kit.Equal(t, "no kinds: the count stops at 100", unread(kit.Vars{"kinds": []string{}}), `{"all":100,"follows":1}`)

		fourth := ann.Must(`{ viewer { notifications(first: 4) { edges { cursor node { id } } } } }`, nil).Get("viewer.notifications.edges.3")
		kit.Equal(t, "comments up to the fourth newest", unread(kit.Vars{"upTo": fourth.Get("cursor").String(), "kinds": []string{"POST_COMMENTED"}}), `{"all":4,"follows":1}`)
		const isRead = `query($id: ID!) { node(id: $id) { ... on Notification { isRead } } }`
		kit.Equal(t, "by id", ann.Must(isRead, kit.Vars{"id": fourth.Get("node.id").String()}).Raw, `{"node":{"isRead":true}}`)
		kit.Equal(t, "someone else's", bob.Must(isRead, kit.Vars{"id": fourth.Get("node.id").String()}).Raw, `{"node":null}`)
		kit.Equal(t, "all", unread(nil), `{"all":0,"follows":0}`)
	})
}

func TestUnreadCountLooksAtTheNewestTwoThousand(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		post := ann.Post("hello")
		ann.Relate("mute", cat)
		bob.Follow(ann)
		w.Settle()
		unread := func() int64 {
			w.Settle()
			return ann.Must(`{ viewer { unreadNotificationCount } }`, nil).Get("viewer.unreadNotificationCount").Int()
		}
		atOnce(4, func(worker int) {
			for n := worker; n < 1999; n += 4 {
				cat.Comment(post, "noise")
			}
		})
		kit.Equal(t, "the 2,000th newest", unread(), 1)
		cat.Comment(post, "noise")
		kit.Equal(t, "the 2,001st", unread(), 0)
	})
}
