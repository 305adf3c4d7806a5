package feed

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pulledauthor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// An author is marked as pulled when a post of theirs is not pushed. The mark lasts until every
// inbox that could lack the post has expired; an inbox that is built later reads the post from the
// shards. Readers check only the mark and never the threshold. So an author may cross the threshold
// in either direction, and the operator may change it.

// markMargin is how long a mark must have left for every server to be sure to count it.
const markMargin = time.Hour

type authorSet map[id.ID]struct{}

// publishAsPulled takes the place of a fan-out. It makes sure that the author stays marked as
// pulled for at least the lifetime of an inbox, and announces the post to Relay on every server.
func (s *Service) publishAsPulled(ctx context.Context, created post.Creation) error {
	slot, now := created.Author.Slot(), s.shards.Now()
	mark, err := s.shards.For(slot).PulledAuthor.Query().Where(shard.Keyed(pulledauthor.FieldID, created.Author)).Only(ctx)
	lasts := func(atLeast time.Duration) bool { return mark != nil && mark.ExpiresAt > now.Add(atLeast).UnixMilli() }
	if err = ent.MaskNotFound(err); err == nil && !lasts(cache.InboxLifetime) {
		err = s.outbox.Write(ctx, slot, func(ctx context.Context, tx *outbox.Tx) error {
			if !lasts(markMargin) { // To read the set again takes every shard, so a mark that is only prolonged leaves it alone.
				tx.Stale(cache.Pulled.Of(0))
			}
			_, err := tx.Exec(ctx, shard.Upsert(tx.Tx, &ent.PulledAuthor{ID: created.Author, ExpiresAt: now.Add(2 * cache.InboxLifetime).UnixMilli()}))
			return err
		})
	}
	if err != nil {
		return err
	}
	return s.cache.DeliverSoon(ctx, cache.Change{{Key: cache.PulledPost.Of(0), Subject: created.Post}})
}

func (s *Service) readPulled(ctx context.Context, _ []id.ID) (map[id.ID]*authorSet, error) {
	authors, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		return db.PulledAuthor.Query().Where(pulledauthor.ExpiresAtGT(s.shards.Now().UnixMilli())).IDs(ctx)
	})
	set := make(authorSet, len(authors))
	for _, author := range authors {
		set[author] = struct{}{}
	}
	return map[id.ID]*authorSet{0: &set}, err
}

// withFollowed returns the reader, whose own posts are never pushed to them, and
// the authors in the set whom they follow.
func (set authorSet) withFollowed(reader id.ID, circle model.Circle) []id.ID {
	return append([]id.ID{reader}, set.followedIn(circle)...)
}

func (set authorSet) followedIn(circle model.Circle) (authors []id.ID) {
	if len(set) < len(circle) {
		for author := range set {
			if circle[author].Has(model.Following) {
				authors = append(authors, author)
			}
		}
		return authors
	}
	for author, standing := range circle {
		if _, pulled := set[author]; pulled && standing.Has(model.Following) {
			authors = append(authors, author)
		}
	}
	return authors
}
