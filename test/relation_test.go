package test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/ent/relationchange"
	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/presence"
	"github.com/kith/kith/test/kit"
)

func standingTo(u, other *kit.User) string {
	return u.Must(`query($id: ID!) { user(id: $id) { relationship { following requested } } }`, kit.Vars{"id": other.ID}).Get("user.relationship.@values").Raw
}

func TestFollowThatCrossesAChangeOfPrivacy(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		for private, want := range map[bool]string{true: "[false,true]", false: "[true,false]"} {
			ann, bob := w.User(fmt.Sprint("ann", private)).On(1), w.User(fmt.Sprint("bob", private)).On(0)
			ann.SetPrivacy("isPrivate", !private)
			w.Settle()
			crossing := w.Servers[0].Hold(`^BEGIN`)
			wait := meanwhile(func() { bob.Follow(ann) })
			crossing.Reached()
			ann.SetPrivacy("isPrivate", private)
			crossing.Release()
			wait()
			kit.Equal(t, "following and requested", standingTo(bob, ann), want)
		}
		w.CheckIsClean()
	})
}

func TestGoingPublicAcceptsAnyNumberOfRequests(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		ann.SetPrivacy("isPrivate", true)
		atOnce(5, func(n int) {
			for m := range 21 {
				w.User(fmt.Sprint("fan", n, "_", m)).Follow(ann)
			}
		})
		kit.Equal(t, "followers", len(ann.List(ann.ID, "followers", "id", 100)), 0)
		ann.SetPrivacy("isPrivate", false)
		w.Settle()
		kit.Equal(t, "after", ann.Must(`{ viewer { user { followerCount } followRequests { nodes { id } } } }`, nil).Get("viewer.[user.followerCount,followRequests.nodes]").Raw, "[105,[]]")
		kit.Equal(t, "told", w.SignIn("fan0_0").Notifications(), []string{"FOLLOW_ACCEPTED ann"})
		w.CheckIsClean()
	})
}

func search(u *kit.User, list, part string) []string {
	return slices.Concat(u.Pages(fmt.Sprintf(`query($after: String) { viewer { user { %s(search: %q, first: 7, after: $after) {
		nodes { handle } pageInfo { hasNextPage endCursor } } } } }`, list, part), "viewer.user."+list, "handle")...)
}

func searchUsers(u *kit.User, query string) []string {
	return slices.Concat(u.Pages(fmt.Sprintf(`query($after: String) { searchUsers(query: %q, first: 100, after: $after) {
		nodes { handle } pageInfo { hasNextPage endCursor } } }`, query), "searchUsers", "handle")...)
}

func TestSearchOfAListIgnoresCaseAndWidthAndNothingElse(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for n, name := range []string{"量子力学ノート", "学力テスト", "パン屋", "バン屋", "René 100%", `O'Hara\`} {
			fan := w.User(fmt.Sprint("fan", n))
			fan.Must(updateProfile, kit.Vars{"input": kit.Vars{"displayName": name}})
			fan.Follow(ann)
		}
		for part, want := range map[string][]string{
			"力学": {"fan0"}, "パン": {"fan2"}, "ﾊﾟﾝ": {"fan2"}, "RENÉ": {"fan4"}, "rene": nil, "%": {"fan4"}, "_": nil, `'hara\`: {"fan5"}, "ＮＮ": nil, "Ｎ３": {"fan3"},
		} {
			kit.Equal(t, part, search(ann, "followers", part), want)
		}
		kit.Equal(t, "a prefix", searchUsers(ann, "量子"), []string{"fan0"})
		kit.Equal(t, "a name without spaces", searchUsers(ann, "力学"), []string{"fan0"})
	})
}

