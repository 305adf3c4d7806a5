package resolvers

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
)

func (viewerResolver) ShortLinks(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.ShortLinkConnection, error) {
	return page[view.ShortLink](ctx)(v.Links(ctx, view.Forwards(first, after)))
}

func (linkResolver) Clicks(ctx context.Context, s *view.ShortLink, by model.ClickDimension) ([]*model.ClickCount, error) {
	counts, err := load(ctx).Clicks(ctx, s, by)
	shown := make([]*model.ClickCount, len(counts))
	for n := range counts {
		shown[n] = &counts[n]
	}
	return shown, err
}

func (linkResolver) ClickCount(ctx context.Context, s *view.ShortLink) (total int, err error) {
	counts, err := load(ctx).Clicks(ctx, s, model.ByDevice)
	for _, c := range counts {
		total += c.Count
	}
	return total, err
}

func (m mutation) CreateShortLink(ctx context.Context, url string, expiresAt *time.Time, idempotencyKey *string) (*view.ShortLink, error) {
	return create(ctx, m, (*view.Lens).ShortLink, func(owner id.ID) (id.ID, error) {
		return m.features.Links.Create(ctx, owner, url, expiresAt, idempotencyKey)
	})
}

func (m mutation) DeleteShortLink(ctx context.Context, linkID string) (*string, error) {
	owner, err := m.lens(ctx).ViewerID(ctx)
	if err != nil {
		return nil, err
	}
	return &linkID, m.features.Links.Delete(ctx, owner, id.ShortLink.Parse(linkID))
}
