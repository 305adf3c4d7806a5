package resolvers

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/feature/favorite"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/favoriteview"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

type favoriteWrites interface {
	Add(ctx context.Context, gate favorite.Gate, item favorite.Item, details *string) (saved *model.Favorite, err error)
	Remove(ctx context.Context, gate favorite.Gate, item favorite.Item) (removed *model.Favorite, err error)
}

type favoriteResolver struct{}

func (*Root) Favorite() graph.FavoriteResolver { return favoriteResolver{} }

func (m mutation) AddFavorite(ctx context.Context, itemType, itemID string, details *string) (*favoriteview.Favorite, error) {
	lens := m.lens(ctx)
	saved, err := m.features.Favorites.Add(ctx, lens, favorite.Item{Type: itemType, ID: itemID}, details)
	if err != nil {
		return nil, err
	}
	return m.features.FavoriteView.Lens(lens.Renewed()).Favorite(ctx, saved)
}

func (m mutation) RemoveFavorite(ctx context.Context, itemType, itemID string) (*favoriteview.Favorite, error) {
	lens := m.lens(ctx)
	removed, err := m.features.Favorites.Remove(ctx, lens, favorite.Item{Type: itemType, ID: itemID})
	if err != nil {
		return nil, err
	}
	return m.features.FavoriteView.Lens(lens.Renewed()).Favorite(ctx, removed)
}

func (r viewerResolver) Favorites(ctx context.Context, v *view.Viewer, itemType *string, first *int, after *string) (*favoriteview.FavoriteConnection, error) {
	return r.features.FavoriteView.Lens(v.Lens()).Saved(ctx, itemType, paging.Forwards(first, after))
}

func (r viewerResolver) HasFavorited(ctx context.Context, v *view.Viewer, itemType string, itemIDs []string) ([]bool, error) {
	return r.features.FavoriteView.Lens(v.Lens()).HasFavorited(ctx, itemType, itemIDs)
}

func (favoriteResolver) Post(ctx context.Context, f *favoriteview.Favorite) (*view.Post, error) {
	return loaders.Load(ctx, "savedPost", f, favoriteview.SavedPosts)
}

func (r postResolver) ViewerHasFavorited(ctx context.Context, p *view.Post) (*bool, error) {
	saved, err := loaders.Load(ctx, "favorited", p, r.features.FavoriteView.Favorited)
	return &saved, err
}
