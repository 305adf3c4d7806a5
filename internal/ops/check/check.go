// Package check holds everything that is derived against the truth, and mends it on
// request. The features say what must hold; this package runs their invariants in
// order and reports. It may run beside busy servers, whose writes it never mistakes
// for differences, and it never deletes or changes what is not derived.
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
	// Inboxes, if set, compares cached inboxes with the database. It calls report for
	// each that differs, and with repair has mended that one.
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
	found, mended int
	// wrote is set while the cache may be behind what this run has changed.
	wrote bool
}

// Run drains the outbox, checks every invariant, and returns how many differences
// remain. It does not run during an import, whose copies trail its pairs.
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
	err = errors.Join(r.checkAll(ctx), r.retire(ctx))
	if err == nil {
		r.printVerdict()
	}
	return r.found - r.mended, err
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
	// An inbox from before the run's own writes would differ for no fault of its own.
	if err := r.retire(ctx); err != nil {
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
	r.found, r.mended = r.found+a.Differences, r.mended+a.Mended
	r.wrote = r.wrote || r.Repair && a.Differences > 0
	return a, err
}

func (r *run) checkInboxes(ctx context.Context, a *audit.Audit) error {
	return r.Inboxes(ctx, a.Repair, func(difference string) {
		a.Differs("%s", difference)
		if a.Repair {
			a.Mended++
		}
	})
}

// retire is how this run's writes reach servers, which may not share its cache's store.
func (r *run) retire(ctx context.Context) error {
	if !r.wrote {
		return nil
	}
	r.wrote = false
	return r.Cache.Retire(context.WithoutCancel(ctx))
}
