package resolvers

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/moderation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

type moderationWrites interface {
	Report(ctx context.Context, gate moderation.Gate, subject id.Global, reason string) (open id.ID, err error)
	RemoveContent(ctx context.Context, order model.Order, subject id.Global) error
	Resolve(ctx context.Context, order model.Order, decided moderation.Resolution) error
}

func (q query) Reports(ctx context.Context, open bool, first *int, after *string) (*view.ReportConnection, error) {
	return withNodeErrors[view.Report](ctx)(q.lens(ctx).Reports(ctx, open, paging.Forwards(first, after)))
}

func (m mutation) Report(ctx context.Context, subjectID, reason string) (*string, error) {
	open, err := m.features.Moderation.Report(ctx, m.lens(ctx), id.Parse(subjectID), reason)
	return new(id.Global{Kind: id.Report, ID: open}.String()), err
}
