// Package stream is the gate's part for subscriptions. A stream starts listening in the call that returns it,
// and stops when its context ends. If it yields an error, that is its last element. Its queue holds only ids,
// and each is read through a new lens as it leaves the queue. So an event never shows something that was
// hidden while it waited.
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

// recentEvents is how many event ids a stream remembers in order to drop duplicates. The outbox may deliver a
// signal twice.
const recentEvents = 128

// ErrMissedEvents returns the error that ends a stream which may have lost events and cannot fetch them again.
func ErrMissedEvents() error {
	return fault.New(fault.Unavailable, "Live events were interrupted. Fetch again what you show, and subscribe anew.")
}

// source is where a stream gets its signals. Next is as pubsub.Listener has it.
type source interface {
	Next(context.Context) (signals cache.Change, gap bool, err error)
}

// streamEdges yields an edge for each id that the source's signals name. admit loads the item, and returns
// nil if the viewer should not receive it.
func streamEdges[T any](ctx context.Context, l *view.Lens, from source, cursors cursor.List, admit func(*view.Lens, id.ID) (*T, error)) iter.Seq2[*paging.Edge[T], error] {
	return func(yield func(*paging.Edge[T], error) bool) {
		var sent []id.ID
		for {
			signals, gap, err := from.Next(ctx)
			if err != nil {
				if ctx.Err() == nil {
					yield(nil, err)
				}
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
				sent = append(sent[max(len(sent)-recentEvents, 0):], subject)
			}
			if gap {
				yield(nil, ErrMissedEvents())
				return
			}
		}
	}
}
