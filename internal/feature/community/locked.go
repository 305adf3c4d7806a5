package community

import (
	"context"
	"maps"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/community"
	"github.com/kith/kith/ent/membership"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// locked is a community whose row a transaction has locked, with the memberships that it has read. Changes are
// made in memory, and save stores them.
type locked struct {
	tx  *outbox.Tx
	row *ent.Community
	// stored is what the database has, and current is what it will have.
	stored, current map[id.ID]model.Membership
	notices         []Notice
	// edited is set if more of the row has changed than its count.
	edited bool
}

// lock locks a community and reads the users' memberships. It fails with NOT_FOUND if there is no such row.
func lock(ctx context.Context, tx *outbox.Tx, target id.ID, users ...id.ID) (*locked, error) {
	row, err := tx.Community.Query().Where(shard.Keyed(community.FieldID, target), shard.Locked).Only(ctx)
	if ent.IsNotFound(err) {
		return nil, errMissing()
	} else if err != nil {
		return nil, err
	}
	c := newLocked(tx, row)
	if len(users) == 0 {
		return c, nil
	}
	rows, err := readRows(ctx, tx.DB, byUser, entsql.And(shard.KeyedBy(membership.FieldCommunityID, target), shard.Among(membership.FieldUserID, users)))
	c.learn(rows)
	return c, err
}

func newLocked(tx *outbox.Tx, row *ent.Community) *locked {
	return &locked{tx: tx, row: row, stored: map[id.ID]model.Membership{}, current: map[id.ID]model.Membership{}}
}

// learn adds rows that were just read. Nothing may be waiting for flush.
func (c *locked) learn(rows []Row) {
	for _, row := range rows {
		c.stored[row.User], c.current[row.User] = row.Membership, row.Membership
	}
}

func (c *locked) place(user id.ID) privacy.Place {
	_, now := toCommunity(c.row)
	return privacy.Place{Community: now, Membership: c.current[user]}
}

func (c *locked) status(user id.ID) model.MemberStatus { return c.current[user].Status }

// setStatus changes a user's status. A member who only changes their role keeps their place in the list.
func (c *locked) setStatus(user id.ID, status model.MemberStatus) {
	m, subject := c.current[user], id.Community.Of(c.row.ID)
	switch was, is := m.Status.IsMember(), status.IsMember(); {
	case m.Status == status:
		return
	case was && is:
		c.current[user] = model.Membership{ID: m.ID, Status: status, Muted: m.Muted}
		return
	case is:
		c.tx.Record(model.MembershipCreated, user, subject)
	case was:
		c.tx.Record(model.MembershipDeleted, user, subject)
	}
	c.current[user] = model.Membership{}
	if status != model.Outsider {
		c.current[user] = model.Membership{ID: c.tx.NewID(), Status: status}
	}
}

// flush stores the memberships that have changed, and the count.
func (c *locked) flush() {
	var replaced []id.ID
	var added []*ent.Membership
	joined := 0
	for _, user := range slices.Sorted(maps.Keys(c.current)) {
		before, after := c.stored[user], c.current[user]
		if before == after {
			continue
		}
		c.tx.Stale(cache.Memberships.Of(user))
		if before.Status != model.Outsider {
			replaced = append(replaced, before.ID)
		}
		if after.Status != model.Outsider {
			added = append(added, Row{Seat{c.row.ID, user}, after}.stored())
		}
		joined += counted(after) - counted(before)
		c.stored[user] = after
	}
	if len(replaced) > 0 {
		c.tx.Queue(c.tx.SQL().Delete(membership.Table).Where(shard.KeyedBy(membership.FieldID, replaced...)))
	}
	if len(added) > 0 {
		c.tx.Queue(shard.Insert(c.tx.Tx, added...))
	}
	if joined != 0 {
		c.tx.Queue(c.update().Add(community.FieldMemberCount, joined))
	}
}

func counted(m model.Membership) int {
	if m.Status.IsMember() {
		return 1
	}
	return 0
}

func (c *locked) update() *entsql.UpdateBuilder {
	return c.tx.SQL().Update(community.Table).Where(shard.KeyedBy(community.FieldID, c.row.ID))
}

// save stores all the changes, and emits the notices.
func (c *locked) save() {
	c.flush()
	c.tx.Stale(cache.MemberCount.Of(c.row.ID))
	if len(c.notices) > 0 {
		Noticed.Emit(c.tx, Notices{c.row.ID, c.notices, c.tx.Began})
	}
	if !c.edited {
		return
	}
	row := c.row
	c.tx.Stale(cache.Community.Of(row.ID))
	c.tx.Queue(c.update().Set(community.FieldOwnerID, row.OwnerID).Set(community.FieldDescription, row.Description).
		Set(community.FieldName, row.Name).Set(community.FieldNameKey, nameKey(row.Name)).
		Set(community.FieldAvatarID, row.AvatarID).Set(community.FieldAvatarOwnerID, row.AvatarOwnerID).
		Set(community.FieldAccess, row.Access).Set(community.FieldPosting, row.Posting).Set(community.FieldDeleted, row.Deleted).
		Set(community.FieldExternalID, row.ExternalID).Set(community.FieldCustom, row.Custom))
}

// recordEdit notes a change of the community's settings or roles. actor is zero if no user asked for it.
func (c *locked) recordEdit(actor id.ID) {
	c.edited = true
	c.tx.Record(model.CommunityUpdated, actor, id.Community.Of(c.row.ID))
}
