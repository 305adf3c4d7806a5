package community

import (
	"context"
	"fmt"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/membership"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const lookupsPerRead = 200

// The indexes. byUser is on the user and the community, and the others end with the id.
const (
	byUser   = "membership_user_id_community_id"
	byStatus = "membership_community_id_status_id_slot"
	byMember = "membership_community_id_is_member_id_slot"
)

// Row is a stored membership.
type Row struct {
	Seat
	model.Membership
}

// Seat names one user's place in one community.
type Seat struct{ Community, User id.ID }

func (s Seat) slot() id.Slot { return s.Community.Slot() }

// readRows reads through an index, or by the primary key if index is empty.
func readRows(ctx context.Context, db *shard.DB, index string, where *entsql.Predicate, modifiers ...func(*entsql.Selector)) (rows []Row, err error) {
	query := db.SQL().Select(ent.MembershipTable.ColumnNames()...).FromExpr(db.ByIndex(membership.Table, index)).Where(where)
	for _, modify := range modifiers {
		modify(query)
	}
	var m ent.Membership
	err = db.Select(ctx, query, func() {
		rows = append(rows, Row{Seat{m.CommunityID, m.UserID}, model.Membership{ID: m.ID, Status: m.Status, Muted: m.Muted}})
	}, m.Targets()...)
	return rows, err
}

func (r Row) stored() *ent.Membership {
	return &ent.Membership{ID: r.ID, CommunityID: r.Community, UserID: r.User, Status: r.Status, IsMember: r.Status.IsMember(), Muted: r.Muted}
}

func (s *Service) readMemberships(ctx context.Context, users []id.ID) (map[id.ID]*model.Memberships, error) {
	rows, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]Row, error) {
		return readRows(ctx, db, byUser, shard.Among(membership.FieldUserID, users))
	})
	found := make(map[id.ID]*model.Memberships, len(users))
	for _, user := range users {
		found[user] = &model.Memberships{}
	}
	for _, row := range rows {
		(*found[row.User])[row.Community] = row.Membership
	}
	return found, err
}

// Seats reads memberships from the database. An outsider's is left out.
func (s *Service) Seats(ctx context.Context, seats []Seat) (map[Seat]model.Membership, error) {
	rows, err := shard.GatherBy(ctx, s.shards, seats, Seat.slot, lookupsPerRead, readSeats)
	return bySeat(rows), err
}

func readSeats(ctx context.Context, db *shard.DB, seats []Seat) ([]Row, error) {
	return readRows(ctx, db, byUser, shard.AmongPairs(membership.FieldUserID, membership.FieldCommunityID, seats, func(s Seat) (id.ID, id.ID, id.Slot) {
		return s.User, s.Community, s.slot()
	}))
}

func bySeat(rows []Row) map[Seat]model.Membership {
	found := make(map[Seat]model.Membership, len(rows))
	for _, row := range rows {
		found[row.Seat] = row.Membership
	}
	return found
}

// AnyRole asks Scan for the members of all roles.
const AnyRole = model.Outsider

// Scan reads ranges of those who have a status in each community. An entry's position is the id of a
// membership, and rows holds them by that id. It lacks one that has ended between the two reads.
func (s *Service) Scan(ctx context.Context, status model.MemberStatus, ranges []model.Range) (runs []model.Run, rows map[id.ID]*Row, err error) {
	list := shard.List{
		Table: membership.Table, Owner: membership.FieldCommunityID, Position: membership.FieldID, Item: membership.FieldID,
		Index: byStatus, Filter: fmt.Sprint(membership.FieldStatus, " = ", uint8(status)),
	}
	if status == AnyRole {
		list.Index, list.Filter = byMember, membership.FieldIsMember+" = 1"
	}
	if runs, err = s.shards.Scan(ctx, list, ranges); err != nil {
		return nil, nil, err
	}
	var ids []id.ID
	for _, run := range runs {
		ids = append(ids, model.Items(run.Entries)...)
	}
	rows, err = shard.ByID(s.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]Row, error) {
		return readRows(ctx, db, "", shard.KeyedBy(membership.FieldID, ids...))
	}, func(row Row) (id.ID, *Row) { return row.ID, &row })(ctx, ids)
	return runs, rows, err
}

// longestStanding returns up to limit of those who have the status, the earliest to join first.
func longestStanding(ctx context.Context, db *shard.DB, of id.ID, status model.MemberStatus, limit int) ([]Row, error) {
	return readRows(ctx, db, byStatus, entsql.And(shard.KeyedBy(membership.FieldCommunityID, of), entsql.EQ(membership.FieldStatus, int(status))),
		func(query *entsql.Selector) { query.OrderBy(membership.FieldID).Limit(limit) })
}

// HoldMember fails with FORBIDDEN unless the user is a member, and keeps them one until the transaction ends. So
// nothing that the transaction stores can come after the erasure or the deletion that should have taken it.
func HoldMember(ctx context.Context, tx *shard.Tx, seat Seat) error {
	rows, err := readRows(ctx, tx.DB, byUser, entsql.And(shard.KeyedBy(membership.FieldCommunityID, seat.Community), entsql.EQ(membership.FieldUserID, seat.User)), shard.Locked)
	if err == nil && (len(rows) == 0 || !rows[0].Status.IsMember()) {
		return ErrNotMember()
	}
	return err
}

// ErrNotMember returns the error for a reader who tries what only members may.
func ErrNotMember() error {
	return fault.New(fault.Forbidden, "Only members of the community may do this. Join it first.")
}

// checkRoom fails with LIMIT_EXCEEDED if joining the community would put the user in too many.
func (s *Service) checkRoom(ctx context.Context, seat Seat) error {
	memberships, err := s.Memberships.One(ctx, s.cache.Snapshot(), seat.User)
	if err != nil {
		return err
	}
	if countJoined(*memberships, seat.Community) >= MaxJoined {
		return fault.TooMuch("", MaxJoined, "A user is in at most %d communities, and has to leave one before joining another.", MaxJoined)
	}
	return nil
}

// countJoined counts the communities that a user is a member of, except one.
func countJoined(memberships model.Memberships, except id.ID) (count int) {
	for in, m := range memberships {
		if in != except {
			count += counted(m)
		}
	}
	return count
}
