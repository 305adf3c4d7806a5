package shard

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/batch"
)

// transactionsPerSync bounds how long another process waits for the write lock.
const transactionsPerSync = 64

// part is one transaction among those that share a commit.
type part struct {
	ctx  context.Context
	work func(*session) error
	err  error
}

func (p *part) expired() bool {
	p.err = classify(p.ctx.Err())
	return p.err != nil
}

// sharedCommits returns SQLite's way to run a transaction. It has one writer, and
// syncs the disk at each commit. So the transactions that arrive during one commit
// become savepoints of the next: each still fails alone, and none answers before the sync.
func (e *engine) sharedCommits() func(context.Context, func(*session) error) error {
	commits := batch.New(transactionsPerSync, func(ctx context.Context, _ struct{}, parts []*part) error {
		parts = slices.DeleteFunc(parts, (*part).expired)
		if len(parts) == 0 {
			return nil // Or each batch in the queue would wait out another process's lock.
		}
		// IMMEDIATE takes the lock at once, while waiting for another process is possible.
		return e.transact(ctx, "BEGIN IMMEDIATE", func(s *session) error {
			if len(parts) == 1 {
				return parts[0].work(s)
			}
			return runParts(s, parts)
		})
	})
	return func(ctx context.Context, work func(*session) error) error {
		own := &part{ctx: ctx, work: work}
		// The caller stays until work is over, or it would go on behind their back.
		if err := commits.Do(context.WithoutCancel(ctx), struct{}{}, own); err != nil {
			return err
		}
		return own.err
	}
}

func runParts(s *session, parts []*part) error {
	for _, p := range parts {
		if p.expired() {
			continue
		}
		if _, err := s.exec("SAVEPOINT part"); err != nil {
			return err
		}
		p.err = p.work(s)
		if p.err == nil {
			_, p.err = s.exec("RELEASE part")
		}
		if p.err != nil {
			s.queued = nil
			if _, err := s.exec("ROLLBACK TO part; RELEASE part"); err != nil {
				return err
			}
		}
	}
	return nil
}
