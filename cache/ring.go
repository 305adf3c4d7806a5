package cache

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// An inbox is stored as a ring buffer in one string of fixed length, so that it is read by
// the same MGET as the versions, and a push touches a few bytes of it:
//
//	basis  8 bytes  the version of the circle that it was built from
//	draft  8 bytes  the builder's token while it is being built, then zeros
//	next   2 bytes  the offset of the slot that the next push overwrites
//	floor  8 bytes  the highest id that has been left out, or zero
//	slots  16 bytes each: a post's id and its author's, or zeros
//
// Pushes may come in any order and more than once. When a push overwrites a post, the floor rises to at
// least that post's id, so the ring always holds every post above the floor. inbox.lua does the same
// inside Redis, and must be kept in step with this file.
const (
	draftAt    = 8
	nextAt     = 16
	floorAt    = 18
	headerSize = 26
	entrySize  = 2 * id.Size

	// finished is the draft field of an inbox that is complete.
	finished = "\x00\x00\x00\x00\x00\x00\x00\x00"
)

func packEntry(to []byte, post model.Entry) []byte { return post.Author.Append(post.Item.Append(to)) }

func unpackEntry(packed string) model.Entry {
	post := id.Read(packed)
	return model.Entry{Position: post, Item: post, Author: id.Read(packed[id.Size:])}
}

// packRing encodes a window of at most capacity posts as a ring. tag is the basis followed by the draft
// field.
func packRing(tag string, window model.Run, capacity int) string {
	ring := make([]byte, headerSize+capacity*entrySize)
	copy(ring, tag)
	if window.More {
		(window.Entries[len(window.Entries)-1].Position - 1).Append(ring[:floorAt])
	}
	filled := ring[:headerSize]
	for _, post := range slices.Backward(window.Entries) {
		filled = packEntry(filled, post)
	}
	setNext(ring, len(filled))
	return string(ring)
}

func setNext(ring []byte, at int) {
	if at == len(ring) {
		at = headerSize
	}
	binary.BigEndian.PutUint16(ring[nextAt:], uint16(at))
}

func next[Bytes string | []byte](ring Bytes) int { return int(ring[nextAt])<<8 | int(ring[nextAt+1]) }

// unpackRing returns the posts above the floor, newest first. usable is false in the rare case that
// out-of-order pushes have raised the floor above every post in the ring.
func unpackRing(ring string) (window model.Run, usable bool) {
	floor, at := id.Read(ring[floorAt:]), next(ring)
	slots := (len(ring) - headerSize) / entrySize
	window = model.Run{More: floor != 0, Entries: make([]model.Entry, 0, slots)}
	for range slots { // From the latest push backwards, which is nearly sorted.
		if at == headerSize {
			at = len(ring)
		}
		at -= entrySize
		if post := unpackEntry(ring[at:]); post.Item > floor {
			window.Entries = append(window.Entries, post)
		}
	}
	slices.SortFunc(window.Entries, func(a, b model.Entry) int { return cmp.Compare(b.Position, a.Position) })
	window.Entries = slices.Compact(window.Entries)
	return window, len(window.Entries) > 0 || !window.More
}

func pushToRing(ring []byte, entry string) {
	at := next(ring)
	raiseFloor(ring, id.Read(ring[at:]))
	copy(ring[at:], entry)
	setNext(ring, at+entrySize)
}

func raiseFloor(ring []byte, to id.ID) { max(id.Read(ring[floorAt:]), to).Append(ring[:floorAt]) }

// joinDraft adds to a ring the posts that were pushed to its draft.
func joinDraft(ring []byte, draft string) {
	raiseFloor(ring, id.Read(draft[floorAt:]))
	for at := headerSize; at < len(draft) && id.Read(draft[at:]) != 0; at += entrySize {
		pushToRing(ring, draft[at:at+entrySize])
	}
}
