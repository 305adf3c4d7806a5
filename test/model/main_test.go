// Package model holds the servers to a model of docs/privacy.md and schema.graphqls.
// The model is a second, naive server: plain maps, with no cache, shard or queue,
// and no code in common with the real one. Random operations go to both, and every
// field of every answer and event has to agree. So no road shows what the rules
// hide, and none leaves out what they show.
//
//	network, accounts, relations, posts, comments   the rules
//	objects, paging, roots, events                  the rules in the schema's shape
//	documents, operations, reads, watch, run        what is sent, and when
//	compare                                         what agreeing means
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
	"testing"

	"pgregory.net/rapid"

	"github.com/kith/kith/test/kit"
)

const (
	// soakEnv asks for at least so many operations on each backend, from a random seed.
	soakEnv = "KITH_SOAK_OPERATIONS"

	defaultSeed = 1
	defaultRuns = 6
	meanSteps   = 50
)

func TestMain(m *testing.M) {
	if err := configureRapid(); err != nil {
		log.Fatal(err)
	}
	kit.Main(m)
}

// configureRapid sets defaults, which flags such as -rapid.seed override.
func configureRapid() error {
	seed, runs := uint64(defaultSeed), defaultRuns
	if text := os.Getenv(soakEnv); text != "" {
		operations, err := strconv.Atoi(text)
		if err != nil || operations < 1 {
			return fmt.Errorf("%s must be a positive number", soakEnv)
		}
		// The seed is no secret. With its opening and sentinels, a run sends well over meanSteps operations.
		seed, runs = rand.Uint64(), 1+operations/(2*meanSteps) //nolint:gosec
	}
	return errors.Join(
		flag.Set("rapid.seed", fmt.Sprint(seed)),
		flag.Set("rapid.checks", fmt.Sprint(runs)),
		flag.Set("rapid.steps", fmt.Sprint(meanSteps)),
		flag.Set("rapid.nofailfile", "true"),
	)
}

func TestServersAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	for _, backend := range kit.Backends(t) {
		t.Run(string(backend), func(t *testing.T) {
			t.Parallel()
			explore(t, backend)
		})
	}
}

// explore plays random runs, each among new users, in one world.
func explore(t *testing.T, backend kit.Backend) *trial {
	seed, err := strconv.ParseUint(flag.Lookup("rapid.seed").Value.String(), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	window, threshold := 2+int(seed%3), 2+int(seed%2)
	t.Logf("-rapid.seed=%d, window %d, threshold %d", seed, window, threshold)
	trial := newTrial(t, kit.NewWorld(t, backend, kit.Window(window), kit.Threshold(threshold)))
	rapid.Check(t, trial.play)
	trial.world.CheckIsClean()
	t.Logf("%d runs: %d operations (%d refused), %d reads, %d events, %d hidden targets compared with absent ones",
		trial.runs, trial.operations, trial.refused, trial.reads, trial.events, trial.disguises)
	return trial
}
