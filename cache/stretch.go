package cache

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// A stretch is a part of a feed below its inbox, kept for the next pages of a reader who is scrolling. It is stored as:
//
//	basis  8 bytes  the version of the circle that it was built from
//	scope  8 bytes  the hash of the feed's scope
//	below  8 bytes  where it starts
//	more   1 byte   whether the feed goes on past it
//	posts  16 bytes each, as in an inbox, newest first
//
// Nothing is pushed to a stretch, so it must be too old to gain a post.
const (
	stretchBelowAt = 2 * id.Size
	stretchMoreAt  = 3 * id.Size
	stretchPostsAt = stretchMoreAt + 1

	stretchLifetime = 10 * time.Minute
)

// ScanStretch answers a range of a user's feed from their stretch. If that does not cover the range's start, it stores a
// new one: build returns the feed's newest posts below that start, from the circle of the same snapshot. The range must be
// descending, and too old to gain a post. answered is false if the store is not trusted.
func (s *Snapshot) ScanStretch(ctx context.Context, user id.ID, scope model.FeedScope, r model.Range, build func() (model.Run, error)) (run model.Run, answered bool, err error) {
	versions, key := s.versionsOf(ctx, Circle, []id.ID{user}), Stretch.Of(user)
	if versions == nil {
		return model.Run{}, false, nil
	}
	stored, known := s.cache.Record(ctx, key)
	if !known {
		return model.Run{}, false, nil
	}
	tag := id.Pack([]id.ID{id.ID(versions[0]), id.Hash(string(scope))}) //nolint:gosec // Only the bits matter.
	if len(stored) >= stretchPostsAt && stored[:stretchBelowAt] == string(tag) && r.Below <= id.Read(stored[stretchBelowAt:]) {
		if run, answered = Within(unpackStretch(stored, r), false, r); answered {
			return run, true, nil
		}
	}
	built, err := build()
	if err != nil {
		return model.Run{}, false, err
	}
	_, _ = s.cache.Swap(ctx, key, stored, packStretch(tag, r.Below, built), stretchLifetime) // If this fails, the next page builds another.
	run, answered = Within(built, false, r)
	return run, answered, nil
}

func packStretch(tag []byte, below id.ID, posts model.Run) string {
	packed := append(below.Append(tag), 0)
	if posts.More {
		packed[stretchMoreAt] = 1
	}
	for _, post := range posts.Entries {
		packed = packEntry(packed, post)
	}
	return string(packed)
}

// unpackStretch returns as much of a stretch as the range can need. It starts one post early, so it is never empty if it has More.
func unpackStretch(packed string, r model.Range) model.Run {
	posts := packed[stretchPostsAt:]
	for len(posts) > entrySize && id.Read(posts[entrySize:]) >= r.Below {
		posts = posts[entrySize:]
	}
	run := model.Run{Entries: make([]model.Entry, 0, r.Limit+2)}
	for ; len(posts) > 0 && len(run.Entries) < r.Limit+2; posts = posts[entrySize:] {
		run.Entries = append(run.Entries, unpackEntry(posts))
	}
	run.More = packed[stretchMoreAt] == 1 || len(posts) > 0
	return run
}
