// Package stream is the gate's part for subscriptions. A stream listens from the call that returns
// it until its context ends, and an error is its last element. Its queue holds only ids, and each is
// read through a new lens as it leaves the queue, so an event never shows what has been hidden since.
package stream

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// Streams starts the subscriptions.
type Streams struct {
	gate     *view.Gate
	features view.Features
	cache    *cache.Cache
	hub      *pubsub.Hub
	now      func() time.Time
}

// New returns the streams.
func New(gate *view.Gate, features view.Features, c *cache.Cache, hub *pubsub.Hub, now func() time.Time) *Streams {
	return &Streams{gate, features, c, hub, now}
}

// remembered is how many events a stream keeps in mind, since the outbox may
// repeat a signal.
const remembered = 128

// ErrMissedEvents ends a stream that may have lost events, and cannot fetch them itself.
func ErrMissedEvents() error {
	return fault.New(fault.Unavailable, "Live events were interrupted. Fetch again what you show, and subscribe anew.")
}

// arrivals is a stream of the subjects of a listener's signals. admit returns nil
// for those that the viewer is not to get.
func arrivals[T any](ctx context.Context, l *view.Lens, listener *pubsub.Listener, cursors cursor.List, admit func(*view.Lens, id.ID) (*T, error)) iter.Seq2[*paging.Edge[T], error] {
	return func(yield func(*paging.Edge[T], error) bool) {
		var sent []id.ID
		for {
			signals, gap, err := listener.Next(ctx)
			if err != nil {
				return
			}
			for _, subject := range signals.Subjects() {
				if slices.Contains(sent, subject) {
					continue
				}
				item, err := admit(l.Renewed(), subject)
				if err != nil {
					yield(nil, err)
					return
				}
				if item != nil && !yield(paging.EdgeAt(item, subject, cursors), nil) {
					return
				}
				sent = append(sent[max(len(sent)-remembered, 0):], subject)
			}
			if gap {
				yield(nil, ErrMissedEvents())
				return
			}
		}
	}
}