func TestFollowersAreSearchedOnlyUpToTwentyThousand(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		star := w.User("star")
		importLines(t, w, "follows", numberedLines(20_000, "fan%d star")...)
		star.Follow(w.SignIn("fan77"))
		kit.Equal(t, "matches all over the list", search(star, "followers", "7777"), []string{"fan17777", "fan7777"})
		kit.Equal(t, "a common prefix", len(slices.Compact(slices.Sorted(slices.Values(searchUsers(star, "FAN1"))))), 11_111)
		kit.Equal(t, "a rare prefix", len(searchUsers(star, "fan777")), 11)
		w.User("one_more").Follow(star)
		refusal := star.Fails("LIMIT_EXCEEDED", `{ viewer { user { followers(search: "7777") { nodes { id } } } } }`, nil)
		kit.Equal(t, "limit", refusal.Get("extensions.limit").Int(), 20_000)
		kit.Equal(t, "friends", search(star, "friends", "77"), []string{"fan77"})
		kit.Equal(t, "paging", star.Must(`{ viewer { user { followers { nodes { id } } } } }`, nil).Get("viewer.user.followers.nodes.#").Int(), 20)
	})
}

// listCopy is a client's copy of a user's following and followers lists, kept current with
// relationChanges.
type listCopy struct {
	of      *kit.User
	cursor  any
	entries map[string]bool
	resets  int
}

func (c *listCopy) step(size int) (more bool) {
	answer := c.of.Must(`query($since: String, $size: Int) { viewer { relationChanges(since: $since, first: $size) {
		changes { list userId user { id } } cursor hasMore reset } } }`, kit.Vars{"since": c.cursor, "size": size}).Get("viewer.relationChanges")
	if answer.Get("reset").Bool() {
		c.entries, c.resets = map[string]bool{}, c.resets+1
	}
	for _, change := range answer.Get("changes").Array() {
		if entry := change.Get("list").Str + " " + change.Get("userId").Str; change.Get("user").IsObject() {
			c.entries[entry] = true
		} else {
			delete(c.entries, entry)
		}
	}
	c.cursor = answer.Get("cursor").Str
	return answer.Get("hasMore").Bool()
}

// differences brings the copy up to date, and describes how it differs from the server's lists. It
// returns "" if they are equal.
func (c *listCopy) differences() string {
	for more := true; more; {
		more = c.step(3)
	}
	want := map[string]bool{}
	for _, list := range []string{"following", "followers"} {
		for _, user := range c.of.List(c.of.ID, list, "id", 100) {
			want[strings.ToUpper(list)+" "+user] = true
		}
	}
	if maps.Equal(c.entries, want) {
		return ""
	}
	return fmt.Sprintf("the copy has %v, and the server %v", c.entries, want)
}

func TestCopyOfTheListsEndsAsTheServers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		others := make([]*kit.User, 8)
		for n := range others {
			others[n] = w.User(fmt.Sprint("other", n))
		}
		mutations := []string{"follow", "follow", "follow", "follow", "unfollow", "removeFollower", "block", "unblock", "unblock"}
		kept := &listCopy{of: ann, entries: map[string]bool{}}
		for seed := range uint64(8) {
			fresh := &listCopy{of: ann, entries: map[string]bool{}}
			atOnce(5, func(n int) {
				dice := rand.New(rand.NewPCG(seed, uint64(n)))
				for range 15 {
					pair := []*kit.User{ann, others[dice.IntN(len(others))]}
					switch from := dice.IntN(2); n {
					case 0:
						fresh.step(dice.IntN(3))
						kept.step(2)
					default: // A block makes some of these fail.
						pair[from].Do(`mutation($id: ID!) { `+mutations[dice.IntN(len(mutations))]+`(userId: $id) { id } }`, kit.Vars{"id": pair[1-from].ID})
					}
				}
			})
			w.Settle()
			kit.Equal(t, fmt.Sprint("seed ", seed), fresh.differences()+kept.differences(), "")
		}
		kit.Equal(t, "resets", kept.resets, 0)
	})
}

