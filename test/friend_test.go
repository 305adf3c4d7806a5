package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

const (
	requestFriend = `mutation($id: ID!, $greeting: String) { requestFriend(userId: $id, greeting: $greeting) { id } }`
	acceptFriend  = `mutation($id: ID!) { acceptFriend(userId: $id) { id } }`
	setRemark     = `mutation($id: ID!, $remark: String) { setRemark(userId: $id, remark: $remark) { id } }`
)

// ties lists what holds of a user's relationship with another, such as "friendRequestedBy greeting=hi".
func ties(u, other *kit.User) string {
	var holding []string
	for name, value := range u.Must(`query($id: ID!) { user(id: $id) { relationship {
		following followedBy requested requestedBy friendRequested friendRequestedBy greeting remark } } }`, kit.Vars{"id": other.ID}).Get("user.relationship").Map() {
		if value.IsBool() && value.Bool() {
			holding = append(holding, name)
		} else if value.Str != "" {
			holding = append(holding, name+"="+value.Str)
		}
	}
	slices.Sort(holding)
	return strings.Join(holding, " ")
}

func friendRequests(u *kit.User) []string {
	return slices.Concat(u.Pages(`query($after: String) { viewer {
		friendRequests(first: 2, after: $after) { nodes { handle } pageInfo { hasNextPage endCursor } } } }`, "viewer.friendRequests", "handle")...)
}

func greet(u, other *kit.User, greeting string) {
	u.Must(requestFriend, kit.Vars{"id": other.ID, "greeting": greeting})
}

func TestPrivateUsersBecomeFriendsAndPartInOneStepEach(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act", "events")
		ann, bob, cat := key.For(key.Mirror("ann", "ann")), key.For(key.Mirror("bob", "bob")), w.User("cat")
		ann.SetPrivacy("isPrivate", true)
		bob.SetPrivacy("isPrivate", true)
		ann.PostTo("FRIENDS", "for friends")
		_, cursor := key.Events("")
		logged := func() []string {
			events, next := key.Events(cursor)
			cursor = next
			return slices.Sorted(slices.Values(summaries(events)))
		}

		greet(bob, ann, "helo")
		greet(bob, ann, "hello")
		bob.Relate("requestFriend", ann)
		kit.Equal(t, "asked", []string{ties(ann, bob), ties(bob, ann), ties(cat, ann), ties(cat, bob)}, []string{"friendRequestedBy greeting=hello", "friendRequested", "", ""})
		kit.Equal(t, "the lists", [][]string{friendRequests(ann), friendRequests(bob), bob.Feed(20), logged()}, [][]string{{"bob"}, nil, nil, nil})
		bob.Fails("NOT_FOUND", acceptFriend, kit.Vars{"id": ann.ID})

		ann.Relate("acceptFriend", bob, bob)
		kit.Equal(t, "accepted", []string{ties(ann, bob), ties(bob, ann)}, []string{"followedBy following", "followedBy following"})
		kit.Equal(t, "the lists", [][]string{friendRequests(ann), bob.Feed(20), logged()}, [][]string{nil, {"for friends"}, {"follow.created ann bob", "follow.created bob ann"}})
		kit.Equal(t, "notifications", [][]string{ann.Notifications(), bob.Notifications()}, [][]string{{"FRIEND_REQUESTED bob"}, {"FRIEND_ACCEPTED ann"}})

		ann.Relate("unfriend", bob, bob)
		kit.Equal(t, "parted", ties(ann, bob)+ties(bob, ann), "")
		kit.Equal(t, "the lists", [][]string{bob.Feed(20), ann.Notifications(), bob.Notifications(), logged()}, [][]string{nil, nil, nil, {"follow.deleted ann bob", "follow.deleted bob ann"}})
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "the greeting", w.Traces("hello"), nil)
		w.CheckIsClean()
	}, kit.EventLog(time.Hour))
}

