package community

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/community"
	"github.com/kith/kith/ent/membership"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// ImportedMembership is a membership from a file. Its status is neither Outsider nor Owner.
type ImportedMembership struct {
	Row
	JoinedAt time.Time
	Outcome  Outcome
}

func (m *ImportedMembership) moment() bulk.Moment { return bulk.MomentOf(m.JoinedAt, m.slot()) }

// replaces reports whether an imported status takes the place of a stored one. An import lifts no ban, changes no
// member's role, and leaves the owner alone.
func replaces(imported, stored model.MemberStatus) bool {
	switch {
	case stored == model.Banned, stored == model.Owner:
		return false
	case stored == model.Outsider, imported == model.Banned:
		return true
	}
	return imported.IsMember() && !stored.IsMember()
}

// Memberships imports a batch, and sets each row's outcome.
func (im *Import) Memberships(ctx context.Context, rows []*ImportedMembership) error {
	if err := im.load(ctx, nil, slice.Map(rows, func(m *ImportedMembership) id.ID { return m.User })); err != nil {
		return err
	}
	var changed []*ImportedMembership
	for _, row := range rows {
		known := *im.memberships[row.User]
		switch stored := known[row.Community].Status; {
		case !replaces(row.Status, stored):
			continue
		case row.Status.IsMember() && countJoined(known, row.Community) >= MaxJoined:
			row.Outcome = TooMany
			continue
		case row.Status == model.Banned && stored != model.Outsider:
			row.Outcome = Restricted
		default:
			row.Outcome = Added
		}
		known[row.Community], changed = row.Membership, append(changed, row)
	}
	if im.dryRun {
		return nil
	}
	ids, err := bulk.NewTableBackdater(ctx, im.service.shards, membership.Table, slice.Map(changed, (*ImportedMembership).moment))
	for n := 0; n < len(changed) && err == nil; n++ {
		changed[n].ID, err = ids.Take(ctx, changed[n].moment())
	}
	if err != nil {
		return err
	}
	return bulk.Write(ctx, im.service.shards, changed, (*ImportedMembership).slot, storeImported)
}

// storeImported judges each row again under its community's lock, since a server may have changed it meanwhile.
func storeImported(ctx context.Context, tx *shard.Tx, rows []*ImportedMembership) error {
	named := slices.Compact(slices.Sorted(slices.Values(slice.Map(rows, func(m *ImportedMembership) id.ID { return m.Community }))))
	living, err := tx.Community.Query().Where(shard.Keyed(community.FieldID, named...), community.Deleted(false), shard.Locked).IDs(ctx)
	if err != nil {
		return err
	}
	stored, err := readSeats(ctx, tx.DB, slice.Map(rows, func(m *ImportedMembership) Seat { return m.Seat }))
	if err != nil {
		return err
	}
	current := bySeat(stored)
	var replaced []id.ID
	added, counts := map[Seat]*ent.Membership{}, bulk.Counts{}
	for _, row := range rows {
		before := current[row.Seat]
		if !slices.Contains(living, row.Community) || !replaces(row.Status, before.Status) {
			continue
		}
		if before.Status != model.Outsider {
			replaced = append(replaced, before.ID)
		}
		counts[row.Community] += counted(row.Membership) - counted(before)
		current[row.Seat], added[row.Seat] = row.Membership, row.stored()
	}
	if len(replaced) > 0 {
		tx.Queue(tx.SQL().Delete(membership.Table).Where(shard.KeyedBy(membership.FieldID, replaced...)))
	}
	if err := bulk.Insert(ctx, tx, slices.Collect(maps.Values(added)), shard.Insert); err != nil {
		return err
	}
	return counts.Add(ctx, tx, community.Table, community.FieldMemberCount)
}
