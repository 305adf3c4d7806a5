package app

import (
	"context"
	"errors"
	"time"

	"github.com/kith/kith/internal/store/idempotency"
)

const (
	upkeepInterval = 5 * time.Minute
	// auditSample is how many users of each shard one round looks at.
	auditSample = 1000
)

func (a *App) keepUp(ctx context.Context) {
	tick := time.Tick(upkeepInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		round, cancel := context.WithTimeout(ctx, upkeepInterval)
		if _, err := a.Upkeep(round); err != nil && ctx.Err() == nil {
			a.options.Log.Warn("upkeep failed and will be tried again", "cause", err)
		}
		cancel()
	}
}

// Upkeep is one round of a server's chores. It returns how many inboxes it had to repair, which
// should stay zero.
func (a *App) Upkeep(ctx context.Context) (repaired int, err error) {
	_, owedErr := a.Packets.Finish(ctx)
	trimErr := errors.Join(idempotency.Trim(ctx, a.Shards), a.Accounts.Trim(ctx), a.erasures.SweepAgain(ctx), a.Posts.EmptyTrash(ctx), a.Files.Sweep(ctx))
	repaired, auditErr := a.auditInboxes(ctx)
	// Proving the money takes longer as more of it moves, so it comes last and starves nothing.
	return repaired, errors.Join(owedErr, trimErr, auditErr, a.reconcile(ctx))
}

// auditInboxes holds a sample of inboxes against the shards, and discards those that lack a post.
func (a *App) auditInboxes(ctx context.Context) (repaired int, err error) {
	sample, err := a.Feeds.Sample(ctx, auditSample)
	if err != nil {
		return 0, err
	}
	holed, err := a.Feeds.Audit(ctx, sample)
	if a.repairs.Add(int64(len(holed))); len(holed) > 0 {
		a.options.Log.Error("repaired inboxes that lacked a post", "repairs", len(holed), "sampled", len(sample))
	}
	return len(holed), errors.Join(err, a.Feeds.Discard(ctx, holed))
}

func (a *App) reconcile(ctx context.Context) error {
	differences, err := a.Packets.Reconcile(ctx)
	if len(differences) > 0 {
		a.options.Log.Error("money does not add up; run `kith check`", "differences", differences)
	}
	return err
}
