// Package feature says what a feature tells the rest of Kith about itself. The features are the
// packages below it.
package feature

import (
	"context"
	"net/http"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/audit"
)

// Definition is how a feature registers itself. Erasure, `kith check`, the chores and the HTTP
// server go through the definitions, and name no feature themselves.
//
// Each table belongs to one feature, and is named either by an erasure step or in Retained.
type Definition struct {
	Erasure []ErasureStep
	// Retained maps each table that no erasure step has to empty to the reason why.
	Retained map[string]string
	// Invariants are checked by `kith check`, in order.
	Invariants []audit.Invariant
	Chores     []Chore
	// Routes are served beside GraphQL, by their patterns for http.ServeMux.
	Routes map[string]http.Handler
	Loops  []Loop
}

// ErasureStep deletes what a feature keeps about a deleted user.
type ErasureStep struct {
	// Name is stored in events, and so must not change.
	Name string
	// Tables are those that the step removes the user from.
	Tables []string
	// Before, if set, names the step of an earlier feature that this one has to precede.
	Before string
	// Run does a bounded part of the work, and may be repeated. It returns zero when all is done.
	// Otherwise it is called again, with what it returned as place.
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

// The choices.
const (
	AllServers Servers = iota
	// WithClients is all but those with --role worker.
	WithClients
	// WithWorkers is all but those with --role api.
	WithWorkers
)

// Running returns the loop of a function that needs no preparation.
func Running(on Servers, run func(context.Context)) Loop {
	return Loop{on, func(ctx context.Context) func() { return func() { run(ctx) } }}
}
