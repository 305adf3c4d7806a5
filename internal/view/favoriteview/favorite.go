// Package favoriteview is the gate's part for favorites, which only their owner sees.
package favoriteview

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/favorite"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// View makes the lenses of this package.
type View struct {
	gate      *view.Gate
	favorites *favorite.Service
}

// New returns the view, and adds its part to the gate.
func New(gate *view.Gate, favorites *favorite.Service) *View {
	v := &View{gate, favorites}
	gate.Add(view.Part{
		Archive: []view.ArchiveFile{view.ArchiveList("favorites", v.Lens, (*Lens).all, record)},
	})
	return v
}

// Lens reads favorites through a view.Lens.
type Lens struct {
	favorites *favorite.Service
	access    view.Access
}

// Lens returns a lens that reads favorites through l.
func (v *View) Lens(l *view.Lens) *Lens { return &Lens{v.favorites, v.gate.Access(l)} }

// The connections and edges of the API.
type (
	// FavoriteConnection is a page of favorites.
	FavoriteConnection = paging.Connection[Favorite]
	// FavoriteEdge is an item of such a page.
	FavoriteEdge = paging.Edge[Favorite]
)

// Favorite is one of the viewer's favorites.
type Favorite struct {
	row  *model.Favorite
	lens *Lens
	view.Batched[Favorite]
}

func (f *Favorite) ID() id.Global        { return id.Global{Kind: id.Favorite, ID: f.row.ID} }
func (f *Favorite) ItemType() string     { return f.row.ItemType }
func (f *Favorite) ItemID() string       { return f.row.ItemID }
func (f *Favorite) Details() *string     { return f.row.Details }
func (f *Favorite) CreatedAt() time.Time { return f.row.ID.Time() }

// Favorite builds the result for a favorite that the viewer has just added or removed. It returns nil if own
// is nil.
func (l *Lens) Favorite(ctx context.Context, own *model.Favorite) (*Favorite, error) {
	if err := l.access.Authenticate(ctx); err != nil || own == nil {
		return nil, err
	}
	return &Favorite{row: own, lens: l}, nil
}

// Saved returns a page of the viewer's favorites, of one type or of all.
func (l *Lens) Saved(ctx context.Context, itemType *string, args paging.Args) (*FavoriteConnection, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	if itemType != nil {
		if err := favorite.CheckType(*itemType); err != nil {
			return nil, err
		}
	}
	li := paging.RowList(cursor.Favorites, func(row *model.Favorite) id.ID { return row.ID },
		func(ctx context.Context, r model.Range) ([]*model.Favorite, bool, error) {
			return l.favorites.Scan(ctx, l.access.Snapshot(), r, itemType)
		},
		paging.Unchecked(func(row *model.Favorite) *Favorite { return &Favorite{row: row, lens: l} }))
	li.Batch = view.FormBatch[Favorite]
	return li.Page(ctx, l.access, l.access.Viewer(), args)
}

// HasFavorited reports for each id whether the viewer has saved it.
func (l *Lens) HasFavorited(ctx context.Context, itemType string, itemIDs []string) ([]bool, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	if len(itemIDs) > view.MaxIDs {
		return nil, fault.TooMuch("itemIds", view.MaxIDs, "hasFavorited takes at most %d ids. Split the list.", view.MaxIDs)
	}
	if err := favorite.CheckType(itemType); err != nil {
		return nil, err
	}
	items := slice.Map(itemIDs, func(itemID string) favorite.Item { return favorite.Item{Type: itemType, ID: itemID} })
	return l.favorites.Has(ctx, l.access.Snapshot(), l.access.Viewer(), items)
}

// Favorited reports for each post whether the viewer has saved it.
func (v *View) Favorited(ctx context.Context, posts []*view.Post) ([]bool, error) {
	l := v.Lens(posts[0].Lens())
	if l.access.Viewer() == 0 {
		return make([]bool, len(posts)), nil
	}
	items := slice.Map(posts, func(p *view.Post) favorite.Item { return favorite.Item{Type: model.PostItem, ID: p.ID().String()} })
	return l.favorites.Has(ctx, l.access.Snapshot(), l.access.Viewer(), items)
}

// SavedPosts returns the post that each favorite refers to, or nil if the item is not a post or the viewer may
// not see it.
func SavedPosts(ctx context.Context, favorites []*Favorite) ([]*view.Post, error) {
	return favorites[0].lens.access.Posts(ctx, slice.Map(favorites, func(f *Favorite) id.ID {
		if f.row.ItemType != model.PostItem {
			return 0
		}
		return id.Post.Parse(f.row.ItemID)
	}))
}

func (l *Lens) all(ctx context.Context, args paging.Args) (*FavoriteConnection, error) {
	return l.Saved(ctx, nil, args)
}

func record(f *Favorite) view.Record {
	return view.Record{"itemType": f.ItemType(), "itemId": f.ItemID(), "details": f.Details(), "createdAt": f.CreatedAt()}
}
