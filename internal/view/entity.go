package view

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// TextEntity is a hashtag, link or mention in a text. It refers only to something that the viewer may see.
type TextEntity struct {
	Kind       model.TextEntityKind
	Start, End int
	User       *User
	Topic      *Topic
	URL        *string
}

// PostEntities returns the entities of each post.
func PostEntities(ctx context.Context, posts []*Post) ([][]*TextEntity, error) {
	return posts[0].Lens().entities(ctx, slice.Map(posts, func(p *Post) *model.Content { return &p.row.Content }))
}

// CommentEntities returns the entities of each comment.
func CommentEntities(ctx context.Context, comments []*Comment) ([][]*TextEntity, error) {
	return comments[0].author.lens.entities(ctx, slice.Map(comments, func(c *Comment) *model.Content { return &c.row.Content }))
}

// entities returns the entities of each text. A mention of a hidden user is left out, so it looks the same as
// a mention of a handle that does not exist.
func (l *Lens) entities(ctx context.Context, texts []*model.Content) ([][]*TextEntity, error) {
	spans := 0
	for _, c := range texts {
		spans += len(c.Entities)
	}
	if err := budget.SpendChecks(ctx, spans); err != nil {
		return nil, err
	}
	named := slices.Compact(slices.Sorted(slices.Values(slices.Concat(slice.Map(texts, (*model.Content).Mentioned)...))))
	users, err := l.users(ctx, named, privacy.ListsUser)
	if err != nil {
		return nil, err
	}
	FormBatch(slice.Present(users))
	shown := make([][]*TextEntity, len(texts))
	for n, c := range texts {
		for _, e := range c.Entities {
			span := &TextEntity{Kind: e.Kind, Start: e.Start, End: e.End}
			switch e.Kind {
			case model.Hashtag:
				span.Topic = &Topic{e.Value, l}
			case model.Link:
				span.URL = &e.Value
			case model.Mention:
				at, _ := slices.BinarySearch(named, e.User)
				span.User = users[at]
				if span.User == nil {
					continue
				}
			}
			shown[n] = append(shown[n], span)
		}
		if len(shown[n]) > 0 {
			if err := budget.SpendItems(ctx, len(shown[n])); err != nil {
				return nil, err
			}
		}
	}
	return shown, nil
}

// Mentioned returns the users whom the entities mention, without duplicates.
func Mentioned(entities []*TextEntity) (users []*User) {
	for _, e := range entities {
		if e.User != nil && !slices.Contains(users, e.User) {
			users = append(users, e.User)
		}
	}
	return users
}
