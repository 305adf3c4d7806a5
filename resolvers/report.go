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
	Resolve(ctx context.Context, gate moderation.Gate, target id.ID, action model.ReportAction) error
	SetSuspended(ctx context.Context, gate moderation.Gate, user id.ID, suspended bool) error
}

func (q query) Reports(ctx context.Context, open bool, first *int, after *string) (*view.ReportConnection, error) {
	return withNodeErrors[view.Report](ctx)(q.lens(ctx).Reports(ctx, open, paging.Forwards(first, after)))
}

func (m mutation) Report(ctx context.Context, subjectID, reason string) (*string, error) {
	open, err := m.features.Moderation.Report(ctx, m.lens(ctx), id.Parse(subjectID), reason)
	return new(id.Global{Kind: id.Report, ID: open}.String()), err
}

func (m mutation) ResolveReport(ctx context.Context, reportID string, action model.ReportAction) (*view.Report, error) {
	target := id.Report.Parse(reportID)
	return writeThenRead(ctx, m, (*view.Lens).Report, func(lens *view.Lens) (id.ID, error) {
		return target, m.features.Moderation.Resolve(ctx, lens, target, action)
	})
}

func (m mutation) SetSuspended(ctx context.Context, userID string, suspended bool) (*view.User, error) {
	user := id.User.Parse(userID)
	return writeThenRead(ctx, m, (*view.Lens).UserDespiteBlock, func(lens *view.Lens) (id.ID, error) {
		return user, m.features.Moderation.SetSuspended(ctx, lens, user, suspended)
	})
}
