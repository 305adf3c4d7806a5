// Package erasure deletes a deleted user's rows in every slot. It sweeps through the
// features' steps in short events, so it survives crashes and starves nobody; and it sweeps
// once more a few minutes later, for what was being written as the account went.
package erasure

import (
	"context"
	"slices"

	"github.com/kith/kith/ent/erasure"
	"github.com/kith/kith/internal/account"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/shard"
)

const sweepsPerRound = 1000

// Step erases a bounded part of what a feature keeps of a user, and may be repeated. It
// returns zero when it is done, and otherwise the place that its next call is given.
type Step struct {
	// Name is stored in events, and so must not change.
	Name string
	Run  func(ctx context.Context, user, place id.ID) (next id.ID, err error)
}

const sweeping outbox.Topic[progress] = "erasure.sweeping"

type progress struct {
	User id.ID `json:"user"`
	// Step is empty at the start.
	Step  string `json:"step,omitempty"`
	Place id.ID  `json:"place,omitempty"`
}

// Service erases accounts.
type Service struct {
	shards *shard.Set
	outbox *outbox.Outbox
	steps  []Step
}

// New returns the service, which takes the steps in that order.
func New(shards *shard.Set, o *outbox.Outbox, steps ...Step) *Service {
	s := &Service{shards: shards, outbox: o, steps: steps}
	account.Left.Background(o, func(ctx context.Context, user id.ID) error { return s.sweep(ctx, progress{User: user}) })
	sweeping.Background(o, s.sweep)
	return s
}

func (s *Service) sweep(ctx context.Context, at progress) (err error) {
	for _, step := range s.steps[max(slices.IndexFunc(s.steps, func(step Step) bool { return step.Name == at.Step }), 0):] {
		if at.Place, err = step.Run(ctx, at.User, at.Place); err != nil {
			return err
		}
		if at.Step = step.Name; at.Place != 0 {
			return sweeping.Send(ctx, s.outbox, at.User.Slot(), at)
		}
	}
	return nil
}

// SweepAgain starts the last sweeps that are due.
func (s *Service) SweepAgain(ctx context.Context) error {
	due, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		return db.Erasure.Query().Where(erasure.DueAtLTE(s.shards.Now().UnixMilli())).Limit(sweepsPerRound).IDs(ctx)
	})
	for n := 0; n < len(due) && err == nil; n++ {
		err = s.outbox.Write(ctx, due[n].Slot(), func(ctx context.Context, tx *outbox.Tx) error {
			taken, err := tx.Erasure.Delete().Where(shard.Keyed(erasure.FieldID, due[n])).Exec(ctx)
			if taken == 1 {
				sweeping.Emit(tx, progress{User: due[n]})
			}
			return err
		})
	}
	return err
}
