//go:build cluster

package faults

import (
	"slices"
	"testing"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

func onGroup(t *testing.T, setup stores.Setup) (*deployment, *stores.Group) {
	group, err := stores.StartCache(setup)
	must(t, err)
	t.Cleanup(func() { must(t, group.Close()) })
	d := onShards(t, mysqlServer(t), mysqlServer(t))
	d.flags[1], d.proxiedFlags[1] = group.URL(), group.URL()
	return d, group.(*stores.Group)
}

// When the channel moves, the old node ends the subscription but keeps the connection open. So no
// error tells a server that it has stopped receiving changes.
func TestClusterRedisMovesTheChannelOfChanges(t *testing.T) {
	d, group := onGroup(t, stores.Cluster)
	ann, _ := d.start(0).register("ann")
	post := d.start(1).post(ann, "hello")
	notifications := d.server(0).subscribe(ann, notificationAdded)
	isHeard := func(fan string) {
		token, _ := d.server(1).register(fan)
		d.server(1).must(token, `mutation($id: ID!) { likePost(id: $id) { id } }`, kit.Vars{"id": post})
		notifications.await(fan)
	}
	isHeard("before")
	primaries := group.Primaries()
	bothListenAt := func() (channel string, node int) {
		eventually(t, "both servers listen", func() bool {
			for n, primary := range primaries {
				subscribers, err := primary.Subscribers()
				must(t, err)
				for name, count := range subscribers {
					if count == 2 {
						channel, node = name, n
					}
				}
			}
			return channel != ""
		})
		return channel, node
	}
	channel, from := bothListenAt()
	to := (from + 1) % len(primaries)
	must(t, stores.MoveSlot(channel, primaries[from], primaries[to]))
	isHeard("during")
	_, node := bothListenAt()
	kit.Equal(t, "the channel's node", node, to)
	isHeard("afterwards")
}

// The replicas miss some revocations, and then one of them becomes the primary. Its old versions
// match rows that the servers still hold in memory, although those rows are stale.
func TestClusterRedisPrimaryKilledUnderLoad(t *testing.T) {
	for _, setup := range []stores.Setup{stores.Sentinel, stores.Cluster} {
		t.Run(string(setup), func(t *testing.T) {
			d, group := onGroup(t, setup)
			l := startLoad(d)
			notifications := d.server(0).subscribe(l.tokens["host"], notificationAdded)
			l.round(func() {})

			var dormant []*secret
			for name := range revocations {
				dormant = append(dormant, l.shareUnwatched(name, guests-1))
			}
			d.settle()
			for _, s := range dormant {
				kit.Equal(t, s.text+" is cached", s.look(0) && s.look(1), true)
			}
			victims := group.Primaries()
			// Only one primary is killed, because a cluster needs a majority of its primaries to
			// elect a new one.
			victim := victims[0]
			must(t, victim.CutReplicasOff())
			for _, s := range dormant {
				s.revokeUnseen(0)
			}

			l.round(func() { must(t, victim.Kill()) })
			awaitLog(d.server(0), cacheLost, cacheBack)
			l.round(func() {
				eventually(t, "a replica takes over", func() bool { return len(group.Primaries()) == len(victims) })
			})
			kit.Equal(t, "the victim is a primary", slices.Contains(group.Primaries(), victim), false)
			l.awaitRecovery()
			for _, s := range dormant {
				l.watch(s)
			}
			l.round(func() {})
			l.awaitNotifications(notifications)
			kit.Equal(t, "failures", l.failed(), nil)
			l.audit()
		})
	}
}
