// Package model compares the servers with a model of docs/privacy.md and schema.graphqls. The model
// is a second, naive server: plain maps, with no cache, shard or queue, and no code in common with
// the real one. Random operations go to both, and every field of every response and event has to
// agree. So no field shows what the rules hide, and none leaves out what they show.
//
//	network, accounts, posts, chat, keys, ...       the rules
//	objects, paging, roots, events                  the rules in the schema's shape
//	documents, operations, reads, watch, run        what is sent, and when
//	compare                                         what agreeing means
//	history, eventlog                               what the event log must hold, and its reader
//
// Operations run one at a time; races and faults have tests of their own.
package model

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const (
	// soakEnv makes the seed random, and keeps every trial going until they have sent that many operations
	// together. Equal shares would leave the slowest backend to run alone for hours.
	soakEnv = "KITH_SOAK_OPERATIONS"

	defaultSeed         = 1
	defaultOperations   = 2000 // On each backend.
	communityOperations = 1000
	meanSteps           = 80
)

// soak is the value of soakEnv, or zero.
var soak int

// sentInAll counts the operations of all trials.
var sentInAll atomic.Int64

func TestMain(m *testing.M) {
	if err := configure(); err != nil {
		log.Fatal(err)
	}
	kit.Main(m)
}

// configure sets rapid's defaults, which flags such as -rapid.seed override.
func configure() (err error) {
	seed := uint64(defaultSeed)
	if text := os.Getenv(soakEnv); text != "" {
		soak, err = strconv.Atoi(text)
		if err != nil || soak < 1 {
			return fmt.Errorf("%s must be a positive number", soakEnv)
		}
		seed = rand.Uint64()
	}
	return errors.Join(
		flag.Set("rapid.seed", fmt.Sprint(seed)),
		// This is more runs than the goal can need. Once the goal is reached, the remaining runs do
		// nothing.
		flag.Set("rapid.checks", fmt.Sprint(max(soak, defaultOperations))),
		flag.Set("rapid.steps", fmt.Sprint(meanSteps)),
		flag.Set("rapid.nofailfile", "true"),
	)
}

func TestServersAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	exploreEachBackend(t, false, defaultOperations)
}

// Communities have runs of their own, so that they do not make the rare cases of the other rules rarer.
func TestCommunitiesAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	exploreEachBackend(t, true, communityOperations)
}

func exploreEachBackend(t *testing.T, amongCommunities bool, operations int) {
	goal := kit.Fewer(operations)
	for _, backend := range kit.Backends(t) {
		t.Run(string(backend), func(t *testing.T) {
			t.Parallel()
			// A shortened run need not reach every field.
			covers := backend == kit.Embedded && goal >= operations
			trial := explore(t, backend, amongCommunities, goal, covers)
			if covers && !t.Failed() {
				t.Run("no field is forgotten", func(t *testing.T) { checkCoverage(t, trial) })
			}
		})
	}
}

// explore plays random runs in one world, each among new users, until it has sent
// goal operations and the soak, if any, is over. If covers is set, it sends up to four times as many
// while a field is untested, because whether a rare operation succeeds depends on the seed.
func explore(t *testing.T, backend kit.Backend, amongCommunities bool, goal int, covers bool) *trial {
	t.Logf("-rapid.seed=%s", flag.Lookup("rapid.seed").Value)
	// With these settings feeds soon outgrow their inboxes, and about half of the authors are
	// pulled.
	window := map[kit.Backend]int{kit.Embedded: 2, kit.Servers: 3}[backend]
	pushServices, usePushServices := kit.PushServices(t)
	trial := newTrial(t, kit.NewWorld(t, backend, kit.Window(window), kit.Threshold(3), kit.PublicURL, kit.EventLog(365*24*time.Hour),
		kit.BlockedWords(t, blockedWord), usePushServices, kit.PostSearch,
		func(o *app.Options, _ *app.ServeOptions) { o.AnonymousRead = true }), amongCommunities)
	trial.pushServices = pushServices
	defer func() {
		t.Logf("%d runs: %d operations (%d refused), %d reads, %d events, %d logged events, %d pushes, %d hidden ids compared with absent ones",
			trial.runs, trial.operations, trial.refused, trial.reads, trial.events, trial.logged, trial.pushes, trial.hiddenIDChecks)
	}()
	isShort := func() bool { return trial.operations < goal || sentInAll.Load() < int64(soak) }
	rapid.Check(t, func(rt *rapid.T) {
		before := trial.operations
		if isShort() || trial.failed {
			trial.play(rt)
		} else if untested := trial.untestedFields(); covers && trial.operations < 4*goal && len(untested) > 0 {
			t.Logf("going on after %d operations for %v", trial.operations, untested)
			trial.play(rt)
		}
		sentInAll.Add(int64(trial.operations - before))
	})
	if isShort() {
		t.Error("stopped short of the goal: raise -timeout")
	}
	if covers && !t.Failed() && trial.pushes == 0 {
		t.Error("no push was checked")
	}
	trial.world.CheckIsClean()
	return trial
}
