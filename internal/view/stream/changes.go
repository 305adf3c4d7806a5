package stream

import (
	"context"
	"iter"
	"time"

	"github.com/kith/kith/internal/store/pubsub"
)

// BurstPause is how long a stream rests after it has handled signals. Those that arrive meanwhile are merged, so
// a burst of writes causes at most ten reads a second.
const BurstPause = 100 * time.Millisecond

// Pause waits for the duration, or until the context ends.
func Pause(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// Changes streams one object after each change that the viewer could notice. If the object is or becomes
// hidden, the stream yields nil and ends.
//
// read loads the object through a new lens, or returns nil if it is hidden. It also returns the state that
// differs compares. It is called once now, and then after the listener's signals, with a pause between calls.
func Changes[T, State any](
	ctx context.Context, listener *pubsub.Listener, pause time.Duration, differs func(now, earlier State) bool, read func() (*T, State, error),
) (iter.Seq2[*T, error], error) {
	first, last, err := read()
	visible := first != nil
	return func(yield func(*T, error) bool) {
		for visible {
			_, gap, err := listener.Next(ctx)
			if err != nil {
				return
			}
			current, state, err := read()
			if gap && err == nil && current != nil {
				err = ErrMissedEvents()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if current == nil {
				break
			}
			if differs(state, last) && !yield(current, nil) {
				return
			}
			last = state
			Pause(ctx, pause)
		}
		yield(nil, nil)
	}, err
}
