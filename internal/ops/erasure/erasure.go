// Package erasure deletes a deleted user's rows in every slot. A sweep runs all the features' erasure steps
// as a chain of short outbox events, so it survives crashes and does not hold up other work. A second sweep
// follows a few minutes later, for rows that were being written while the account was deleted.
package erasure

import (
	"context"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/erasure"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const sweepsPerRound = 1000

const sweeping outbox.Topic[progress] = "erasure.sweeping"

// progress is the payload of one event in a sweep's chain. A slow event may run twice. Only the run that
// changes due_at in the user's erasure row from Due to a new value emits the next event, so the chain never
// forks.
type progress struct {
	User id.ID `json:"user"`
	Due  int64 `json:"due"`
	// Last is set in the second sweep, which ends by deleting the erasure row.
	Last bool `json:"last,omitempty"`
	// Step names the step to continue, and Place is what its last run returned. Both are empty at the start.
	Step  string `json:"step,omitempty"`
	Place id.ID  `json:"place,omitempty"`
}

// Service erases accounts.
type Service struct {
	shards *shard.Set
	outbox *outbox.Outbox
	steps  []feature.ErasureStep
}

// New returns the service, which runs the erasure steps of the features.
func New(shards *shard.Set, o *outbox.Outbox, features []feature.Definition) *Service {
	s := &Service{shards: shards, outbox: o, steps: orderedSteps(features)}
	account.Deleted.Background(o, "erasure", s.begin)
	sweeping.Background(o, "erasure", s.sweep)
	return s
}

func orderedSteps(features []feature.Definition) (steps []feature.ErasureStep) {
	for _, f := range features {
		for _, step := range f.Erasure {
			at := slices.IndexFunc(steps, func(earlier feature.ErasureStep) bool { return earlier.Name == step.Before })
			if at < 0 {
				at = len(steps)
			}
			steps = slices.Insert(steps, at, step)
		}
	}
	return steps
}

// Definition registers the erasures' own table and chore.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Retained: map[string]string{erasure.Table: "The last sweep deletes its own row."},
		Chores:   []feature.Chore{{Name: "sweep erased users again", Run: s.sweepAgain}},
	}
}

func (s *Service) begin(ctx context.Context, user id.ID) error {
	row, err := s.shards.For(user.Slot()).Erasure.Query().Where(shard.Keyed(erasure.FieldID, user)).Only(ctx)
	if err != nil {
		return ent.MaskNotFound(err)
	}
	return s.sweep(ctx, progress{User: user, Due: row.DueAt})
}

func (s *Service) sweep(ctx context.Context, at progress) (err error) {
	// An empty or unknown step name starts the sweep from the first step.
	first := max(slices.IndexFunc(s.steps, func(step feature.ErasureStep) bool { return step.Name == at.Step }), 0)
	for _, step := range s.steps[first:] {
		if at.Place, err = step.Run(ctx, at.User, at.Place); err != nil {
			return err
		}
		at.Step = step.Name
		if at.Place != 0 {
			return s.emitNext(ctx, at)
		}
	}
	if at.Last {
		_, err = s.shards.For(at.User.Slot()).Erasure.Delete().Where(shard.Keyed(erasure.FieldID, at.User)).Exec(ctx)
	}
	return err
}

// emitNext emits the sweep's next event, unless another run has done so. It also postpones the last sweep.
func (s *Service) emitNext(ctx context.Context, at progress) error {
	return s.outbox.Write(ctx, at.User.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		next := at
		next.Due = max(at.Due+1, tx.Began.Add(account.LastSweepAfter).UnixMilli())
		moved, err := tx.Erasure.Update().Where(shard.Keyed(erasure.FieldID, at.User), erasure.DueAt(at.Due)).SetDueAt(next.Due).Save(ctx)
		if moved == 1 {
			sweeping.Emit(tx, next)
		}
		return err
	})
}

// sweepAgain starts the last sweeps that are due.
func (s *Service) sweepAgain(ctx context.Context) error {
	due, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*ent.Erasure, error) {
		return db.Erasure.Query().Where(erasure.DueAtLTE(s.shards.Now().UnixMilli())).Limit(sweepsPerRound).All(ctx)
	})
	for n := 0; n < len(due) && err == nil; n++ {
		err = s.emitNext(ctx, progress{User: due[n].ID, Due: due[n].DueAt, Last: true})
	}
	return err
}
