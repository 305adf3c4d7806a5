// Package idempotency makes a creating mutation safe to send again. A receipt commits
// with the thing that it made, so attempts that overlap, on any server, all get
// that one result.
package idempotency

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/receipt"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/store/shard"
)

const (
	field         = "idempotencyKey"
	keyCharacters = 256
	lifetime      = 48 * time.Hour
)

// The scopes of keys that belong to their user alone. A post's is zero.
const (
	Links id.ID = -1 - iota
	Uploads
	Groups
	Adjustments
)

// Spell returns a fixed list of plain values as an Attempt's Input. Pass no struct: a field
// added to it later would turn a retry across that upgrade into a CONFLICT. Use a Form instead.
func Spell(input ...any) []byte {
	spelled, _ := json.Marshal(input) // Plain values do not fail.
	return spelled
}

// Form is an input made of named values. Stored receipts hold its hash, so the released names
// and their order must not change. Add a new value at the end, and only if the client sent it.
type Form struct{ fields []string }

// With returns the form with one more plain value.
func (f Form) With(name string, value any) Form {
	encoded, _ := json.Marshal(value) // Plain values do not fail.
	return Form{append(slices.Clip(f.fields), fmt.Sprintf("%q:%s", name, encoded))}
}

// Spell returns the form as an Attempt's Input.
func (f Form) Spell() []byte { return []byte("[{" + strings.Join(f.fields, ",") + "}]") }

// Attempt is one try at creating something.
type Attempt struct {
	// Key is the client's idempotency key, if it sent one.
	Key *string
	// User and Within scope the key. Within is the post of a comment, the conversation of a message, or one of the scopes above.
	User, Within id.ID
	// Input is all else that the client sent, in a form that has one spelling.
	Input []byte
}

// Name is shared by the attempts that have one key and one input, and by no others.
func (a Attempt) Name() string { return digest(Spell(a.User, a.Within, a.Key, a.Input)) }

// Once calls create with a new id and returns that id, unless an earlier attempt
// has: then it returns the earlier id, or CONFLICT if the input differs.
func Once(ctx context.Context, tx *shard.Tx, attempt Attempt, create func(id.ID) error) (id.ID, error) {
	result := tx.NewID()
	if attempt.Key == nil {
		return result, create(result)
	}
	if err := text.Characters(keyCharacters).Require(field, *attempt.Key); err != nil {
		return 0, err
	}
	key, input := digest(fmt.Appendf(nil, "%d %d %s", attempt.User, attempt.Within, *attempt.Key)), digest(attempt.Input)
	// While an overlapping attempt is open, this waits for its outcome.
	first, err := tx.InsertNew(ctx, shard.Insert(tx, &ent.Receipt{ID: key, InputHash: input, ResultID: result}))
	if err != nil {
		return 0, err
	}
	if first == 1 {
		return result, create(result)
	}
	earlier, err := tx.Receipt.Query().Where(receipt.Slot(tx.Slot), receipt.ID(key)).Only(ctx)
	if err != nil {
		return 0, err
	}
	if earlier.InputHash != input {
		return 0, Reused()
	}
	return earlier.ResultID, nil
}

// Reused is the error of a key that comes again with other input.
func Reused() error {
	return &fault.Error{Code: fault.Conflict, Field: field, Message: "This idempotencyKey was used with other input. Use a new key."}
}

func digest(of []byte) string {
	sum := sha256.Sum256(of)
	return hex.EncodeToString(sum[:16])
}

// Trim deletes the receipts that have outlived their promise.
func Trim(ctx context.Context, shards *shard.Set) error {
	return shards.Trim(ctx, receipt.Table, receipt.FieldResultID, int64(id.First(shards.Now().Add(-lifetime))))
}
