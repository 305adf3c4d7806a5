package kit

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/kith/kith/ent/migrations"
	"github.com/kith/kith/test/stores"
)

// keyspaces is how many worlds can use Vitess at the same time.
const keyspaces = 4

// Vitess and a group of Redis servers take seconds to start, so later worlds reuse them.
var (
	vitessOnce      sync.Once
	sharedVitess    *stores.Vitess
	errSharedVitess error
	freeKeyspaces   = make(chan string, keyspaces)

	freeCaches = make(chan stores.Cache, 64)
)

func startVitess(mysql *stores.MySQL) (*stores.Vitess, error) {
	var names []string
	for n := range keyspaces {
		names = append(names, fmt.Sprint("k", n))
		freeKeyspaces <- names[n]
	}
	vschema, err := migrations.VSchema()
	if err != nil {
		return nil, err
	}
	return stores.StartVitess(mysql, vschema, names...)
}

func (w *World) borrowKeyspace(mysql *stores.MySQL) []string {
	vitessOnce.Do(func() { sharedVitess, errSharedVitess = startVitess(mysql) })
	w.must(errSharedVitess)
	select {
	case name := <-freeKeyspaces:
		dsn := sharedVitess.DSN(name)
		w.t.Cleanup(func() {
			err := deleteAllRows(dsn)
			freeKeyspaces <- name
			w.must(err)
		})
		return []string{dsn}
	case <-time.After(10 * waitTimeout):
		w.t.Fatalf("all %d keyspaces stay in use; run fewer tests in parallel", keyspaces)
		return nil
	}
}

func (w *World) borrowCache() (cache stores.Cache) {
	select {
	case cache = <-freeCaches:
	default:
		var err error
		cache, err = stores.StartCache(stores.ChosenSetup())
		w.must(err)
	}
	w.t.Cleanup(func() {
		if _, grouped := cache.(*stores.Group); grouped && cache.Flush() == nil && len(freeCaches) < cap(freeCaches)/2 {
			freeCaches <- cache
		} else {
			w.must(cache.Close())
		}
	})
	return cache
}

func closeSetup() (err error) {
	for len(freeCaches) > 0 {
		err = errors.Join(err, (<-freeCaches).Close())
	}
	if sharedOpenSearch != nil {
		err = errors.Join(err, sharedOpenSearch.Close())
	}
	if sharedVitess != nil {
		err = errors.Join(err, sharedVitess.Close())
	}
	return err
}

// OnVitess reports whether the world runs on Vitess. There Vitess, not Kith, decides which shard
// holds a row.
func (w *World) OnVitess() bool {
	return w.Backend == Servers && stores.ChosenSetup() == stores.OnVitess
}