func TestOldCursorAndImportResetTheCopy(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		c := &listCopy{of: ann, entries: map[string]bool{}}
		ann.Befriend(bob)
		kit.Equal(t, "at first", c.differences(), "")
		ann.Relate("unfollow", bob)
		for range 20 {
			cat.Follow(ann)
			cat.Relate("unfollow", ann)
		}
		kit.Equal(t, "after the log has turned over", c.differences(), "")
		importLines(t, w, "follows", "ann cat")
		kit.Equal(t, "after an import", c.differences(), "")
		bob.Leave()
		w.Settle()
		kit.Equal(t, "after a follower has left", c.differences(), "")
		kit.Equal(t, "resets", c.resets, 2)
		kit.Equal(t, "rows kept", kit.Must(w.App().Shards.For(slotOf(ann)).RelationChange.Query().Where(relationchange.OwnerID(id.User.Parse(ann.ID))).Count(t.Context())) <= 34, true)
		cat.Fails("BAD_USER_INPUT", `query($since: String) { viewer { relationChanges(since: $since) { cursor } } }`, kit.Vars{"since": c.cursor})
	}, kit.Window(1))
}

func TestPresenceOverDevicesServersAndTheirDeath(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, fan := w.User("ann").On(0), w.User("bob"), w.User("fan")
		ann.Befriend(bob)
		fan.Follow(bob, ann)
		isOnline := func(asker *kit.User) string {
			return asker.Must(`{ user(handle: "bob") { isOnline } }`, nil).Get("user.isOnline").Raw
		}
		w.AwaitRoster()
		events := ann.Subscribe(`subscription { presenceChanged { handle isOnline } }`, nil)
		expect := func(online bool) {
			t.Helper()
			kit.Equal(t, "event", events.Next().Raw, fmt.Sprintf(`{"handle":"bob","isOnline":%t}`, online))
		}
		fan.Subscribe(anyNotification, nil)
		phone := bob.On(0).Subscribe(anyNotification, nil)
		expect(true)
		bob.On(1).SubscribeBy(kit.EventStream, anyNotification, nil)
		phone.Close()
		kit.Equal(t, "to a friend and a fan", []string{isOnline(ann), isOnline(fan)}, []string{"true", "null"})

		// To the other servers, a server that is cut off from the cache looks dead.
		mend := w.Servers[1].CutOff()
		kit.Equal(t, "without the cache", isOnline(ann.On(1)), "null")
		for range 3 {
			w.Advance(presence.Term / 2)
			w.Eventually("the first server renews its word", func() bool {
				servers, _ := w.App().Cache.Attending(t.Context(), []id.ID{0}, w.Now().Add(presence.Term*2/3))
				return len(servers) > 0 && len(servers[0]) == 1
			})
		}
		expect(false)
		mend()
		expect(true)
	})
}

func TestSilentSocketsCloseAndTheirUserGoesOffline(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Befriend(bob)
		w.AwaitRoster()
		events := ann.Subscribe(`subscription { presenceChanged { isOnline } }`, nil)
		for range 20 {
			silent, err := bob.On(0).Dial(kit.Socket)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = silent.Close() }()
		}
		kit.Equal(t, "events", []string{events.Next().Raw, events.Next().Raw}, []string{`{"isOnline":true}`, `{"isOnline":false}`})
	}, func(_ *app.Options, o *app.ServeOptions) {
		o.Timeouts.Ping, o.Timeouts.Silence = 200*time.Millisecond, 3*time.Second
	})
}

func TestOneOperationHoldsTwentySearches(t *testing.T) {
	kit.Run(t, func(_ *testing.T, w *kit.World) {
		ann := w.User("ann")
		searches := func(count int) string {
			return `{ viewer { user { ` + strings.Join(numberedLines(count, `s%d: followers(search: "%[1]d") { nodes { id } }`), " ") + ` } } }`
		}
		ann.Must(searches(20), nil)
		ann.Fails("LIMIT_EXCEEDED", searches(21), nil)
	})
}
