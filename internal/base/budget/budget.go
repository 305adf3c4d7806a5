// Package budget bounds the work behind one response: a query's, a mutation's, or one event of a
// subscription. The limits on a request's size cannot do that, because a short list may skip
// thousands of hidden items and a short text may stand for a long one.
//
// The budget is carried in the context, which is cancelled when any limit is exceeded. Work that passes a
// much lower threshold counts as large, and waits until the server has capacity for large work. Without a
// budget in the context, as in a command or a background job, nothing is counted.
//
// A refusal must not reveal how many items are hidden from a client. So the exact limits count only
// visible items. The limit on rows counts hidden items too, and so has a random margin.
package budget

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/kith/kith/internal/base/fault"
)

// limit is one thing that is counted.
type limit struct {
	// Above large, the work counts as large. Above most, it is refused.
	large, most int64
	refusal     string
}

var (
	checkLimit  = limit{large: 5_000, most: math.MaxInt64}
	itemLimit   = limit{5_000, 100_000, "The response has more than %d items in its lists. Ask for smaller pages or fewer nested lists."}
	objectLimit = limit{500, 100_000, "The response has more than %d objects. Ask for smaller pages or fewer nested lists."}
	textLimit   = limit{2 << 20, 32 << 20, "The operation reads more than %d bytes of long texts, selected or not. Ask for smaller pages."}
	rowLimit    = limit{most: 1_000_000, refusal: "The operation reads more than %d rows of the database. Ask for fewer lists at once."}
)

const (
	// rowsPerQuery is what a query costs even if it finds nothing.
	rowsPerQuery = 200
	// spareRows is the largest random margin that a budget adds to the limit on rows.
	spareRows = 250_000
)

type budget struct {
	checks, items, objects, text, rows atomic.Int64
	end                                context.CancelCauseFunc
	awaitRoom                          func() error
}

type contextKey struct{}

// With returns a context with a new budget. If the work turns out to be large, awaitRoom is called once,
// and the work waits until it returns. If it returns a *fault.Error, Refusal reports that error.
func With(parent context.Context, awaitRoom func(context.Context) error) (context.Context, context.CancelCauseFunc) {
	ctx, end := context.WithCancelCause(parent)
	b := &budget{end: end, awaitRoom: sync.OnceValue(func() error { return awaitRoom(ctx) })}
	b.rows.Store(-rand.N[int64](spareRows))
	return context.WithValue(ctx, contextKey{}, b), end
}

// Refusal returns why the context's work was refused, or nil.
func Refusal(ctx context.Context) *fault.Error {
	refusal, _ := errors.AsType[*fault.Error](context.Cause(ctx))
	return refusal
}

// The Spend functions may block, so their caller must hold no connection and no lock that another request
// needs. They fail once the context has ended. That also stops work that never calls a store, and so would
// not notice the cancellation.

// SpendChecks counts list entries whose visibility is about to be checked, whether they turn out visible
// or not. They can make the work large, but never cause a refusal.
func SpendChecks(ctx context.Context, entries int) error {
	if b := from(ctx); b != nil {
		return b.spend(ctx, &b.checks, entries, checkLimit)
	}
	return nil
}

// SpendItems counts items of lists that the viewer may see, and that the response keeps in memory.
func SpendItems(ctx context.Context, items int) error {
	if b := from(ctx); b != nil {
		return b.spend(ctx, &b.items, items, itemLimit)
	}
	return nil
}

// SpendObjects counts objects that the executor is about to resolve and keep.
func SpendObjects(ctx context.Context, objects int) error {
	if b := from(ctx); b != nil {
		return b.spend(ctx, &b.objects, objects, objectLimit)
	}
	return nil
}

// SpendText counts bytes of users' text that the response keeps in memory.
func SpendText(ctx context.Context, bytes int) error {
	if b := from(ctx); b != nil {
		return b.spend(ctx, &b.text, bytes, textLimit)
	}
	return nil
}

func from(ctx context.Context) *budget {
	b, _ := ctx.Value(contextKey{}).(*budget)
	return b
}

func (b *budget) count(spent *atomic.Int64, amount int, l limit) int64 {
	total := spent.Add(int64(amount))
	if total > l.most {
		b.end(fault.TooMuch("", int(l.most), l.refusal, l.most))
	}
	return total
}

func (b *budget) spend(ctx context.Context, spent *atomic.Int64, amount int, l limit) error {
	if b.count(spent, amount, l) > l.large && ctx.Err() == nil {
		if err := b.awaitRoom(); err != nil {
			b.end(err)
		}
	}
	return ctx.Err()
}
