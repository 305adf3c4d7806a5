// Package budget bounds the work behind one response: a query's, a mutation's, or one event of a
// subscription. The limits on a request's size cannot do that, because a short list may skip
// thousands of hidden items and a short text may stand for a long one.
//
// The budget travels in the context, which ends when any part of it is spent. Work that passes
// a small part of it is large, and waits until the server has room for that. Without a budget
// in the context, as in a command or a background job, nothing is counted.
//
// A refusal must not tell a client how many items are hidden from them. So the exact limits
// count only what shows, and the limit on rows, which hidden items use up too, is not exact.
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
	// large is from where the work is large, and most is where it is refused.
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
	// spareRows is the most by which one budget's rows, at random, may pass their limit.
	spareRows = 250_000
)

type budget struct {
	checks, items, objects, text, rows atomic.Int64
	end                                context.CancelCauseFunc
	awaitRoom                          func() error
}

type contextKey struct{}

// With returns a context with a new budget. awaitRoom is called once, if the work turns out to be
// large, and the work waits for it. If it fails with a *fault.Error, that is the refusal.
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

// The Spend functions may wait, so their caller must hold no connection and no lock that
// another request needs. They fail once the context has ended, which stops work that never
// reaches a store too.

// SpendChecks counts entries of lists that are about to be checked, whether they will show or not.
// They can make the work large, and are no reason to refuse it.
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
