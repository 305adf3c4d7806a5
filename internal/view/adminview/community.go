package adminview

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/internal/view/paging"
)

// CommunitySummary is a community as an official sees it. Of a secret one it holds nothing that a member wrote, and
// names no member.
type CommunitySummary struct {
	ID                id.Global
	ExternalID        *string
	Name, Description *string
	Access            model.CommunityAccess
	MemberCount       int
	Owner             *Account
	CreatedAt         time.Time
}

// CommunitiesPage returns a page of the communities that match the search, which may be empty.
func (a *Admin) CommunitiesPage(ctx context.Context, search string, args paging.Args) (*CommunitySummaryConnection, error) {
	search = strings.TrimSpace(search)
	if err := text.Characters(searchCharacters).Check("search", search); err != nil {
		return nil, err
	}
	byExternalID, err := a.sources.Communities.ByExternalIDs(ctx, []string{search})
	if err != nil {
		return nil, err
	}
	named := cmp.Or(byExternalID[search], &model.Community{ID: id.Community.Parse(search)}).ID
	return paging.List[CommunitySummary]{Kind: cursor.AllCommunities, Whole: true, Admit: paging.ByItem(a.communities),
		Scan: paging.Single(func(ctx context.Context, r model.Range) (model.Run, error) {
			run, err := a.sources.Communities.ScanAll(ctx, r, strings.Fields(search)...)
			return shard.Including(run, r, named), err
		}),
	}.Page(ctx, a.access, 0, args)
}

func (a *Admin) communities(ctx context.Context, ids []id.ID) ([]*CommunitySummary, error) {
	rows, err := a.sources.Communities.Communities.Get(ctx, a.access.Snapshot(), ids)
	if err != nil {
		return nil, err
	}
	return slice.WhereKept(rows, func(row *model.Community) bool { return row != nil && !row.Deleted }, func(rows []*model.Community) ([]*CommunitySummary, error) {
		counts, countErr := a.sources.Communities.MemberCounts.Get(ctx, a.access.Snapshot(), slice.Map(rows, func(row *model.Community) id.ID { return row.ID }))
		owners, err := a.accounts(ctx, slice.Map(rows, func(row *model.Community) id.ID { return row.Owner }))
		if err = cmp.Or(countErr, err); err != nil {
			return nil, err
		}
		summaries := make([]*CommunitySummary, len(rows))
		for n, row := range rows {
			summaries[n] = summarise(row, *cmp.Or(counts[n], new(0)), owners[n])
		}
		return summaries, nil
	})
}

func summarise(row *model.Community, members int, owner *Account) *CommunitySummary {
	summary := &CommunitySummary{ID: id.Community.Of(row.ID), ExternalID: unlessZero(row.ExternalID), Access: row.Access, MemberCount: members, CreatedAt: row.ID.Time()}
	if row.Access != model.AccessSecret {
		summary.Name, summary.Description, summary.Owner = &row.Name, row.Description, owner
	}
	return summary
}
