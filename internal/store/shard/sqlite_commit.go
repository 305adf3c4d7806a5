package shard

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/batch"
)

// transactionsPerSync bounds how long another process waits for the write lock.
const transactionsPerSync = 64

// batchedTx is one of the transactions that share a commit.
type batchedTx struct {
	ctx  context.Context
	work func(*session) error
	err  error
}

// checkExpired reports whether the transaction's context has ended, and records that as its error.
func (tx *batchedTx) checkExpired() bool {
	tx.err = classify(tx.ctx.Err())
	return tx.err != nil
}

// sharedCommits returns the function that runs a transaction on SQLite. SQLite has one writer, and syncs
// the disk at each commit. So the transactions that arrive during one commit run as savepoints within the
// next. Each can still fail without affecting the others, and none returns before the sync.
func (e *engine) sharedCommits() func(context.Context, func(*session) error) error {
	commits := batch.New(transactionsPerSync, func(ctx context.Context, _ struct{}, txs []*batchedTx) error {
		txs = slices.DeleteFunc(txs, (*batchedTx).checkExpired)
		if len(txs) == 0 {
			return nil // Otherwise each queued batch would wait for another process's lock, with nothing to write.
		}
		// IMMEDIATE takes the write lock at the start. At that point SQLite can still wait for another
		// process to release it.
		return e.transact(ctx, "BEGIN IMMEDIATE", func(s *session) error {
			if len(txs) == 1 {
				return txs[0].work(s)
			}
			return runAsSavepoints(s, txs)
		})
	})
	return func(ctx context.Context, work func(*session) error) error {
		own := &batchedTx{ctx: ctx, work: work}
		// Ignore cancellation while waiting. Otherwise work could still be running after the caller has
		// returned.
		if err := commits.Do(context.WithoutCancel(ctx), struct{}{}, own); err != nil {
			return err
		}
		return own.err
	}
}

func runAsSavepoints(s *session, txs []*batchedTx) error {
	for _, tx := range txs {
		if tx.checkExpired() {
			continue
		}
		if _, err := s.exec("SAVEPOINT part"); err != nil {
			return err
		}
		tx.err = tx.work(s)
		if tx.err == nil {
			_, tx.err = s.exec("RELEASE part")
		}
		if tx.err != nil {
			s.queued = nil
			if _, err := s.exec("ROLLBACK TO part; RELEASE part"); err != nil {
				return err
			}
		}
	}
	return nil
}
