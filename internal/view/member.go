package view

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// CommunityMemberConnection is a page of a community's members.
type CommunityMemberConnection struct {
	page *UserConnection
	// statuses has the status of each membership on the page, by its position.
	statuses map[id.ID]model.MemberStatus
}

// CommunityMemberEdge is an item of such a page.
type CommunityMemberEdge struct {
	Node *User
	Role model.CommunityRole
	edge *UserEdge
}

func (e *CommunityMemberEdge) Cursor() string      { return e.edge.Cursor() }
func (e *CommunityMemberEdge) JoinedAt() time.Time { return e.edge.JoinedAt() }

func (c *CommunityMemberConnection) Nodes() []*User             { return c.page.Nodes() }
func (c *CommunityMemberConnection) PageInfo() *paging.PageInfo { return &c.page.PageInfo }

// Users returns the same page without the roles.
func (c *CommunityMemberConnection) Users() *UserConnection { return c.page }

func (c *CommunityMemberConnection) Edges() []*CommunityMemberEdge {
	edges := make([]*CommunityMemberEdge, len(c.page.Edges))
	for n := range edges {
		edge := &c.page.Edges[n]
		edges[n] = &CommunityMemberEdge{edge.Node, c.statuses[edge.Position()].Role(), edge}
	}
	return edges
}

// Roll says which of a community's people are asked for.
type Roll struct {
	// Status is community.AnyRole for all members.
	Status model.MemberStatus
	Page   paging.Args
}

func (r Roll) isOfMembers() bool { return r.Status == community.AnyRole || r.Status.IsMember() }

// Rolls returns a page of those who have a status in each community. Whoever reads a community reads its members,
// and only moderators read the other lists.
func Rolls(ctx context.Context, communities []*Community, asked Roll) ([]*CommunityMemberConnection, error) {
	l, places := communities[0].lens, placesByID(communities)
	service, rows := l.gate.features.Communities, map[id.ID]*community.Row{}
	statuses := map[id.ID]model.MemberStatus{}
	pages, err := paging.List[User]{Kind: cursor.CommunityMembers, Batch: FormBatch[User],
		Closed: func(of id.ID) bool {
			return !privacy.ReadsCommunity(places[of]) || !asked.isOfMembers() && !privacy.Moderates(places[of])
		},
		Scan: func(ctx context.Context, ranges []model.Range) (runs []model.Run, err error) {
			runs, rows, err = service.Scan(ctx, asked.Status, ranges)
			for position, row := range rows {
				statuses[position] = row.Status
			}
			return runs, err
		},
		Admit: func(ctx context.Context, entries []model.Entry) ([]*User, error) {
			return l.users(ctx, slice.Map(entries, func(e model.Entry) id.ID {
				row := rows[e.Position]
				if row == nil || !privacy.ListsOnRoll(places[row.Community], row.Status, l.facts.Circle[row.User]) {
					return 0
				}
				return row.User
			}), anyStanding)
		},
	}.Pages(ctx, l, slice.Map(communities, communityID), asked.Page)
	return slice.Map(pages, func(page *UserConnection) *CommunityMemberConnection {
		return &CommunityMemberConnection{page, statuses}
	}), err
}
