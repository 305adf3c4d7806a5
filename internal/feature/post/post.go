// Package post owns posts: writing, editing and deleting them, and the timeline of each
// source: an author or a community. It returns them as stored; package view decides who gets to see one.
package post

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/audience"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Service reads and changes posts.
type Service struct {
	shards     *shard.Set
	outbox     *outbox.Outbox
	pipeline   content.Pipeline
	lists      *audience.Service
	creations  *outbox.Shared[outbox.Work]
	readCounts shard.Read[ent.Post]
	dependents []Dependent
	index      Index
	trends     trends

	// Posts holds the posts with their counts.
	Posts *cache.Table[model.Post]
	// Timelines holds the ids of each source's posts. It includes deleted posts and every audience,
	// so that no edit has to change a timeline.
	Timelines *cache.List
	// Pins holds all the pinned posts of each source, the last one pinned first.
	Pins *cache.List
}

// Gate tells the service who the viewer is and what they may see.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// VisiblePost fails with NOT_FOUND unless the viewer sees the post.
	VisiblePost(context.Context, id.ID) (*model.Post, error)
	// Repostable is like VisiblePost, but also fails with FORBIDDEN for a post that is not visible
	// to everyone.
	Repostable(context.Context, id.ID) (*model.Post, error)
	ReadersAmong(ctx context.Context, of *model.Post, users []id.ID) (content.Readers, error)
	// PlaceIn returns a community and the viewer's membership of it, whether or not they may see it.
	PlaceIn(ctx context.Context, community id.ID) (privacy.Place, error)
	// HiddenAmong tells which of the users block the viewer, are blocked by the viewer, or are
	// suspended.
	HiddenAmong(ctx context.Context, users []id.ID) (hidden func(id.ID) bool, err error)
	// UnlistedAmong returns those of the posts that the viewer's lists leave out.
	UnlistedAmong(ctx context.Context, posts []id.ID) ([]id.ID, error)
}

// New returns the service. window is how many ids of each timeline it caches in process.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, pipeline content.Pipeline, lists *audience.Service, window int) *Service {
	s := &Service{shards: shards, outbox: o, pipeline: pipeline, lists: lists, dependents: []Dependent{uncountReposts}, index: noIndex{}}
	s.creations = outbox.ShareWork(o, creationLinger)
	Created.MostlyWaits(o)
	s.readCounts = shard.Sharing(shards, shard.ByID(shards, readCounts, func(row *ent.Post) (id.ID, *ent.Post) { return row.ID, row }))
	s.Posts = cache.NewTable(c, cache.Post, shard.Sharing(shards, shard.ByID(shards, readPosts, toPost)), func(p *model.Post) int {
		return 280 + p.Bytes() + p.Poll.Bytes() + model.ReactionBytes*len(p.Reactions) +
			len(p.ExternalID) + len(p.Kind) + id.Size*len(p.Listed) + len(*cmp.Or(p.Area, new(""))) + len(strings.Join(p.Topics, ""))
	})
	cache.RefreshWith(s.Posts, s.refreshCounts)
	s.Timelines = cache.NewList(c, cache.Timeline, false, window, func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		return s.ScanTimelines(ctx, AnyKind, ranges)
	})
	s.Pins = cache.NewList(c, cache.Pins, false, MostPins, s.scanPins)
	attached.Inline(o, func(ctx context.Context, a attachment) error {
		return pipeline.Files.Bind(ctx, a.Media, id.Post.Of(a.Post))
	})
	Created.Inline(o, func(ctx context.Context, c Creation) error {
		return errors.Join(pipeline.Files.Bind(ctx, c.Media, id.Global{Kind: id.Post, ID: c.Post}), s.recount(ctx, c.Original, c.Post))
	})
	Contributed.Inline(o, func(ctx context.Context, c Creation) error {
		return pipeline.Files.Bind(ctx, c.Media, id.Post.Of(c.Post))
	})
	community.Dissolved.Background(o, "posts", func(ctx context.Context, of id.ID) error { return s.removeAll(ctx, clearance{of, id.Max}) })
	clearing.Background(o, "posts", s.removeAll)
	Changed.Inline(o, func(ctx context.Context, c Change) error { return s.recount(ctx, c.Original, c.Post) })
	return s
}

