package resolvers

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/adminview"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

// This file has what officials read. What they change is in order.go.

type (
	adminResolver       struct{}
	accountResolver     struct{}
	reportGroupResolver struct{}
)

func (*Root) Admin() graph.AdminResolver             { return adminResolver{} }
func (*Root) Account() graph.AccountResolver         { return accountResolver{} }
func (*Root) ReportGroup() graph.ReportGroupResolver { return reportGroupResolver{} }

func (q query) Admin(ctx context.Context) (*adminview.Admin, error) {
	return q.features.AdminView.Lens(q.lens(ctx)).Admin(ctx)
}

func (r viewerResolver) Notices(ctx context.Context, v *view.Viewer, first *int, after *string) (*adminview.NoticeConnection, error) {
	return r.features.AdminView.Lens(v.Lens()).Notices(ctx, paging.Forwards(first, after))
}

func (adminResolver) Account(ctx context.Context, a *adminview.Admin, userID, handle, externalID, phone *string) (*adminview.Account, error) {
	return a.FindAccount(ctx, adminview.Lookup{ID: userID, Handle: handle, ExternalID: externalID, Phone: phone})
}

func (adminResolver) Accounts(ctx context.Context, a *adminview.Admin, search *string, suspended *bool, first *int, after *string) (*adminview.AccountConnection, error) {
	return a.AccountsPage(ctx, orZero(search), suspended, paging.Forwards(first, after))
}

func (adminResolver) ReportQueue(ctx context.Context, a *adminview.Admin, first *int, after *string) (*adminview.ReportGroupConnection, error) {
	return a.QueuePage(ctx, paging.Forwards(first, after))
}

func (adminResolver) Communities(ctx context.Context, a *adminview.Admin, search *string, first *int, after *string) (*adminview.CommunitySummaryConnection, error) {
	return a.CommunitiesPage(ctx, orZero(search), paging.Forwards(first, after))
}

func (adminResolver) AuditLog(ctx context.Context, a *adminview.Admin, subjectID, by *string, first *int, after *string) (*adminview.AuditEntryConnection, error) {
	return a.AuditLogPage(ctx, subjectID, orZero(by), paging.Forwards(first, after))
}

func (adminResolver) Days(ctx context.Context, a *adminview.Admin, count int) ([]*adminview.DayTotals, error) {
	return a.LatestDays(ctx, count)
}

func (adminResolver) ParkedEvents(ctx context.Context, a *adminview.Admin, first *int, after *string) (*adminview.JobConnection, error) {
	return a.ParkedEventsPage(ctx, paging.Forwards(first, after))
}

func (adminResolver) FailingWebhooks(ctx context.Context, a *adminview.Admin, first *int, after *string) (*adminview.JobConnection, error) {
	return a.FailingWebhooksPage(ctx, paging.Forwards(first, after))
}

func (accountResolver) History(ctx context.Context, a *adminview.Account, first *int, after *string) (*adminview.AuditEntryConnection, error) {
	return a.HistoryPage(ctx, paging.Forwards(first, after))
}

func (accountResolver) Reports(ctx context.Context, a *adminview.Account, first *int, after *string) (*view.ReportConnection, error) {
	return withNodeErrors[view.Report](ctx)(a.ReportsPage(ctx, paging.Forwards(first, after)))
}

func (accountResolver) PublicPosts(ctx context.Context, a *adminview.Account, first *int, after *string) (*view.PostConnection, error) {
	return a.PublicPostsPage(ctx, paging.Forwards(first, after))
}

func (reportGroupResolver) Reports(ctx context.Context, g *adminview.ReportGroup, first *int, after *string) (*view.ReportConnection, error) {
	return withNodeErrors[view.Report](ctx)(loaders.LoadWith(ctx, "reports", g, paging.Forwards(first, after), adminview.GroupReports))
}
