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

// errAlreadyReposted rolls back a write that would give a user two plain reposts of one original.
var errAlreadyReposted = fault.New(fault.Conflict, "You have reposted the original again since. Delete that repost first.")

// isShare reports whether the post needs a row in the share table. That table allows each user only
// one plain repost of an original.
func isShare(p *model.Post) bool { return !p.Deleted && p.IsPlainRepost() }

// updateShare adds or deletes a post's row in the share table after a change.
func updateShare(ctx context.Context, tx *shard.Tx, before, after *model.Post) error {
	switch {
	case isShare(before) == isShare(after):
		return nil
	case isShare(before):
		tx.Queue(tx.SQL().Delete(share.Table).Where(shard.KeyedBy(share.FieldID, before.ID)))
		return nil
	}
	added, err := tx.InsertNew(ctx, shard.Insert(tx, &ent.Share{ID: after.ID, AuthorID: after.Author, OriginalID: after.Original}))
	if err == nil && added == 0 {
		return errAlreadyReposted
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

// recount makes the original's repost count include the repost if that is public and not deleted,
// and exclude it otherwise. The two posts may be in different slots. So it reads the repost again
// after each write, and repeats if it has changed. When calls overlap, the last one leaves the
// correct count.
func (s *Service) recount(ctx context.Context, original, reposting id.ID) error {
	if original == 0 {
		return nil
	}
	var written *bool // What the previous round stored, or nil in the first.
	for {
		counts, err := s.shards.For(reposting.Slot()).Post.Query().
			Where(shard.Keyed(post.FieldID, reposting), post.DeletedAt(0), post.Audience(model.AudiencePublic)).Exist(ctx)
		if err != nil || written != nil && *written == counts {
			return err
		}
		err = s.outbox.Write(ctx, original.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
			return setCounted(ctx, tx, original, reposting, counts)
		})
		written = &counts
		if err != nil {
			return err
		}
	}
}

// setCounted adds the repost to the original's count, or removes it. It is safe to repeat.
func setCounted(ctx context.Context, tx *outbox.Tx, original, reposting id.ID, counts bool) error {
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

// uncountReposts is a Dependent that deletes the rows which count an original's reposts. The
// reposts themselves stay, because they belong to their own authors.
func uncountReposts(ctx context.Context, tx *outbox.Tx, original id.ID) (done bool, err error) {
	rows, err := tx.Repost.Query().Where(shard.Keyed(repost.FieldOriginalID, original)).Limit(repostsPerErasure).IDs(ctx)
	if len(rows) > 0 {
		tx.Queue(tx.SQL().Delete(repost.Table).Where(shard.KeyedBy(repost.FieldID, rows...)))
		addReposts(tx, original, -len(rows))
	}
	return len(rows) < repostsPerErasure, err
}
