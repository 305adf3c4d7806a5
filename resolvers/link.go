package resolvers

import (
	"context"
	"time"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/linkview"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

type linkWrites interface {
	Create(ctx context.Context, owner id.ID, target string, expiresAt *time.Time, idempotencyKey *string) (created id.ID, err error)
	Delete(ctx context.Context, owner, target id.ID) error
}

type linkResolver struct{}

func (*Root) ShortLink() graph.ShortLinkResolver { return linkResolver{} }

func (r viewerResolver) ShortLinks(ctx context.Context, v *view.Viewer, first *int, after *string) (*linkview.ShortLinkConnection, error) {
	return withNodeErrors[linkview.ShortLink](ctx)(r.features.LinkView.Lens(v.Lens()).Links(ctx, paging.Forwards(first, after)))
}

func (linkResolver) Clicks(ctx context.Context, s *linkview.ShortLink, by model.ClickDimension) ([]*model.ClickCount, error) {
	counts, err := loaders.LoadWith(ctx, "clicks", s, by, linkview.Clicks)
	shown := make([]*model.ClickCount, len(counts))
	for n := range counts {
		shown[n] = &counts[n]
	}
	return shown, err
}

func (linkResolver) ClickCount(ctx context.Context, s *linkview.ShortLink) (total int, err error) {
	counts, err := loaders.LoadWith(ctx, "clicks", s, model.ByDevice, linkview.Clicks)
	for _, c := range counts {
		total += c.Count
	}
	return total, err
}

func (m mutation) CreateShortLink(ctx context.Context, url string, expiresAt *time.Time, idempotencyKey *string) (*linkview.ShortLink, error) {
	return create(ctx, m, readerVia(m.features.LinkView.Lens, (*linkview.Lens).ShortLink), func(owner id.ID) (id.ID, error) {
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
