// Package audit helps features compare their derived data, such as counts and copies, with the rows that
// it is derived from. It reads tables one bounded page at a time, and implements the kinds of invariant
// that several features share. It never reports a write in progress as a difference.
package audit

import (
	"context"
	"fmt"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// maxExamples is how many differences are described for one invariant. The rest are only counted.
const maxExamples = 10

// Invariant is a rule that the stored rows satisfy whenever the outbox is empty.
type Invariant struct {
	Name  string
	Check func(context.Context, *Audit) error
}

// Audit is one run of one invariant's check.
type Audit struct {
	Shards *shard.Set
	// Repair makes the check repair the data that can be derived again. The caller must invalidate the
	// cache afterwards.
	Repair bool
	// Since, if set, limits Walk to the rows whose first key column is at least this id.
	Since id.ID
	// Settle waits until the effects of the writes that have already committed are complete.
	Settle func(context.Context) error

	Rows, Differences, Repaired int
	Examples                    []string
	// Note, if set, says what the check has left out.
	Note string
}

// Differs records a difference that has been confirmed.
func (a *Audit) Differs(format string, args ...any) {
	a.Differences++
	if len(a.Examples) < maxExamples {
		a.Examples = append(a.Examples, fmt.Sprintf(format, args...))
	}
}
