// Package feature defines how a feature registers itself with the rest of Kith. Each package below
// this one is a feature.
package feature

import (
	"context"
	"net/http"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/audit"
)

// Definition is how a feature registers itself. Erasure, `kith check`, the chores and the HTTP
// server loop over the definitions, so none of them has to name a feature.
//
// Each table belongs to one feature, and is named either by an erasure step or in Retained.
type Definition struct {
	Erasure []ErasureStep
	// Retained lists the tables that need no erasure step, each with the reason.
	Retained map[string]string
	// Invariants are checked by `kith check`, in order.
	Invariants []audit.Invariant
	Chores     []Chore
	// Routes are HTTP endpoints served beside GraphQL. The keys are http.ServeMux patterns.
	Routes map[string]http.Handler
	Loops  []Loop
}

// ErasureStep deletes what a feature keeps about a deleted user.
type ErasureStep struct {
	// Name is stored in events, and so must not change.
	Name string
	// Tables are the tables from which the step removes the user's data.
	Tables []string
	// Before, if set, names a step that must run after this one. That step must belong to a feature
	// that is registered earlier.
	Before string
	// Run does a bounded part of the work, and must be safe to repeat. It returns zero when all is
	// done. Otherwise it is called again, and place is then the value that it returned.
	Run func(ctx context.Context, user, place id.ID) (next id.ID, err error)
}

// Chore is periodic work. About every five minutes, one process of the deployment runs it.
type Chore struct {
	// Name is unique among all chores.
	Name string
	Run  func(context.Context) error
}

// Loop is work that goes on for as long as a server runs.
type Loop struct {
	On Servers
	// Start returns the function that runs until the context ends. The server answers no request
	// before Start has returned.
	Start func(context.Context) (run func())
}

// Servers says on which servers a loop runs.
type Servers int

// The sets of servers that can run a loop.
const (
	AllServers Servers = iota
	// WithClients is every server except those with --role worker.
	WithClients
	// WithWorkers is every server except those with --role api.
	WithWorkers
)

// NewLoop returns a Loop for a function that needs no setup before the server starts answering.
func NewLoop(on Servers, run func(context.Context)) Loop {
	return Loop{on, func(ctx context.Context) func() { return func() { run(ctx) } }}
}

// Flushing returns a Loop for what a server gathers in memory. It calls flush at every interval, and once more when
// the server stops. flush must keep what it cannot store; an error means that a shard is down, which is logged elsewhere.
func Flushing(interval time.Duration, flush func(context.Context) error) Loop {
	return NewLoop(AllServers, func(ctx context.Context) {
		for tick := time.Tick(interval); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-tick:
			}
			bounded, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
			_ = flush(bounded)
			cancel()
		}
	})
}

// flushTimeout keeps a shard that does not answer from holding up a server that is stopping.
const flushTimeout = 3 * time.Second
