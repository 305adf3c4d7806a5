package importer

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/bulk"
)

func (r *run) importLikes(ctx context.Context, from records[importfile.Like]) error {
	store := r.Interactions.ImportLikes
	if r.job.DryRun {
		store = r.rehearseLikes()
	}
	size := func(l importfile.Like) int { return likeBytes + len(l.User) + len(l.PostID) }
	return inBatches(ctx, r, from, size, func(ctx context.Context, batch []importfile.Like) error {
		likes, err := r.draftLikes(ctx, batch)
		if err != nil {
			return err
		}
		if err := store(ctx, likes); err != nil {
			return err
		}
		for _, like := range likes {
			r.report.count(like.Added)
		}
		return nil
	})
}

func (r *run) draftLikes(ctx context.Context, batch []importfile.Like) (likes []*interaction.ImportedLike, err error) {
	if err := r.people.find(ctx, slice.Map(batch, func(l importfile.Like) string { return l.User })); err != nil {
		return nil, err
	}
	keys := slice.Map(batch, func(l importfile.Like) bulk.Key { return post.ExternalKey(l.PostID) })
	posts, _, err := r.Posts.FindImported(ctx, keys)
	if err != nil {
		return nil, err
	}
	for n, row := range batch {
		switch postID := posts[keys[n]]; {
		case row.Deleted:
			r.skips.add(row.Line, Deleted, quote(row.User)+" on "+quote(row.PostID))
		case postID == 0:
			r.skips.add(row.Line, UnknownPost, quote(row.PostID))
		case r.admitUser(row.Line, row.User):
			likes = append(likes, &interaction.ImportedLike{Post: postID, User: r.people.ids[row.User], Position: r.positions.next()})
		}
	}
	return likes, nil
}

// rehearseLikes returns what stands in for ImportLikes in a dry run.
func (r *run) rehearseLikes() func(context.Context, []*interaction.ImportedLike) error {
	added := map[[2]id.ID]bool{}
	return func(ctx context.Context, likes []*interaction.ImportedLike) error {
		err := r.Interactions.PreviewLikes(ctx, likes)
		for _, like := range likes {
			if key := [2]id.ID{like.Post, like.User}; like.Added {
				like.Added, added[key] = !added[key], true
			}
		}
		return err
	}
}