func TestDeclinedFriendRequestLooksOpenByEveryRoad(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, key := w.User("ann"), w.User("bob"), w.Key("backend", "events")
		greet(bob, ann, "hello")
		w.Settle()
		_, cursor := key.Events("")
		since := bob.Must(`{ viewer { relationChanges { cursor } } }`, nil).Get("viewer.relationChanges.cursor").Str
		seen := func() []string {
			events, _ := key.Events(cursor)
			return slices.Concat(summaries(events), bob.Notifications(), []string{ties(bob, ann), bob.Do(acceptFriend, kit.Vars{"id": ann.ID}).Raw,
				bob.Must(`query($since: String) { viewer { relationChanges(since: $since) { cursor changes { userId } } } }`, kit.Vars{"since": since}).Raw})
		}
		before := seen()
		bobs, anns := bob.Subscribe(userChanged, kit.Vars{"id": ann.ID}), ann.Subscribe(userChanged, kit.Vars{"id": ann.ID})

		ann.Relate("unfriend", bob, bob)
		anns.Next()
		kit.Equal(t, "what bob sees", seen(), before)
		setBio(ann, "sentinel")
		kit.Equal(t, "his first event", bobs.Next().Get("bio").Str, "sentinel")
		greet(bob, ann, "hello")
		kit.Equal(t, "what ann sees, though he has asked again", slices.Concat([]string{ties(ann, bob)}, friendRequests(ann), ann.Notifications()), []string{""})
		ann.Fails("NOT_FOUND", acceptFriend, kit.Vars{"id": bob.ID})

		bob.Follow(ann)
		ann.Relate("unfriend", bob)
		kit.Equal(t, "a follow beside the declined request", ties(bob, ann), "friendRequested")

		ann.Relate("requestFriend", bob)
		kit.Equal(t, "her own request crosses his", ties(bob, ann), "followedBy following")
	}, kit.EventLog(time.Hour))
}

func TestBlockEndsAFriendRequestForGood(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan, eve := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan"), w.User("eve")
		for _, u := range []*kit.User{bob, cat, dan, eve} {
			greet(u, ann, "from "+u.Handle)
		}
		kit.Equal(t, "at first", friendRequests(ann), []string{"eve", "dan", "cat", "bob"})
		ann.Relate("block", bob)
		cat.Relate("block", ann)
		importLines(t, w, "blocks", "ann dan")
		// Ending follows that do not exist must not end the request.
		ann.Relate("removeFollower", eve)
		ann.Relate("unfollow", eve)

		absent := bob.Do(requestFriend, kit.Vars{"id": "user_1", "greeting": "forbiddenword"}).Raw
		kit.Equal(t, "a greeting across the block", bob.Do(requestFriend, kit.Vars{"id": ann.ID, "greeting": "forbiddenword"}).Raw, absent)
		bob.Fails("NOT_FOUND", requestFriend, kit.Vars{"id": ann.ID, "greeting": "let me in"})
		ann.Fails("FORBIDDEN", requestFriend, kit.Vars{"id": bob.ID})
		kit.Equal(t, "its row", w.Traces("let me in"), nil)

		for range 2 {
			kit.Equal(t, "what ann sees", slices.Concat(friendRequests(ann), ann.Notifications()), []string{"eve", "FRIEND_REQUESTED eve"})
			ann.Relate("unblock", bob, dan)
			cat.Relate("unblock", ann)
		}
		kit.Equal(t, "what the senders see", ties(bob, ann)+ties(cat, ann)+ties(dan, ann), "")
		ann.Fails("NOT_FOUND", acceptFriend, kit.Vars{"id": dan.ID})
		w.CheckIsClean()
	}, kit.BlockedWords(t, "forbiddenword"))
}

func TestRacingFriendRequestsCrossOrLoseToABlock(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for round := range 8 {
			pal, pest := w.User(fmt.Sprint("pal", round)), w.User(fmt.Sprint("pest", round))
			acts := []func(){
				func() { greet(ann, pal, "hi") }, func() { greet(pal, ann, "hi") },
				func() { pest.Do(requestFriend, kit.Vars{"id": ann.ID}) }, func() { ann.Relate("block", pest) },
			}
			atOnce(len(acts), func(n int) { acts[n]() })
			ann.Relate("unblock", pest)
			kit.Equal(t, "the ties", []string{ties(ann, pal), ties(pest, ann)}, []string{"followedBy following", ""})
		}
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "rows that are left", slices.DeleteFunc(w.Traces(fmt.Sprint(id.User.Parse(ann.ID))), func(place string) bool { return !strings.Contains(place, "_requests.") }), nil)
		w.CheckIsClean()
	})
}

