// Package backfill builds derived rows for the data that was stored before they existed. A job walks its source from the
// newest id down, beside busy servers, and records how far it has got, so any process can go on from there. `kith check`
// audits the part that is done with the same comparison.
package backfill

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/backfill"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/shard"
)

const (
	rowsPerStep = 500
	retryAfter  = 5 * time.Second
	logInterval = 30 * time.Second

	// duringUpgrade marks a walk that began beside servers of the first release. They keep no derived rows up to
	// date, so the job starts again when they are gone.
	duringUpgrade = ", during an upgrade"
)

// Job describes one kind of derived rows.
type Job struct {
	Shards *shard.Set
	// Name is a plural noun, such as "posts". It is stored, and must not change.
	Name string
	// Target names what is built, such as the version of the rules. The job starts again when it changes.
	Target string
	// Scan returns the ids that have derived rows, or should have.
	Scan func(context.Context, model.Range) (model.Run, error)
	// Differing returns those of the ids whose derived rows are missing or wrong. It may be misled by a concurrent write.
	Differing func(context.Context, []id.ID) ([]id.ID, error)
	// Confirm is Differing that is not misled.
	Confirm func(context.Context, []id.ID) ([]id.ID, error)
	// Fix derives the rows again.
	Fix func(context.Context, []id.ID) error
}

// Progress says how far a job has got.
type Progress struct {
	Job, Target string
	// Below is the lowest id that is done, or zero at the end.
	Below id.ID
	Rows  int
}

// Finished reports whether the walk has reached the oldest row.
func (p Progress) Finished() bool { return p.Below == 0 }

// Log writes a line about the progress.
func (p Progress) Log(log *slog.Logger) {
	if p.Finished() {
		log.Info("indexed for search", "what", p.Job, "done", p.Rows)
	} else {
		log.Info("indexing for search, newest first", "what", p.Job, "done", p.Rows, "reached", p.Below.Time().Format(time.DateOnly))
	}
}

// Stored returns the progress of the last walk, whatever its target was.
func (j Job) Stored(ctx context.Context) (Progress, error) {
	row, err := j.Shards.For(0).Backfill.Query().Where(backfill.Slot(0), backfill.ID(j.Name)).Only(ctx)
	if err != nil {
		return Progress{Job: j.Name, Below: id.Max}, ent.MaskNotFound(err)
	}
	return Progress{j.Name, row.Target, row.Below, row.Done}, nil
}

// Forget makes the next step start from the newest row.
func (j Job) Forget(ctx context.Context) error {
	_, err := j.Shards.For(0).Backfill.Delete().Where(backfill.Slot(0), backfill.ID(j.Name)).Exec(ctx)
	return err
}

// Resume returns where the walk goes on. It starts the walk again if the target has changed.
func (j Job) Resume(ctx context.Context) (Progress, error) {
	target := j.Target
	if j.Shards.HasEarlierServers() {
		target += duringUpgrade
	}
	at, err := j.Stored(ctx)
	if err != nil || at.Target == target {
		return at, err
	}
	return Progress{Job: j.Name, Target: target, Below: id.Max}, shard.Replace(ctx, j.Shards.For(0), []*ent.Backfill{{ID: j.Name, Target: target, Below: id.Max}})
}

// Step does a bounded part of an unfinished walk, and reports the progress.
func (j Job) Step(ctx context.Context, at Progress, report func(Progress)) (Progress, error) {
	differing, next, err := j.compare(ctx, at)
	if err == nil && len(differing) > 0 {
		err = j.Fix(ctx, differing)
	}
	if err != nil {
		return at, err
	}
	// This changes nothing if another process has moved the walk on, or has started it again.
	err = j.Shards.For(0).Backfill.Update().Where(backfill.Slot(0), backfill.ID(j.Name), backfill.Target(at.Target), backfill.Below(at.Below)).
		SetBelow(next.Below).SetDone(next.Rows).Exec(ctx)
	if err != nil {
		return at, err
	}
	report(next)
	return next, nil
}

