package post

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// Imported is a post from a file. Its id, author, community, content, audience, kind and external id are stored.
type Imported struct {
	model.Post
	Key bulk.Key
}

// SetAudience sets the audience that a file names, or PUBLIC if the name is empty. A file has no
// audience lists, so an audience that needs one becomes ONLY_ME. Any other choice could show the
// post to someone whom the list excluded. The same goes for a community's post that was not for all its
// readers. in is that community, or zero.
func (p *Imported) SetAudience(name string, in id.ID) error {
	err := p.Audience.UnmarshalGQL(cmp.Or(name, string(model.AudiencePublic)))
	switch {
	case in != 0 && (p.Audience == model.AudiencePublic || p.Audience == model.AudienceCommunity):
		p.Audience, p.Community = model.AudienceCommunity, in
	case p.Audience == model.AudienceCommunity:
		return fault.BadInput("audience", "the audience COMMUNITY needs a community_id")
	case in != 0, p.Audience.HasList():
		p.Audience = model.AudienceOnlyMe
	}
	return err
}

// Check refuses a text or a kind that Create would refuse.
func (p *Imported) Check() error {
	if err := TextLimit().Check("text", p.Text); err != nil || p.Kind == "" {
		return err
	}
	return CheckKind(&p.Kind)
}

// Repeats reports whether p is the same post as one that was stored earlier, or that post with a narrower
// audience. If that one has been edited since, only the authors are compared.
func (p *Imported) Repeats(earlier *model.Post) bool {
	return p.Author == earlier.Author &&
		(earlier.EditedAt != nil || p.Text == earlier.Text && (p.Audience == earlier.Audience && p.Community == earlier.Community || Narrows(p.Audience, earlier.Audience)))
}

// Narrows reports whether an audience that a file can name is a proper part of a stored one.
func Narrows(imported, stored model.Audience) bool {
	widestFirst := []model.Audience{model.AudiencePublic, model.AudienceFollowers, model.AudienceFriends, model.AudienceOnlyMe}
	if stored.HasList() || stored == model.AudienceCommunity {
		return imported == model.AudienceOnlyMe
	}
	return slices.Index(widestFirst, imported) > slices.Index(widestFirst, stored)
}

// Amendable reports whether an import may change more of a stored post than its external id.
func Amendable(stored *model.Post) bool {
	return bulk.IsBackdated(stored.ID) && stored.EditedAt == nil
}

// FindImported returns the id of the post that has each key. It also returns the reservations that it came
// across.
func (s *Service) FindImported(ctx context.Context, keys []bulk.Key) (posts map[bulk.Key]id.ID, reservations []id.ID, err error) {
	holders, err := bulk.FindAll(ctx, s.shards, keys)
	if err != nil {
		return nil, nil, err
	}
	var doubtful []id.ID
	for _, ids := range holders {
		for _, holder := range ids {
			if !bulk.IsBackdated(holder) { // An import stores a key only together with its post.
				doubtful = append(doubtful, holder)
			}
		}
	}
	existing, err := shard.Gather(ctx, s.shards, doubtful, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]id.ID, error) {
		return db.Post.Query().Where(shard.Keyed(post.FieldID, ids...)).IDs(ctx)
	})
	slices.Sort(existing)
	posts = make(map[bulk.Key]id.ID, len(holders))
	for key, ids := range holders {
		for _, holder := range ids {
			if _, exists := slices.BinarySearch(existing, holder); exists || bulk.IsBackdated(holder) {
				posts[key] = holder
			} else {
				reservations = append(reservations, holder)
			}
		}
	}
	return posts, reservations, err
}

// FreeKeys is FindImported for an import that is about to use the keys that no post has. It deletes their
// reservations, so that a creation which is under way starts again.
func (s *Service) FreeKeys(ctx context.Context, keys []bulk.Key) (map[bulk.Key]id.ID, error) {
	for {
		posts, reservations, err := s.FindImported(ctx, keys)
		settled := true
		for n := 0; n < len(reservations) && err == nil; n++ {
			var released bool
			released, err = s.release(ctx, reservations[n])
			settled = settled && released // One that is gone may have become a post.
		}
		if settled || err != nil {
			return posts, err
		}
	}
}

