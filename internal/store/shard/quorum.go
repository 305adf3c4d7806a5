package shard

import (
	"context"
	"time"
)

// stragglerTimeout bounds the work of a database that a quorum has not waited for.
const stragglerTimeout = 10 * time.Second

// quorum is some databases, of which only so many have to answer.
type quorum struct {
	of   []*shard
	need int
}

// askQuorum asks all the databases, and returns the first answers as soon as there are enough. The others
// go on in the background, so one that hangs delays nobody.
func askQuorum[Answer any](ctx context.Context, s *Set, q quorum, ask func(context.Context, *DB) (Answer, error)) ([]Answer, error) {
	type outcome struct {
		answer Answer
		err    error
	}
	outcomes := make(chan outcome, len(q.of))
	for _, sh := range q.of {
		s.stragglers.Go(func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stragglerTimeout)
			defer cancel()
			answer, err := ask(ctx, sh.DB)
			outcomes <- outcome{answer, err}
		})
	}
	var answers []Answer
	for mayFail := len(q.of) - q.need; len(answers) < q.need; {
		select {
		case <-ctx.Done():
			return nil, classify(ctx.Err())
		case got := <-outcomes:
			if got.err == nil {
				answers = append(answers, got.answer)
			} else if mayFail--; mayFail < 0 {
				return nil, got.err
			}
		}
	}
	return answers, nil
}

// tellQuorum is askQuorum for a write.
func tellQuorum(ctx context.Context, s *Set, q quorum, write func(context.Context, *DB) error) error {
	_, err := askQuorum(ctx, s, q, func(ctx context.Context, db *DB) (struct{}, error) { return struct{}{}, write(ctx, db) })
	return err
}
