// Package audit is what features stand on to hold their derived data against the
// truth. It walks tables a bounded page at a time, and knows the kinds of invariant
// that several features share. Nothing in it reports a write that is under way.
package audit

import (
	"context"
	"fmt"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// maxExamples is how many differences of one invariant are put into words.
const maxExamples = 10

// Invariant is something that holds of the stored rows whenever the outbox is empty.
type Invariant struct {
	Name  string
	Check func(context.Context, *Audit) error
}

// Audit is one run of one invariant's check.
type Audit struct {
	Shards *shard.Set
	// Repair asks for what can be derived to be mended. The caller retires the cache.
	Repair bool
	// Since, if set, keeps walks to the rows that were made from then on.
	Since id.ID
	// Settle returns once the writes that had committed have had their effects.
	Settle func(context.Context) error

	Rows, Differences, Mended int
	Examples                  []string
}

// Differs records a difference that has been confirmed.
func (a *Audit) Differs(format string, args ...any) {
	a.Differences++
	if len(a.Examples) < maxExamples {
		a.Examples = append(a.Examples, fmt.Sprintf(format, args...))
	}
}
