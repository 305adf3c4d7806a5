//go:build cluster

package faults

import (
	"slices"
	"testing"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

// The replicas miss some revocations, and then one of them takes over. So its versions vouch
// for rows that the servers still hold, and that are no longer true.
func TestClusterRedisPrimaryKilledUnderLoad(t *testing.T) {
	for _, setup := range []stores.Setup{stores.Sentinel, stores.Cluster} {
		t.Run(string(setup), func(t *testing.T) {
			started, err := stores.StartCache(setup)
			must(t, err)
			t.Cleanup(func() { must(t, started.Close()) })
			group := started.(*stores.Group)
			d := onShards(t, mysqlServer(t), mysqlServer(t))
			d.flags[1], d.proxiedFlags[1] = group.URL(), group.URL()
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
			// A cluster elects nobody without a majority of its primaries.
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
