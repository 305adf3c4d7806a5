package faults

import (
	"fmt"

	"github.com/kith/kith/test/kit"
)

// friendRequestsFollowWhatTheReleaseDoes relies on the first release knowing nothing of friend requests. It
// needs a current worker, since a released one parks their events.
func (f *mixedFleet) friendRequestsFollowWhatTheReleaseDoes(old, current *server) {
	kim, kimID := current.register("kim")
	lee, leeID := current.register("lee")
	expect := func(what string, open bool) {
		f.t.Helper()
		f.settle()
		received := current.must(kim, `{ viewer { friendRequests { nodes { id } } unreadNotificationCount(kinds: [FRIEND_REQUESTED]) } }`, nil).Get("viewer")
		sent := current.must(lee, `query($id: ID!) { user(id: $id) { relationship { friendRequested } } }`, kit.Vars{"id": kimID})
		kit.Equal(f.t, what+": listed, counted and sent",
			fmt.Sprint(received.Get("friendRequests.nodes.#").Bool(), received.Get("unreadNotificationCount").Bool(), sent.Get("user.relationship.friendRequested").Bool()),
			fmt.Sprint(open, open, open))
	}
	releaseShowsNothing := func(token string) {
		f.t.Helper()
		kit.Equal(f.t, "the release's notifications", old.must(token, `{ viewer { unreadNotificationCount notifications { nodes { kind } } } }`, nil).Raw,
			`{"viewer":{"unreadNotificationCount":0,"notifications":{"nodes":[]}}}`)
	}
	f.relate(current, lee, "requestFriend", kimID)
	expect("asked", true)
	releaseShowsNothing(kim)
	for _, mutation := range []string{"mute", "unmute", "hidePostsFrom", "showPostsTo", "follow", "unfollow"} {
		f.relate(old, lee, mutation, kimID)
	}
	expect("after other changes by the release", true)
	f.relate(old, kim, "block", leeID)
	f.relate(old, kim, "unblock", leeID)
	expect("after its block", false)

	f.relate(current, lee, "requestFriend", kimID)
	expect("asked again", true)
	f.relate(current, kim, "acceptFriend", leeID)
	f.settle()
	releaseShowsNothing(lee)
	kit.Equal(f.t, "friends on the release", old.must(lee, `{ viewer { user { friends { nodes { id } } } } }`, nil).Get("viewer.user.friends.nodes.0.id").Str, kimID)
}
