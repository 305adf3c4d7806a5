package post

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/repost"
	"github.com/kith/kith/ent/share"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const repostsPerErasure = 1000

// errShared undoes a write that would give a user two plain reposts of one original.
var errShared = fault.New(fault.Conflict, "You have reposted the original again since. Delete that repost first.")

func isShare(p *model.Post) bool { return !p.Deleted && p.IsPlainRepost() }

func reshare(ctx context.Context, tx *shard.Tx, before, after *model.Post) error {
	switch {
	case isShare(before) == isShare(after):
		return nil
	case isShare(before):
		tx.Queue(tx.SQL().Delete(share.Table).Where(shard.KeyedBy(share.FieldID, before.ID)))
		return nil
	}
	added, err := tx.InsertNew(ctx, shard.Insert(tx, &ent.Share{ID: after.ID, AuthorID: after.Author, OriginalID: after.Original}))
	if err == nil && added == 0 {
		return errShared
	}
	return err
}

func (s *Service) shareOf(ctx context.Context, author, original id.ID) (id.ID, error) {
	found, err := s.shards.For(author.Slot()).Share.Query().Where(shard.Keyed(share.FieldAuthorID, author), share.OriginalID(original)).OnlyID(ctx)
	if ent.IsNotFound(err) {
		return 0, fault.New(fault.Unavailable, "Your earlier repost was deleted just now. Try again.")
	}
	return found, err
}

// recount has an original count a repost or not, as the repost's row says. It looks again after
// it has written, so the last of any runs that overlap leaves the truth.
func (s *Service) recount(ctx context.Context, original, reposting id.ID) error {
	for written := (*bool)(nil); original != 0; {
		counts, err := s.shards.For(reposting.Slot()).Post.Query().
			Where(shard.Keyed(post.FieldID, reposting), post.DeletedAt(0), post.Audience(model.AudiencePublic)).Exist(ctx)
		if err != nil || written != nil && *written == counts {
			return err
		}
		err = s.outbox.Write(ctx, original.Slot(), func(ctx context.Context, tx *outbox.Tx) error { return count(ctx, tx, original, reposting, counts) })
		written = &counts
		if err != nil {
			return err
		}
	}
	return nil
}

func count(ctx context.Context, tx *outbox.Tx, original, reposting id.ID, counts bool) error {
	exists, err := tx.Post.Query().Where(shard.Keyed(post.FieldID, original), shard.Locked).Exist(ctx)
	if !exists {
		return err
	}
	var added, removed int
	if counts {
		added, err = tx.InsertNew(ctx, shard.Insert(tx.Tx, &ent.Repost{ID: tx.NewID(), OriginalID: original, PostID: reposting}))
	} else {
		removed, err = tx.Repost.Delete().Where(shard.Keyed(repost.FieldOriginalID, original), repost.PostID(reposting)).Exec(ctx)
	}
	addReposts(tx, original, added-removed)
	return err
}

func addReposts(tx *outbox.Tx, original id.ID, added int) {
	tx.StalePart(cache.PostReposts, cache.Post.Of(original))
	tx.Queue(tx.SQL().Update(post.Table).Add(post.FieldRepostCount, added).Where(shard.KeyedBy(post.FieldID, original)))
}

// uncountReposts is a Dependent. The reposts themselves are their authors'.
func uncountReposts(ctx context.Context, tx *outbox.Tx, original id.ID) (bare bool, err error) {
	rows, err := tx.Repost.Query().Where(shard.Keyed(repost.FieldOriginalID, original)).Limit(repostsPerErasure).IDs(ctx)
	if len(rows) > 0 {
		tx.Queue(tx.SQL().Delete(repost.Table).Where(shard.KeyedBy(repost.FieldID, rows...)))
		addReposts(tx, original, -len(rows))
	}
	return len(rows) < repostsPerErasure, err
}
