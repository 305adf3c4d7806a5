package post

import (
	"cmp"
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// Imported is a post from a file. Its id, author, text and audience are stored.
type Imported struct {
	model.Post
	Key bulk.Key
}

// SetAudience sets the audience that a file names, or PUBLIC if the name is empty. A file has no
// audience lists, so an audience that needs one becomes ONLY_ME. Any other choice could show the
// post to someone whom the list excluded.
func (p *Imported) SetAudience(name string) error {
	err := p.Audience.UnmarshalGQL(cmp.Or(name, string(model.AudiencePublic)))
	if p.Audience.HasList() {
		p.Audience = model.AudienceOnlyMe
	}
	return err
}

// Check refuses a text that Create would refuse.
func (p *Imported) Check() error { return TextLimit().Require("text", p.Text) }

// Repeats reports whether p is the same post as one that was imported earlier. If that one has been
// edited since, only the authors are compared.
func (p *Imported) Repeats(earlier *model.Post) bool {
	return p.Author == earlier.Author && (earlier.EditedAt != nil || p.Text == earlier.Text && p.Audience == earlier.Audience)
}

// Stored returns the posts from the database.
func (s *Service) Stored(ctx context.Context, ids []id.ID) (map[id.ID]*model.Post, error) {
	return shard.ByID(s.shards, readPosts, toPost)(ctx, ids)
}

// Import stores checked posts with their keys, without events or invalidation.
func (s *Service) Import(ctx context.Context, posts []*Imported) error {
	if err := s.pipeline.MarkUp(ctx, nil, slice.Map(posts, func(p *Imported) *model.Content { return &p.Content })...); err != nil {
		return err
	}
	return bulk.Write(ctx, s.shards, posts, func(p *Imported) id.Slot { return p.ID.Slot() }, insertImported)
}

func insertImported(ctx context.Context, tx *shard.Tx, posts []*Imported) error {
	if err := bulk.Keep(ctx, tx, posts, func(p *Imported) (id.ID, bulk.Key) { return p.ID, p.Key }); err != nil {
		return err
	}
	var tagged []*ent.Tag
	for _, p := range posts {
		p.Topics = allTopics(nil, p.Entities)
		tagged = append(tagged, tagRows(tx, &p.Post)...)
	}
	if err := bulk.Insert(ctx, tx, tagged, shard.Insert); err != nil {
		return err
	}
	return bulk.Insert(ctx, tx, slice.Map(posts, func(p *Imported) *ent.Post { return toRow(&p.Post, nil) }), shard.Insert)
}