func readPosts(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Post, error) {
	return db.Post.Query().Where(shard.Keyed(post.FieldID, ids...)).All(ctx)
}

// refreshCounts updates cached posts of which only the counts have changed. It reads no other
// columns than the counts and the revision.
func (s *Service) refreshCounts(ctx context.Context, outdated map[id.ID]cache.Outdated[model.Post]) (map[id.ID]*model.Post, error) {
	rows, err := s.readCounts(ctx, slices.Sorted(maps.Keys(outdated)))
	posts := make(map[id.ID]*model.Post, len(rows))
	for _, row := range rows {
		p := *outdated[row.ID].Row
		setCounts(&p, row)
		posts[row.ID] = &p
	}
	return posts, err
}

func readCounts(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Post, error) {
	return db.Post.Query().Where(shard.Keyed(post.FieldID, ids...)).
		Select(post.FieldID, post.FieldLikeCount, post.FieldCommentCount, post.FieldRepostCount, post.FieldRevision, post.FieldReactionTally, post.FieldVoteTally).All(ctx)
}

func setCounts(p *model.Post, row *ent.Post) {
	p.LikeCount, p.CommentCount, p.RepostCount, p.Revision = row.LikeCount, row.CommentCount, row.RepostCount, row.Revision
	p.Reactions, p.Votes = model.ReactionsOf(row.LikeCount, row.ReactionTally), model.CountVotes(row.VoteTally)
}

func authorOf(row *ent.Post) id.ID { return cmp.Or(id.ID(row.ContributorID), row.SourceID) }

func communityOf(row *ent.Post) id.ID {
	if row.ContributorID == 0 {
		return 0
	}
	return row.SourceID
}

func toPost(row *ent.Post) (id.ID, *model.Post) {
	p := &model.Post{
		Content:    model.Content{Text: row.Text, Entities: model.Unpack[model.Entity](row.Entities), Media: model.Unpack[model.Media](row.Media), Custom: custom.Data(row.Custom)},
		ExternalID: string(row.ExternalID), Kind: *cmp.Or(row.Kind, new("")),
		Area: row.Area, Original: id.ID(row.OriginalID), OriginalAuthor: id.ID(row.OriginalAuthorID),
		ID: row.ID, Author: authorOf(row), Community: communityOf(row), Audience: row.Audience, Listed: id.Unpack(row.Listed),
		Deleted: row.DeletedAt != 0, EditedAt: model.OptionalTime(row.EditedAt), Poll: model.UnpackPoll(row.Poll),
		Visibility: row.InteractionVisibility, Policy: row.InteractionPolicy,
	}
	given := model.Unpack[string](row.Topics)
	p.Topics, p.GivenTopics = allTopics(given, p.Entities), len(given)
	setCounts(p, row)
	return row.ID, p
}

// toRow returns the row of a new post.
func toRow(p *model.Post, givenTopics []string) *ent.Post {
	row := &ent.Post{
		ID: p.ID, SourceID: p.Source(), Text: p.Text, Entities: model.Pack(p.Entities), Media: model.Pack(p.Media), Area: p.Area, Topics: model.Pack(givenTopics),
		OriginalID: int64(p.Original), OriginalAuthorID: int64(p.OriginalAuthor), Audience: p.Audience, Listed: id.Pack(p.Listed),
		InteractionVisibility: p.Visibility, InteractionPolicy: p.Policy, Custom: p.Custom.Column(), Poll: p.Poll.Pack(),
	}
	if p.Community != 0 {
		row.ContributorID = int64(p.Author)
	}
	if p.ExternalID != "" {
		row.ExternalID = []byte(p.ExternalID)
	}
	if p.Kind != "" {
		row.Kind, row.KindKey = &p.Kind, int64(id.Hash(p.Kind))
	}
	return row
}
