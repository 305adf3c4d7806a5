// Package idempotency makes it safe to repeat a mutation that creates something. A receipt, which maps the
// client's key to the result, commits in the same transaction as the result. So all attempts get the same
// result, even if they overlap or reach different servers.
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

// These are the values of Attempt.Within for things that have no parent, so that each kind has its own
// keys. Posts use zero.
const (
	Links id.ID = -1 - iota
	Uploads
	Groups
	Adjustments
	Communities
	AudienceLists
)

// Encode returns a fixed list of plain values as an Attempt's Input. Do not pass a struct: a field added to
// it later would turn a retry across that upgrade into a CONFLICT. Use a Form instead.
func Encode(input ...any) []byte {
	spelled, _ := json.Marshal(input) // Plain values do not fail.
	return spelled
}

// Form is an input made of named values. Stored receipts hold its hash, so the released names
// and their order must not change. Add a new value with WithGiven.
type Form struct{ fields []string }

// With returns the form with one more plain value.
func (f Form) With(name string, value any) Form {
	encoded, _ := json.Marshal(value) // Plain values do not fail.
	return Form{append(slices.Clip(f.fields), fmt.Sprintf("%q:%s", name, encoded))}
}

// WithGiven is With for a value that earlier releases did not have. It leaves out an empty one, so that their
// receipts still match.
func (f Form) WithGiven(name, value string) Form {
	if value == "" {
		return f
	}
	return f.With(name, value)
}

// Encode returns the form as an Attempt's Input.
func (f Form) Encode() []byte { return []byte("[{" + strings.Join(f.fields, ",") + "}]") }

// Attempt is one try at creating something.
type Attempt struct {
	// Key is the client's idempotency key, if it sent one.
	Key *string
	// User and Within scope the key. Within is the post of a comment, the conversation of a message, or one of the scopes above.
	User, Within id.ID
	// Input is everything else that the client sent. Equal inputs must encode to the same bytes; see
	// Encode.
	Input []byte
}

// Name returns a hash that identifies the attempt. Two attempts have the same name only if their scope,
// key and input are the same.
func (a Attempt) Name() string { return digest(Encode(a.User, a.Within, a.Key, a.Input)) }

// Once calls create with a new id and returns that id. If an earlier attempt with the same key has
// committed, it returns the earlier id instead, or CONFLICT if the input differs.
func Once(ctx context.Context, tx *shard.Tx, attempt Attempt, create func(id.ID) error) (id.ID, error) {
	result := tx.NewID()
	if attempt.Key == nil {
		return result, create(result)
	}
	if err := text.Characters(keyCharacters).Require(field, *attempt.Key); err != nil {
		return 0, err
	}
	key, input := digest(fmt.Appendf(nil, "%d %d %s", attempt.User, attempt.Within, *attempt.Key)), digest(attempt.Input)
	// If another attempt's transaction is still open, this insert blocks until it commits or rolls back.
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

// Redirect is for a creation that is stored, with its receipt, outside the user's slot. destination names where. It
// returns the attempt to make there, and fails with CONFLICT if the key was used for another destination or for
// something in the user's slot. It remembers the destination only if claim is set, so that a creation which is known
// to be refused does not use the key up.
func Redirect(ctx context.Context, shards *shard.Set, attempt Attempt, destination id.ID, claim bool) (Attempt, error) {
	pointer := attempt
	pointer.Input, attempt.Within = Encode("stored at", destination), destination
	if attempt.Key == nil || !claim {
		return attempt, nil
	}
	return attempt, shards.Tx(ctx, attempt.User.Slot(), func(ctx context.Context, tx *shard.Tx) error {
		_, err := Once(ctx, tx, pointer, func(id.ID) error { return nil })
		return err
	})
}

// Reused returns the error for a key that is sent again with different input.
func Reused() error {
	return &fault.Error{Code: fault.Conflict, Field: field, Message: "This idempotencyKey was used with other input. Use a new key."}
}

func digest(of []byte) string {
	sum := sha256.Sum256(of)
	return hex.EncodeToString(sum[:16])
}

// Trim deletes the receipts that are older than the time for which a key is promised to work.
func Trim(ctx context.Context, shards *shard.Set) error {
	return shards.Trim(ctx, receipt.Table, receipt.FieldResultID, int64(id.First(shards.Now().Add(-lifetime))))
}