func (j Job) compare(ctx context.Context, at Progress) (differing []id.ID, next Progress, err error) {
	run, err := j.Scan(ctx, model.Range{Below: at.Below, Limit: rowsPerStep})
	next = Progress{at.Job, at.Target, 0, at.Rows + len(run.Entries)}
	if err != nil || len(run.Entries) == 0 {
		return nil, next, err
	}
	if run.More {
		next.Below = run.Entries[len(run.Entries)-1].Position
	}
	differing, err = j.Differing(ctx, model.Items(run.Entries))
	return differing, next, err
}

// Finish walks to the end, and reports after each step.
func (j Job) Finish(ctx context.Context, report func(Progress)) error {
	at, err := j.Resume(ctx)
	for err == nil && !at.Finished() {
		at, err = j.Step(ctx, at, report)
	}
	return err
}

// Logging returns a report for Finish that logs a long walk now and then, and a short one not at all.
func Logging(log *slog.Logger) func(Progress) {
	var logged time.Time
	return func(at Progress) {
		if at.Finished() && at.Rows > rowsPerStep || !at.Finished() && time.Since(logged) > logInterval {
			logged = time.Now()
			at.Log(log)
		}
	}
}

// Starter returns the Start of a feature.Loop that finishes the job. A small store is done before the server answers.
func (j Job) Starter(log *slog.Logger) func(context.Context) (run func()) {
	return func(ctx context.Context) func() {
		isFinal := func(at Progress, err error) bool { return err == nil && at.Finished() && at.Target == j.Target }
		at, err := j.Resume(ctx)
		if err == nil && !at.Finished() {
			at, err = j.Step(ctx, at, Logging(log))
		}
		return func() {
			for pause := time.Duration(0); !isFinal(at, err); pause = retryAfter {
				select {
				case <-ctx.Done():
					return
				case <-time.After(pause):
				}
				if err = j.finishAlone(ctx, log); err == nil {
					at, err = j.Stored(ctx)
				}
			}
		}
	}
}

// finishAlone takes a lock only to keep servers from doing the same work.
func (j Job) finishAlone(ctx context.Context, log *slog.Logger) error {
	unlock, err := j.Shards.LockWithin(ctx, j.Name, 0)
	if err == nil {
		defer unlock()
		err = j.Finish(ctx, Logging(log))
	}
	if err != nil && !errors.Is(err, shard.ErrLocked) && ctx.Err() == nil {
		log.Warn("indexing failed and will go on", "what", j.Name, "cause", err)
	}
	return err
}

// Check is an audit.Invariant's Check for the rows that the walk has passed.
func (j Job) Check(ctx context.Context, a *audit.Audit) error {
	done, err := j.Stored(ctx)
	if err != nil {
		return err
	}
	if done.Target != j.Target {
		done.Below = id.Max
	}
	if !done.Finished() {
		a.Note = "The rest is not indexed yet, and so not checked. A server with these flags will index it, as does `kith reindex`."
	}
	for at := (Progress{Below: id.Max}); at.Below > done.Below; {
		var differing []id.ID
		if differing, at, err = j.compare(ctx, at); err != nil {
			return err
		}
		a.Rows = at.Rows
		differing = slices.DeleteFunc(differing, func(row id.ID) bool { return row < done.Below })
		if err := j.report(ctx, a, differing); err != nil {
			return err
		}
	}
	return nil
}

func (j Job) report(ctx context.Context, a *audit.Audit, suspects []id.ID) error {
	if len(suspects) == 0 {
		return nil
	}
	differing, err := j.Confirm(ctx, suspects)
	for _, row := range differing {
		a.Differs("what search holds of %s %d is missing or out of date", j.Name, row)
	}
	if err != nil || !a.Repair || len(differing) == 0 {
		return err
	}
	if err = j.Fix(ctx, differing); err == nil {
		a.Repaired += len(differing)
	}
	return err
}
