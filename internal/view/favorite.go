package view

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/favorite"
	"github.com/kith/kith/internal/model"
)

// Favorite is one of the viewer's favorites.
type Favorite struct {
	row  *model.Favorite
	lens *Lens
	seat Seat[Favorite]
}

func (f *Favorite) ID() id.Global        { return id.Global{Kind: id.Favorite, ID: f.row.ID} }
func (f *Favorite) ItemType() string     { return f.row.ItemType }
func (f *Favorite) ItemID() string       { return f.row.ItemID }
func (f *Favorite) Details() *string     { return f.row.Details }
func (f *Favorite) CreatedAt() time.Time { return f.row.ID.Time() }
func (f *Favorite) Seat() Seat[Favorite] { return f.seat }

// Favorite shows what the viewer has just added or removed, which may be nil.
func (l *Lens) Favorite(ctx context.Context, own *model.Favorite) (*Favorite, error) {
	if err := l.signIn(ctx); err != nil || own == nil {
		return nil, err
	}
	return &Favorite{row: own, lens: l}, nil
}

// Saved returns a page of the viewer's favorites, of one type or of all.
func (v *Viewer) Saved(ctx context.Context, itemType *string, paging Paging) (*FavoriteConnection, error) {
	l := v.user.lens
	if itemType != nil {
		if err := favorite.CheckType(*itemType); err != nil {
			return nil, err
		}
	}
	li := rowList(cursor.Favorites, func(row *model.Favorite) id.ID { return row.ID },
		func(ctx context.Context, r model.Range) ([]*model.Favorite, bool, error) {
			return l.gate.features.Favorites.Scan(ctx, l.snapshot, r, itemType)
		},
		asIs(func(row *model.Favorite) *Favorite { return &Favorite{row: row, lens: l} }))
	li.seat = func(all []*Favorite) { seatAll(all, func(f *Favorite) *Seat[Favorite] { return &f.seat }) }
	return li.page(ctx, l, l.viewer.ID, paging)
}

// HasFavorited reports for each id whether the viewer has saved it.
func (v *Viewer) HasFavorited(ctx context.Context, itemType string, itemIDs []string) ([]bool, error) {
	l := v.user.lens
	if len(itemIDs) > maxNodes {
		return nil, fault.TooMuch("itemIds", maxNodes, "hasFavorited takes at most %d ids. Split the list.", maxNodes)
	}
	if err := favorite.CheckType(itemType); err != nil {
		return nil, err
	}
	items := slice.Map(itemIDs, func(itemID string) favorite.Item { return favorite.Item{Type: itemType, ID: itemID} })
	return l.gate.features.Favorites.Has(ctx, l.snapshot, l.viewer.ID, items)
}

// Favorited reports for each post whether the viewer has saved it.
func Favorited(ctx context.Context, posts []*Post) ([]bool, error) {
	l := posts[0].lens()
	if l.anonymous() {
		return make([]bool, len(posts)), nil
	}
	items := slice.Map(posts, func(p *Post) favorite.Item { return favorite.Item{Type: model.PostItem, ID: p.ID().String()} })
	return l.gate.features.Favorites.Has(ctx, l.snapshot, l.viewer.ID, items)
}

// SavedPosts returns the post of each favorite, if it is one and the viewer sees it.
func SavedPosts(ctx context.Context, favorites []*Favorite) ([]*Post, error) {
	return favorites[0].lens.postsNamed(ctx, slice.Map(favorites, func(f *Favorite) id.ID {
		if f.row.ItemType != model.PostItem {
			return 0
		}
		return id.Post.Parse(f.row.ItemID)
	}))
}