// Stored returns the posts from the database.
func (s *Service) Stored(ctx context.Context, ids []id.ID) (map[id.ID]*model.Post, error) {
	return shard.ByID(s.shards, readPosts, toPost)(ctx, ids)
}

// Import stores checked posts with their keys, without events or invalidation. The caller binds the files of a
// community's post afterwards.
func (s *Service) Import(ctx context.Context, posts []*Imported) error {
	if err := s.pipeline.MarkUp(ctx, content.Context{}, slice.Map(posts, func(p *Imported) *model.Content { return &p.Content })...); err != nil {
		return err
	}
	return bulk.Write(ctx, s.shards, posts, func(p *Imported) id.Slot { return p.ID.Slot() }, s.insertImported)
}

func (s *Service) insertImported(ctx context.Context, tx *shard.Tx, posts []*Imported) error {
	if err := bulk.Keep(ctx, tx, posts, func(p *Imported) (id.ID, bulk.Key) { return p.ID, p.Key }); err != nil {
		return err
	}
	var tagged []*ent.Tag
	var contributions []*ent.Contribution
	for _, p := range posts {
		if p.Community != 0 {
			contributions = append(contributions, &ent.Contribution{ID: p.ID, AuthorID: p.Author})
			continue
		}
		p.Topics = allTopics(nil, p.Entities)
		tagged = append(tagged, tagRows(tx, &p.Post)...)
		if err := (media.Attached{To: id.Post.Of(p.ID), Files: p.Media}).Bind(ctx, tx); err != nil {
			return err
		}
	}
	if err := errors.Join(bulk.Insert(ctx, tx, tagged, shard.Insert), bulk.Insert(ctx, tx, contributions, shard.Insert)); err != nil {
		return err
	}
	s.index.Added(tx, slice.Map(posts, func(p *Imported) id.ID { return p.ID })...)
	return bulk.Insert(ctx, tx, slice.Map(posts, func(p *Imported) *ent.Post { return toRow(&p.Post, nil) }), shard.Insert)
}

// Amend gives stored posts the external id, kind, custom data and files that they lack and that their amended
// versions have. If such a version is ONLY_ME, so is the post afterwards. It emits no event and invalidates nothing.
func (s *Service) Amend(ctx context.Context, amended map[id.ID]*model.Post) error {
	return bulk.Write(ctx, s.shards, slices.Sorted(maps.Keys(amended)), id.ID.Slot, func(ctx context.Context, tx *shard.Tx, ids []id.ID) error {
		rows, err := tx.Post.Query().Where(shard.Keyed(post.FieldID, ids...), shard.Locked).All(ctx)
		for n := 0; n < len(rows) && err == nil; n++ {
			err = s.amend(ctx, tx, rows[n], amended[rows[n].ID])
		}
		if err != nil {
			return err
		}
		return bulk.Insert(ctx, tx, rows, shard.Upsert)
	})
}

func (s *Service) amend(ctx context.Context, tx *shard.Tx, row *ent.Post, amended *model.Post) error {
	wanted := toRow(amended, nil)
	if row.ExternalID == nil {
		row.ExternalID = wanted.ExternalID
	}
	_, before := toPost(row)
	if !Amendable(before) {
		return nil
	}
	row.Revision++
	if row.Kind == nil {
		row.Kind, row.KindKey = wanted.Kind, wanted.KindKey
	}
	if len(row.Custom) == 0 {
		row.Custom = wanted.Custom
	}
	if Narrows(amended.Audience, row.Audience) {
		row.Audience, row.Listed = amended.Audience, nil
		_, after := toPost(row)
		updateTags(tx, before, after)
		s.index.Changed(tx, row.ID)
	}
	if len(row.Media) > 0 {
		return nil
	}
	row.Media = wanted.Media
	if before.Community != 0 {
		return nil // The caller binds them.
	}
	return media.Attached{To: id.Post.Of(row.ID), Files: amended.Media}.Bind(ctx, tx)
}
