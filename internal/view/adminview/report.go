package adminview

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/moderation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// ReportGroup is the open reports of one subject.
type ReportGroup struct {
	group  *moderation.Group
	author *Account
	admin  *Admin
	view.Batched[ReportGroup]
}

func (g *ReportGroup) SubjectID() id.Global       { return g.group.Subject }
func (g *ReportGroup) Author() *Account           { return g.author }
func (g *ReportGroup) ReportCount() int           { return g.group.Count }
func (g *ReportGroup) FirstReportedAt() time.Time { return g.group.First.Time() }

// QueuePage returns a page of the groups. It walks the open reports from the oldest, and a group stands at its first.
func (a *Admin) QueuePage(ctx context.Context, args paging.Args) (*ReportGroupConnection, error) {
	return paging.List[ReportGroup]{Kind: cursor.ReportQueue, Ascending: true, Whole: true, Batch: view.FormBatch[ReportGroup], Admit: paging.ByItem(a.groupsLedBy),
		Scan: paging.Single(func(ctx context.Context, r model.Range) (model.Run, error) {
			return a.sources.Moderation.Scan(ctx, true, r)
		}),
	}.Page(ctx, a.access, 0, args)
}

func (a *Admin) groupsLedBy(ctx context.Context, reports []id.ID) ([]*ReportGroup, error) {
	led, err := a.sources.Moderation.GroupsLedBy(ctx, reports)
	if err != nil {
		return nil, err
	}
	return slice.WhereKept(reports, func(first id.ID) bool { return led[first] != nil }, func(firsts []id.ID) ([]*ReportGroup, error) {
		authors, err := a.accounts(ctx, slice.Map(firsts, func(first id.ID) id.ID { return led[first].Author }))
		groups := make([]*ReportGroup, len(firsts))
		for n, author := range authors {
			groups[n] = &ReportGroup{group: led[firsts[n]], author: author, admin: a}
		}
		return groups, err
	})
}

// GroupReports returns a page of each group's reports.
func GroupReports(ctx context.Context, groups []*ReportGroup, args paging.Args) ([]*view.ReportConnection, error) {
	a := groups[0].admin
	subjects := slice.Map(groups, func(g *ReportGroup) id.ID { return g.group.Subject.ID })
	return a.access.ReportList(a.sources.Moderation.ScanBySubject).Pages(ctx, a.access, subjects, args)
}
