// Package check compares all derived data with the rows that it is derived from, and repairs it on request.
// The features define the invariants; this package runs them in order and reports. It may run beside busy
// servers, and never reports their writes in progress as differences. It never deletes or changes data that
// is not derived.
package check

import (
	"context"
	"errors"
	"io"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Deps is the deployment to check.
type Deps struct {
	Shards *shard.Set
	Cache  *cache.Cache
	// Outbox must have every feature's handlers.
	Outbox   *outbox.Outbox
	Features []feature.Definition
	// Inboxes, if set, compares cached inboxes with the database. It calls report for each that differs. If
	// repair is set, it has repaired that inbox before the call.
	Inboxes func(ctx context.Context, repair bool, report func(string)) error
}

// Options say how to check.
type Options struct {
	Repair bool
	// Out gets a line for each invariant, and its first differences. It may be nil.
	Out io.Writer
}

type run struct {
	Deps
	Options
	found, repaired int
	// wrote is set when this run has changed rows and has not invalidated the cache since.
	wrote bool
}

// Run drains the outbox, checks every invariant, and returns how many differences remain. It refuses to run
// during an import, which writes relations before their derived copies.
func Run(ctx context.Context, deps Deps, options Options) (differences int, err error) {
	unlock, err := deps.Shards.Lock(ctx, importer.Lock)
	if errors.Is(err, shard.ErrLocked) {
		return 0, errors.New("an import or another check is running on these databases; check when it has ended")
	} else if err != nil {
		return 0, err
	}
	defer unlock()
	r := &run{Deps: deps, Options: options}
	if r.Out == nil {
		r.Out = io.Discard
	}
	err = errors.Join(r.checkAll(ctx), r.invalidateCache(ctx))
	if err == nil {
		r.printVerdict()
	}
	return r.found - r.repaired, err
}

func (r *run) checkAll(ctx context.Context) error {
	invariants := []audit.Invariant{{Name: "outbox", Check: r.checkOutbox}}
	for _, f := range r.Features {
		invariants = append(invariants, f.Invariants...)
	}
	for _, invariant := range invariants {
		a, err := r.audit(ctx, invariant)
		if err != nil {
			return err
		}
		r.printFindings(invariant.Name, a, true)
	}
	if r.Inboxes == nil {
		return nil
	}
	// Invalidate the cache first. Otherwise an inbox that was cached before this run's writes would be
	// reported as wrong.
	if err := r.invalidateCache(ctx); err != nil {
		return err
	}
	a, err := r.audit(ctx, audit.Invariant{Check: r.checkInboxes})
	if err == nil {
		r.printFindings("cached inboxes", a, false)
	}
	return err
}

func (r *run) audit(ctx context.Context, invariant audit.Invariant) (*audit.Audit, error) {
	a := &audit.Audit{Shards: r.Shards, Repair: r.Repair, Settle: r.settle}
	err := invariant.Check(ctx, a)
	r.found, r.repaired = r.found+a.Differences, r.repaired+a.Repaired
	r.wrote = r.wrote || r.Repair && a.Differences > 0
	return a, err
}

func (r *run) checkInboxes(ctx context.Context, a *audit.Audit) error {
	return r.Inboxes(ctx, a.Repair, func(difference string) {
		a.Differs("%s", difference)
		if a.Repair {
			a.Repaired++
		}
	})
}

// invalidateCache makes every server drop its cached data if this run has written anything. Ordinary
// invalidation is not enough, because the servers may not share this process's cache store.
func (r *run) invalidateCache(ctx context.Context) error {
	if !r.wrote {
		return nil
	}
	r.wrote = false
	return r.Cache.InvalidateAll(context.WithoutCancel(ctx))
}
