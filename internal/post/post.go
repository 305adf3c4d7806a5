// Package post owns posts: writing, editing and deleting them, and each author's
// timeline. It returns them as stored; package view decides who gets to see one.
package post

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/shard"
)

// Service reads and changes posts.
type Service struct {
	shards     *shard.Set
	outbox     *outbox.Outbox
	dependents []Dependent

	// Posts holds the posts with their counts.
	Posts *cache.Table[model.Post]
	// Timelines holds the ids of each author's posts, whatever their audience and
	// deleted or not, so that no edit has to move one in or out.
	Timelines *cache.List
}

// New returns the service. It keeps window ids of each timeline in process.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, window int) *Service {
	s := &Service{shards: shards, outbox: o}
	s.Posts = cache.NewTable(c, cache.Post, shard.ByID(shards, readPosts, toPost), func(p *model.Post) int {
		return 128 + len(p.Text) + id.Size*len(p.Listed)
	})
	s.Timelines = cache.NewList(c, cache.Timeline, false, window, s.scanTimelines)
	return s
}

func readPosts(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Post, error) {
	return db.Post.Query().Where(shard.Keyed(post.FieldID, ids...)).All(ctx)
}

func toPost(row *ent.Post) (id.ID, *model.Post) {
	p := &model.Post{
		ID: row.ID, Author: row.AuthorID, Text: row.Text, Audience: row.Audience, Listed: id.Unpack(row.Listed),
		Deleted: row.DeletedAt != 0, LikeCount: row.LikeCount, CommentCount: row.CommentCount, Revision: row.Revision,
	}
	if row.EditedAt != 0 {
		p.EditedAt = new(time.UnixMilli(row.EditedAt))
	}
	return row.ID, p
}

func (s *Service) scanTimelines(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
	runs, err := s.shards.Scan(ctx, shard.List{Table: post.Table, Owner: post.FieldAuthorID, Position: post.FieldID, Item: post.FieldID}, ranges)
	if err != nil {
		return nil, err
	}
	for n, r := range ranges {
		for e := range runs[n].Entries {
			runs[n].Entries[e].Author = r.Owner
		}
	}
	return runs, nil
}