func TestFriendsNeedRoomForAFollowOnBothSides(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, last := w.User("ann"), w.User("bob"), w.User("last")
		importLines(t, w, "follows", numberedLines(4999, "ann u%d")...)
		greet(ann, bob, "hi")
		ann.Follow(last)
		ann.Fails("LIMIT_EXCEEDED", requestFriend, kit.Vars{"id": bob.ID})
		bob.Fails("LIMIT_EXCEEDED", acceptFriend, kit.Vars{"id": ann.ID})
		ann.Relate("unfollow", last)
		bob.Relate("acceptFriend", ann)
	})
}

func TestGreetingAndRemarkRefuseBadInput(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		for _, c := range []struct{ code, operation, field, text string }{
			{"LIMIT_EXCEEDED", requestFriend, "greeting", strings.Repeat("界", 101)},
			{"CONTENT_REJECTED", requestFriend, "greeting", "a forbiddenword"},
			{"LIMIT_EXCEEDED", setRemark, "remark", strings.Repeat("界", 51)},
			{"BAD_USER_INPUT", setRemark, "remark", "\u2800"},
			{"BAD_USER_INPUT", setRemark, "remark", "two\nlines"},
		} {
			kit.Equal(t, "the field", ann.Fails(c.code, c.operation, kit.Vars{"id": bob.ID, c.field: c.text}).Get("extensions.field").Str, c.field)
		}
		ann.Fails("BAD_USER_INPUT", requestFriend, kit.Vars{"id": ann.ID})
		kit.Equal(t, "what was stored", ties(ann, bob), "")
		longest := strings.Repeat(family, 100)
		greet(ann, bob, longest)
		kit.Equal(t, "the longest greeting", ties(bob, ann), "friendRequestedBy greeting="+longest)
	}, kit.BlockedWords(t, "forbiddenword"))
}

func TestRemarkIsItsOwnersAloneAndTheirSearchesMatchIt(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		bob.Befriend(ann, cat)
		ann.Befriend(cat)
		changes := ann.Subscribe(`subscription($id: ID!) { userChanged(id: $id) { relationship { remark } } }`, kit.Vars{"id": bob.ID})
		ann.Must(setRemark, kit.Vars{"id": bob.ID, "remark": "The Plumber"})
		kit.Equal(t, "her other device", changes.Next().Get("relationship.remark").Str, "The Plumber")
		found := func(u, owner *kit.User) string {
			return u.Must(`query($id: ID!) { user(id: $id) { friends(search: "ＰＬＵＭ") { nodes { handle } } } }`, kit.Vars{"id": owner.ID}).Get("user.friends.nodes.#.handle").Raw
		}
		kit.Equal(t, "searches", []string{found(ann, ann), found(ann, cat), found(bob, ann), found(cat, ann), found(cat, cat)}, []string{`["bob"]`, "[]", "[]", "[]", "[]"})
		ann.Relate("unfriend", bob)
		kit.Equal(t, "readers", []string{ties(ann, bob), ties(bob, ann), ties(cat, bob)}, []string{"remark=The Plumber", "", "followedBy following"})
		ann.Must(setRemark, kit.Vars{"id": bob.ID, "remark": nil})
		kit.Equal(t, "cleared", ties(ann, bob), "")
	})
}

func TestCheckPutsALostFriendRequestBackInItsList(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		greet(w.User("bob"), ann, "hi")
		w.Eventually("the outbox is empty", w.OutboxIsEmpty) // Otherwise the check would run the event again.
		damage(t, w, "DELETE FROM received_requests")
		found, out := runCheck(t, w, false)
		mustPrint(t, out, "is not in the list of user")
		left, _ := runCheck(t, w, true)
		kit.Equal(t, "found and left", []int{found, left}, []int{1, 0})
		kit.Equal(t, "the list", friendRequests(ann), []string{"bob"})
	})
}
