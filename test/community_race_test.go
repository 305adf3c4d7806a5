package test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kith/kith/test/kit"
)

// roundsAfterRevocation is how often each racer goes on once the access has been taken away.
const roundsAfterRevocation = 5

// Server 0 takes the access away and cannot reach the cache. Server 1 has everything cached, and goes on trusting it.
func TestAccessToACommunityEndsEverywhereWhileReadsPostsAndJoinsRace(t *testing.T) {
	for name, revocation := range map[string]struct {
		access        string
		victimIsIn    bool
		revoke        func(owner, victim *kit.User, club string)
		victimMayJoin bool
	}{
		"leave": {"CLOSED", true, func(_, victim *kit.User, club string) { victim.With("leaveCommunity", club, "") }, true},
		"ban": {"OPEN", true, func(owner, victim *kit.User, club string) {
			owner.Manage("removeFromCommunity", club, victim, "ban: true")
		}, true},
		"narrower access": {"OPEN", false, func(owner, _ *kit.User, club string) {
			owner.Must(editCommunity, kit.Vars{"input": kit.Vars{"id": club, "access": "SECRET"}})
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				owner, victim := w.User("owner"), w.User("victim")
				club := owner.Found(revocation.access)
				if revocation.victimIsIn {
					owner.Manage("inviteToCommunity", club, victim, "")
					victim.Join(club)
				}
				post := owner.PostIn(club, "secret")
				var joiners []*kit.User
				for n := range 3 {
					joiners = append(joiners, w.User(fmt.Sprint("joiner", n)))
				}
				sees := func(server int) bool {
					return strings.Contains(victim.On(server).Must(`query($id: ID!, $post: ID!) { post(id: $post) { text }
						community(id: $id) { posts(first: 100) { nodes { text } } } feed(scope: EVERYTHING, first: 100) { nodes { text } } }`,
						kit.Vars{"id": club, "post": post}).Raw, "secret")
				}
				w.Settle()
				kit.Equal(t, "seen on both servers", sees(0) && sees(1), true)
				reconnect := w.Servers[0].CutOff()

				// Each act returns whether it got access. None may that starts after the revocation has answered.
				acts := map[string]func(server int) bool{"read": sees}
				acts["post"] = func(server int) bool {
					return victim.On(server).Do(kit.PostInCommunity, kit.Vars{"in": club, "text": "racing"}).Code() == ""
				}
				if revocation.victimMayJoin {
					acts["join"] = func(server int) bool {
						return victim.On(server).Do(joinCommunity, kit.Vars{"id": club}).Get("data.joinCommunity.viewerRole").Str != ""
					}
				}
				acts["others join"] = func(server int) bool {
					joiners[server].On(1).Do(`mutation($id: ID!) { leaveCommunity(id: $id) }`, kit.Vars{"id": club})
					joined := joiners[server].On(1).Do(joinCommunity, kit.Vars{"id": club}).Code() == ""
					return joined && !revocation.victimMayJoin
				}
				var revoked atomic.Bool
				var racers []func()
				var underWay sync.WaitGroup
				for what, act := range acts {
					for server := range w.Servers {
						if server == 0 && what != "read" {
							continue // Each write of a server without the cache waits a second.
						}
						underWay.Add(1)
						racers = append(racers, meanwhile(func() {
							for round, after := 0, 0; after < roundsAfterRevocation && round < 100_000; round++ {
								isAfter := revoked.Load()
								if what == "post" && round > 50 && !isAfter { // The secret must stay on the first page.
									w.Eventually("the revocation answers", revoked.Load)
								}
								if act(server) && isAfter {
									t.Errorf("%s on server %d succeeded after the revocation had answered", what, server)
								}
								if isAfter {
									after++
								} else if round == 0 {
									underWay.Done()
								}
							}
						}))
					}
				}
				underWay.Wait()
				revocation.revoke(owner.On(0), victim.On(0), club)
				revoked.Store(true)
				for _, wait := range racers {
					wait()
				}
				members := owner.On(1).List(club, "members", "handle", 2)
				kit.Equal(t, "the victim is a member", slices.Contains(members, "victim"), false)
				kit.Equal(t, "the count", int(readCommunity(owner.On(1), club, "{ memberCount }").Get("memberCount").Int()), len(members))
				reconnect()
				w.CheckIsClean()
			})
		})
	}
}

