package cache

import "github.com/kith/kith/internal/base/id"

// Signal tells whoever listens to a key that something happened.
type Signal struct {
	Key Key
	// Subject is what the signal is about, such as a new post. Zero means that the key itself is stale.
	Subject id.ID
}

// Change holds all the invalidations and subscription signals of one write.
type Change []Signal

const signalSize = 1 + 2*id.Size

// Stale returns the change that invalidates the keys.
func Stale(keys ...Key) Change {
	change := make(Change, len(keys))
	for n, key := range keys {
		change[n].Key = key
	}
	return change
}

// Encode returns the change's binary form. Two encoded changes can be concatenated, and then decode as
// one.
func (c Change) Encode() []byte {
	encoded := make([]byte, 0, len(c)*signalSize)
	for _, signal := range c {
		encoded = signal.Subject.Append(signal.Key.ID.Append(append(encoded, signal.Key.Kind.letter())))
	}
	return encoded
}

// DecodeChange reverses Encode.
func DecodeChange[Bytes string | []byte](encoded Bytes) Change {
	change := make(Change, 0, len(encoded)/signalSize)
	for ; len(encoded) >= signalSize; encoded = encoded[signalSize:] {
		key := Key{Kind(encoded[0]), id.Read(encoded[1:])}
		change = append(change, Signal{key, id.Read(encoded[1+id.Size:])})
	}
	return change
}

// Subjects returns the subject of each signal.
func (c Change) Subjects() []id.ID {
	subjects := make([]id.ID, len(c))
	for n, signal := range c {
		subjects[n] = signal.Subject
	}
	return subjects
}
