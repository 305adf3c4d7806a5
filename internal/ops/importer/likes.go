package importer

import (
	"context"

	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/bulk"
)

func (r *run) importLikes(ctx context.Context, from records[importfile.Like]) error {
	return inBatches(ctx, r, from, func(l importfile.Like) int { return likeBytes + len(l.User) + len(l.PostID) }, r.loadLikes)
}

func (r *run) loadLikes(ctx context.Context, batch []importfile.Like) error {
	if err := r.people.find(ctx, slice.Map(batch, func(l importfile.Like) string { return l.User })); err != nil {
		return err
	}
	keys := slice.Map(batch, func(l importfile.Like) bulk.Key { return postKey(l.PostID) })
	posts, err := bulk.Find(ctx, r.shards, keys)
	if err != nil {
		return err
	}
	var likes []*interaction.ImportedLike
	for n, row := range batch {
		postID := posts[keys[n]]
		if postID == 0 {
			r.skips.add(row.Line, UnknownPost, quote(row.PostID))
			continue
		}
		if r.admitUser(row.Line, row.User) {
			likes = append(likes, &interaction.ImportedLike{Post: postID, User: r.people.ids[row.User], Position: r.positions.next()})
		}
	}
	if err := r.interactions.ImportLikes(ctx, likes); err != nil {
		return err
	}
	for _, like := range likes {
		r.report.count(like.Added)
	}
	return nil
}
