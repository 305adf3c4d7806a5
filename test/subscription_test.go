package test

import (
	"fmt"
	"testing"

	"github.com/kith/kith/test/kit"
)

const notificationAdded = `subscription($after: String) { notificationAdded(after: $after) { cursor node { kind actor { handle } post { likeCount } } } }`

func TestLikeOnOneServerReachesEveryTransportOnAnother(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		var open []*kit.Subscription
		for _, transport := range []kit.Transport{kit.Socket, kit.LegacySocket, kit.EventStream} {
			open = append(open, ann.On(0).SubscribeBy(transport, notificationAdded, nil))
		}
		bob.On(1).Like(post)
		w.Settle()
		bob.On(1).Comment(post, "hi")
		for _, s := range open {
			kit.Equal(t, "first event", s.Next().Get("node").Raw, `{"kind":"POST_LIKED","actor":{"handle":"bob"},"post":{"likeCount":1}}`)
			kit.Equal(t, "second event", s.Next().Get("node.kind").String(), "POST_COMMENTED")
		}
	})
}

func TestNotificationsReplayFromACursorWithoutGapOrRepeat(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post := ann.Post("hello")
		first := ann.Subscribe(notificationAdded, nil)
		w.User("early").Like(post)
		cursor := first.Next().Get("cursor").String()
		first.Close()

		fans := make([]*kit.User, 60)
		for n := range fans {
			fans[n] = w.User(fmt.Sprint("fan", n))
		}
		atOnce(30, func(n int) { fans[n].Like(post) })
		stillLiking := meanwhile(func() { atOnce(30, func(n int) { fans[30+n].Like(post) }) })
		resumed := ann.Subscribe(notificationAdded, kit.Vars{"after": cursor})
		actors := map[string]bool{}
		for range fans {
			actors[resumed.Next().Get("node.actor.handle").String()] = true
		}
		stillLiking()
		kit.Equal(t, "distinct actors", len(actors), len(fans))
		kit.Equal(t, "the one before the cursor came again", actors["early"], false)

		w.User("late").Follow(ann)
		kit.Equal(t, "next event", resumed.Next().Get("node.actor.handle").String(), "late")
		fans[0].Subscribe(notificationAdded, kit.Vars{"after": cursor}).Ends("BAD_USER_INPUT")
	})
}

func TestFeedPostAddedSendsWhatEntersTheFeed(t *testing.T) {
	for name, threshold := range map[string]int{"pushed": 5000, "pulled": 1} {
		t.Run(name, func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
				const added = `subscription($scope: FeedScope!) { feedPostAdded(scope: $scope) { cursor node { text } } }`
				following := bob.On(0).Subscribe(added, kit.Vars{"scope": "FOLLOWING"})
				friends := bob.On(1).Subscribe(added, kit.Vars{"scope": "FRIENDS"})
				bob.Befriend(ann)
				bob.Follow(cat, dan)
				bob.Relate("mute", dan)

				for _, write := range []func(){
					func() { ann.PostTo("ONLY_ME", "secret") },
					func() { dan.Post("muted") },
					func() { cat.PostTo("FRIENDS", "not for a follower") },
					func() { cat.Post("followed") },
					func() { ann.PostTo("FRIENDS", "friend") },
					func() { bob.Post("own") },
				} {
					write()
					w.Settle()
				}
				oldest := following.Next()
				kit.Equal(t, "following", []string{oldest.Get("node.text").String(), following.Next().Get("node.text").String(), following.Next().Get("node.text").String()},
					[]string{"followed", "friend", "own"})
				kit.Equal(t, "friends", []string{friends.Next().Get("node.text").String(), friends.Next().Get("node.text").String()}, []string{"friend", "own"})

				newer := bob.Must(`query($c: String) { feed(before: $c) { nodes { text } } }`, kit.Vars{"c": oldest.Get("cursor").String()})
				kit.Equal(t, "an event's cursor in the feed", kit.Strings(newer.Get("feed.nodes.#.text")), []string{"own", "friend"})
			}, kit.Threshold(threshold))
		})
	}
}

const postChanged = `subscription($id: ID!) { postChanged(id: $id) { likeCount author { displayName followerCount } } }`

func TestPostChangedIsFreshAndEndsWithNull(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		post := ann.Post("hello")
		changes := bob.Subscribe(postChanged, kit.Vars{"id": post})

		cat.Like(post)
		kit.Equal(t, "after a like", changes.Next().Raw, `{"likeCount":1,"author":{"displayName":"ann","followerCount":0}}`)
		ann.Must(`mutation { updateProfile(input: {displayName: "Ann"}) { id } }`, nil)
		cat.Follow(ann)
		ann.Like(post)
		kit.Equal(t, "after a rename and a like", changes.Next().Raw, `{"likeCount":2,"author":{"displayName":"Ann","followerCount":1}}`)
		ann.Must(`mutation($id: ID!) { updatePost(input: {id: $id, audience: ONLY_ME}) { id } }`, kit.Vars{"id": post})
		kit.Equal(t, "once hidden", changes.Next().Raw, "null")
		changes.Ends("")
	})
}

func TestPostChangedEndsOnABlockAndKeepsQuietAboutTheAudienceList(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		ann.Befriend(bob)
		post := ann.PostTo("FRIENDS", "hello")
		changes := bob.Subscribe(postChanged, kit.Vars{"id": post})
		ann.Must(`mutation($id: ID!, $cat: ID!) { updatePost(input: {id: $id, audience: FRIENDS_EXCEPT, audienceUserIds: [$cat]}) { id } }`,
			kit.Vars{"id": post, "cat": cat.ID})
		ann.Relate("block", bob)
		kit.Equal(t, "the only event", changes.Next().Raw, "null")
		changes.Ends("")
	})
}

func TestCommentAddedLeavesOutBlockedUsersAndHiddenPosts(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		const added = `subscription($id: ID!) { commentAdded(postId: $id) { node { text replyTo { text } } } }`
		post := ann.Post("hello")
		bob.Relate("block", cat)
		comments := bob.Subscribe(added, kit.Vars{"id": post})
		hidden := cat.Comment(post, "blocked")
		ann.Comment(post, "answer", hidden)
		kit.Equal(t, "event", comments.Next().Get("node").Raw, `{"text":"answer","replyTo":null}`)

		bob.Subscribe(added, kit.Vars{"id": ann.PostTo("ONLY_ME", "secret")}).Ends("NOT_FOUND")
	})
}

func TestLogOutEndsThatLoginsSubscriptionsOnEveryServer(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		otherDevice := w.SignIn("ann").On(1).Subscribe(notificationAdded, nil)
		socket, stream := ann.On(1).Subscribe(notificationAdded, nil), ann.On(1).SubscribeBy(kit.EventStream, notificationAdded, nil)
		ann.On(0).Must(`mutation { logOut }`, nil)
		bob.Follow(ann)

		for _, ended := range []*kit.Subscription{socket, stream} {
			for event, open := ended.Wait(); open; event, open = ended.Wait() {
				kit.Equal(t, "all that a dead login gets", event.Code(), "UNAUTHENTICATED")
			}
		}
		kit.Equal(t, "the other device", otherDevice.Next().Get("node.kind").String(), "FOLLOWED")
		if _, err := ann.Dial(kit.Socket); err == nil {
			t.Error("a dead token opened a socket")
		}
	})
}
