package check

import (
	"context"
	"strings"
	"time"

	"github.com/kith/kith/internal/store/audit"
)

// grace is how long settle waits for events that a server in this same process is running. A drain skips
// those.
const grace = 500 * time.Millisecond

func (r *run) checkOutbox(ctx context.Context, a *audit.Audit) (err error) {
	if a.Rows, err = r.drain(ctx); err != nil {
		return err
	}
	failures, err := r.Outbox.Failures(ctx)
	for _, f := range failures {
		state := "will be tried again"
		if f.Parked {
			state = "is parked"
		}
		cause, _, _ := strings.Cut(f.Cause, "\n")
		a.Differs("event %d (%s) %s after %d attempts: %q", f.Event, f.Topic, state, f.Attempts, cause)
	}
	return err
}

func (r *run) drain(ctx context.Context) (int, error) {
	ran, err := r.Outbox.Drain(ctx)
	r.wrote = r.wrote || ran > 0
	return ran, err
}

func (r *run) settle(ctx context.Context) error {
	if _, err := r.drain(ctx); err != nil || !r.Outbox.Busy() {
		return err
	}
	select {
	case <-time.After(grace):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
