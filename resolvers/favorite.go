package resolvers

import (
	"context"

	"github.com/kith/kith/internal/feature/favorite"
	"github.com/kith/kith/internal/view"
)

func (m mutation) AddFavorite(ctx context.Context, itemType, itemID string, details *string) (*view.Favorite, error) {
	lens := m.lens(ctx)
	saved, err := m.features.Favorites.Add(ctx, lens, favorite.Item{Type: itemType, ID: itemID}, details)
	if err != nil {
		return nil, err
	}
	return lens.Renewed().Favorite(ctx, saved)
}

func (m mutation) RemoveFavorite(ctx context.Context, itemType, itemID string) (*view.Favorite, error) {
	lens := m.lens(ctx)
	removed, err := m.features.Favorites.Remove(ctx, lens, favorite.Item{Type: itemType, ID: itemID})
	if err != nil {
		return nil, err
	}
	return lens.Renewed().Favorite(ctx, removed)
}

func (viewerResolver) Favorites(ctx context.Context, v *view.Viewer, itemType *string, first *int, after *string) (*view.FavoriteConnection, error) {
	return v.Saved(ctx, itemType, view.Forwards(first, after))
}

func (viewerResolver) HasFavorited(ctx context.Context, v *view.Viewer, itemType string, itemIDs []string) ([]bool, error) {
	return v.HasFavorited(ctx, itemType, itemIDs)
}

func (favoriteResolver) Post(ctx context.Context, f *view.Favorite) (*view.Post, error) {
	return load(ctx).SavedPost(ctx, f)
}

func (postResolver) ViewerHasFavorited(ctx context.Context, p *view.Post) (*bool, error) {
	saved, err := load(ctx).Favorited(ctx, p)
	return &saved, err
}