// The writer has passed every check outside its transaction when the other change commits.
func TestWriteThatCrossesARevocationIsJudgedByIt(t *testing.T) {
	type cast struct {
		owner, moderator, outsider *kit.User
		club                       string
	}
	ban := func(c cast) { c.owner.Manage("removeFromCommunity", c.club, c.moderator, "ban: true") }
	for name, race := range map[string]struct {
		write func(c cast)
		other func(c cast)
		// members is who is left, and there must be no post.
		members []string
	}{
		"a post and a ban": {func(c cast) {
			c.moderator.Fails("FORBIDDEN", kit.PostInCommunity, kit.Vars{"in": c.club, "text": "late"})
		}, ban, []string{"owner"}},
		"an invitation and a ban": {func(c cast) {
			c.moderator.Fails("FORBIDDEN", kit.Managing("inviteToCommunity", c.club, c.outsider, ""), nil)
		}, ban, []string{"owner"}},
		"a join and a ban": {func(c cast) { c.outsider.Fails("FORBIDDEN", joinCommunity, kit.Vars{"id": c.club}) }, func(c cast) {
			c.owner.Manage("removeFromCommunity", c.club, c.outsider, "ban: true")
		}, []string{"moderator", "owner"}},
		"a join and a narrower access": {func(c cast) { c.outsider.Join(c.club) }, func(c cast) {
			c.owner.Must(editCommunity, kit.Vars{"input": kit.Vars{"id": c.club, "access": "CLOSED"}})
		}, []string{"moderator", "owner"}},
	} {
		t.Run(name, func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				c := cast{owner: w.User("owner").On(1), moderator: w.User("moderator").On(0), outsider: w.User("outsider").On(0)}
				c.club = c.owner.Found("OPEN", c.moderator)
				c.owner.Manage("setCommunityRole", c.club, c.moderator, "role: MODERATOR")
				w.Settle()
				held := w.Servers[0].Hold(`^BEGIN`)
				writing := meanwhile(func() { race.write(c) })
				held.Reached()
				race.other(c)
				held.Release()
				writing()
				kit.Equal(t, "members", c.owner.List(c.club, "members", "handle", 20), race.members)
				kit.Equal(t, "posts", c.owner.List(c.club, "posts", "text", 20), nil)
				w.CheckIsClean()
			})
		})
	}
}

func TestRefusalAmongRacingJoinsFailsAlone(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		owner := w.User("owner")
		club := owner.Found("OPEN")
		joiners := make([]*kit.User, 12)
		for n := range joiners {
			joiners[n] = w.User(fmt.Sprint("joiner", n)).On(0)
		}
		owner.Manage("removeFromCommunity", club, joiners[5], "ban: true")
		w.Settle()
		codes := make([]string, len(joiners))
		atOnce(len(joiners), func(n int) { codes[n] = joiners[n].Do(joinCommunity, kit.Vars{"id": club}).Code() })
		kit.Equal(t, "refusals", strings.Join(codes, ","), ",,,,,FORBIDDEN,,,,,,")
		kit.Equal(t, "the count", readCommunity(owner, club, "{ memberCount }").Raw, `{"memberCount":12}`)
		w.CheckIsClean()
	})
}

func TestOwnersWhoAllLeaveAtOnceLeaveOneOwner(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users := make([]*kit.User, 8)
		for n := range users {
			users[n] = w.User(fmt.Sprint("user", n))
		}
		club := users[0].Found("CLOSED", users[1:]...)
		atOnce(len(users)-1, func(n int) { users[n].With("leaveCommunity", club, "") })
		kit.Equal(t, "the community", readCommunity(users[7], club, "{ memberCount viewerRole }").Raw, `{"memberCount":1,"viewerRole":"OWNER"}`)
		w.CheckIsClean()
	})
}

func TestSubscriberGetsThePostsOfACommunityThatItHasNotHeardOfYet(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann").On(0), w.User("bob")
		club := ann.Found("OPEN")
		ann.PostIn(club, "before")
		posts := bob.On(1).Subscribe(`subscription { feedPostAdded(scope: EVERYTHING) { node { text } } }`, nil)
		next := func() string { return posts.Next().Get("@dig:text|0").Str }
		bob.On(0).Post("sentinel")
		kit.Equal(t, "the first event", next(), "sentinel")

		slow := w.Servers[1].Hold(`FROM memberships`)
		bob.On(0).Join(club)
		slow.Reached()
		ann.PostIn(club, "just after")
		slow.Release()
		kit.Equal(t, "after joining", next(), "just after")
		ann.PostIn(club, "later")
		kit.Equal(t, "later", next(), "later")

		bob.On(0).With("leaveCommunity", club, "")
		ann.PostIn(club, "after leaving")
		bob.On(0).Post("sentinel")
		kit.Equal(t, "after leaving", next(), "sentinel")
	})
}
