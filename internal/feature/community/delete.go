package community

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/community"
	"github.com/kith/kith/ent/membership"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	membershipsPerEvent   = 500
	communitiesPerErasure = 20
)

// dissolving is the event of a deleted community that may still have memberships.
const dissolving outbox.Topic[id.ID] = "community.dissolving"

// Dissolved is the event of a deleted community that has no members left. No post can be added to it any more.
const Dissolved outbox.Topic[id.ID] = "community.dissolved"

// Delete deletes a community that the viewer owns. It is safe to repeat.
func (s *Service) Delete(ctx context.Context, gate Gate, target id.ID) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	return s.deleteIf(ctx, viewer, target, func(c *locked) error {
		if c.row.Deleted && c.row.OwnerID == viewer {
			return nil
		}
		return checkOwner(c.place(viewer))
	})
}

// Close deletes a community for an official, and reports whether it was still there.
func (s *Service) Close(ctx context.Context, order model.Order, target id.ID) (removed bool, err error) {
	err = s.deleteIf(ctx, order.By.Admin, target, func(c *locked) error {
		if removed = !c.row.Deleted; removed {
			auditlog.Write(c.tx.Tx, order, model.Deed{Action: model.RemovedCommunity, Subject: id.Community.Of(target), Owner: c.row.OwnerID})
		}
		return nil
	})
	return removed, err
}

func (s *Service) deleteIf(ctx context.Context, actor, target id.ID, allowed func(*locked) error) error {
	return s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		c, err := lock(ctx, tx, target, actor)
		if err != nil {
			return err
		}
		if err := allowed(c); err != nil {
			return err
		}
		tx.Stale(cache.Community.Of(target))
		if !c.row.Deleted {
			c.delete(actor)
			c.save()
		}
		return nil
	})
}

// delete leaves a tombstone, which hides everything of the community at once. A chain of events then removes
// its memberships, and after those its posts.
func (c *locked) delete(actor id.ID) {
	if c.row.ExternalID != nil {
		outbox.FormerIDs.Emit(c.tx, model.FormerID{Of: c.row.ID, ExternalID: string(c.row.ExternalID)})
	}
	c.setAvatar(0, nil)
	c.row.Deleted, c.row.Name, c.row.Description, c.row.Custom, c.row.ExternalID = true, "", nil, nil, nil
	c.edited = true
	c.tx.Record(model.CommunityDeleted, actor, id.Community.Of(c.row.ID))
	dissolving.Emit(c.tx, c.row.ID)
}

func (s *Service) dissolve(ctx context.Context, target id.ID) error {
	var rows []Row
	err := s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		c, err := lock(ctx, tx, target)
		if err != nil {
			return err
		}
		rows, err = readRows(ctx, tx.DB, byStatus, shard.KeyedBy(membership.FieldCommunityID, target), func(query *entsql.Selector) { query.Limit(membershipsPerEvent) })
		c.learn(rows)
		for _, row := range rows {
			c.setStatus(row.User, model.Outsider)
		}
		c.save()
		return err
	})
	switch {
	case err != nil:
		return err
	case len(rows) == membershipsPerEvent:
		return dissolving.Continue(ctx, target)
	}
	return Dissolved.Continue(ctx, target)
}

// Erase is an erasure step. It takes the user out of every community, and removes the avatars that they uploaded.
func (s *Service) Erase(ctx context.Context, user, _ id.ID) (id.ID, error) {
	touched, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		joined, err := db.IDs(ctx, db.SQL().Select(membership.FieldCommunityID).FromExpr(db.ByIndex(membership.Table, byUser)).
			Where(entsql.EQ(membership.FieldUserID, user)).Limit(communitiesPerErasure))
		if len(joined) > 0 || err != nil {
			return joined, err
		}
		return db.Community.Query().Where(community.AvatarOwnerID(user)).Limit(communitiesPerErasure).IDs(ctx)
	})
	for n := 0; n < len(touched) && err == nil; n++ {
		err = s.change(ctx, touched[n], &change{actor: user, subject: user, apply: func(ctx context.Context, c *locked) (refusal, err error) {
			if c.row.AvatarOwnerID == user {
				c.setAvatar(0, nil)
				if c.row.OwnerID != user { // Otherwise the succession records the change.
					c.recordEdit(0)
				}
			}
			return nil, c.leave(ctx, 0, user)
		}})
	}
	return id.ID(len(touched)), err
}
