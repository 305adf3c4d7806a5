// Package id defines Kith's identifiers. An id sorts by the time when it was created. It contains its
// slot, so a row's database is known from its id alone.
package id

import (
	"crypto/sha256"
	"math"
	"time"
)

// ID is a snowflake: 41 bits of milliseconds since 2005, 8 of slot, 9 of node
// and 5 of sequence. Zero means none.
type ID int64

// Slot is one of the 256 groups of rows that always share a database.
type Slot uint8

const (
	sequenceBits = 5
	nodeBits     = 9
	slotShift    = sequenceBits + nodeBits
	timeShift    = slotShift + 8

	// epochMillis is 2005-01-01, early enough for imported posts.
	epochMillis = 1104537600000

	// Slots is the number of slots, and so the most databases there can be.
	Slots = 256
	// ServerNodes is how many node numbers running processes may lease. The
	// rest belong to imports.
	ServerNodes = 384
	// ImportsPerMilli is how many imported ids fit one millisecond of one slot.
	ImportsPerMilli = (1<<nodeBits - ServerNodes) << sequenceBits

	// Max sorts after every id.
	Max ID = math.MaxInt64
)

// Earliest is the first instant that an id can hold.
func Earliest() time.Time { return time.UnixMilli(epochMillis).UTC() }

// Slot returns the slot of the row that has this id.
func (i ID) Slot() Slot { return Slot(i >> slotShift & (Slots - 1)) }

// Time returns when the id was created.
func (i ID) Time() time.Time { return time.UnixMilli(int64(i>>timeShift) + epochMillis).UTC() }

// First returns the lowest id that can be created at t.
func First(t time.Time) ID { return compose(t.UnixMilli(), 0, 0) }

// Imported returns the nth of the ImportsPerMilli ids that are reserved for imports in the slot at t.
func Imported(t time.Time, slot Slot, n int) ID {
	return compose(t.UnixMilli(), slot, ServerNodes<<sequenceBits+n)
}

// InSlot moves an id that is a hash, not a snowflake, into a slot.
func (i ID) InSlot(slot Slot) ID {
	return i&^((Slots-1)<<slotShift) | ID(slot)<<slotShift
}

// SlotOf returns the slot of a row that is looked up by a key. Stored data
// depends on this hash: it must never change.
func SlotOf(key []byte) Slot { return Slot(sha256.Sum256(key)[0]) }

// Hash returns a positive number that stands for a text in an index. Stored data depends on this hash: it
// must never change.
func Hash(text string) ID {
	sum := sha256.Sum256([]byte(text))
	return max(Read(sum[:])&Max, 1)
}

func compose(unixMillis int64, slot Slot, low int) ID {
	return ID(unixMillis-epochMillis)<<timeShift | ID(slot)<<slotShift | ID(low)
}
