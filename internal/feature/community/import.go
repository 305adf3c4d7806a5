package community

import (
	"cmp"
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
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Outcome is what an import made of one row.
type Outcome int

// The outcomes.
const (
	// Unchanged means that what is stored stays as it is.
	Unchanged Outcome = iota
	Added
	// Restricted means that a stored community got a narrower access, or a stored membership became a ban.
	Restricted
	// TooMany means that the user is in MaxJoined communities.
	TooMany
)

// Import is one run over a file of communities or memberships. It emits no event and invalidates nothing, and only the
// holder of the import lock may use it. A dry run writes nothing, and remembers what it would have written.
type Import struct {
	service *Service
	dryRun  bool
	// These hold what the current batch knows. A dry run keeps them for the next batches.
	communities map[string]*model.Community
	memberships map[id.ID]*model.Memberships
}

// NewImport starts an import.
func (s *Service) NewImport(dryRun bool) *Import {
	return &Import{s, dryRun, map[string]*model.Community{}, map[id.ID]*model.Memberships{}}
}

// load adds the stored state of the communities and users that the import does not know yet.
func (im *Import) load(ctx context.Context, externalIDs []string, users []id.ID) error {
	if !im.dryRun {
		clear(im.communities)
		clear(im.memberships)
	}
	found, err := im.service.ByExternalIDs(ctx, slices.DeleteFunc(externalIDs, func(name string) bool { return im.communities[name] != nil }))
	if err != nil {
		return err
	}
	maps.Copy(im.communities, found)
	unknown := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(users))), func(user id.ID) bool { return im.memberships[user] != nil })
	for chunk := range slices.Chunk(unknown, bulk.MaxRows) {
		stored, err := im.service.readMemberships(ctx, chunk)
		if err != nil {
			return err
		}
		for user, shared := range stored {
			im.memberships[user] = new(maps.Clone(*shared))
		}
	}
	return nil
}

// ImportedCommunity is a community from a file. Its ExternalID is set.
type ImportedCommunity struct {
	Draft
	Owner     id.ID
	CreatedAt time.Time
	// OnlyIfStored is set for a row that can narrow a stored community, and adds none.
	OnlyIfStored bool
	Outcome      Outcome

	id, ownerSince id.ID
}

// key outlasts the community's deletion, so that a second run does not bring back what its owner has deleted.
func (c *ImportedCommunity) key() bulk.Key { return bulk.KeyOf("community", *c.ExternalID) }

func (c *ImportedCommunity) moment() bulk.Moment { return bulk.MomentOf(c.CreatedAt, c.slot(0)) }

// Communities imports a batch, and sets each row's outcome.
func (im *Import) Communities(ctx context.Context, rows []*ImportedCommunity) error {
	err := im.load(ctx, slice.Map(rows, func(c *ImportedCommunity) string { return *c.ExternalID }), slice.Map(rows, func(c *ImportedCommunity) id.ID { return c.Owner }))
	earlier, keyErr := bulk.Find(ctx, im.service.shards, slice.Map(rows, (*ImportedCommunity).key))
	if err = cmp.Or(err, keyErr); err != nil {
		return err
	}
	fresh := map[string]*ImportedCommunity{}
	var added []*ImportedCommunity
	var narrowed []*model.Community
	for _, row := range rows {
		switch known := im.communities[*row.ExternalID]; {
		case known != nil && row.Access.Compare(known.Access) > 0:
			known.Access, row.Outcome = row.Access, Restricted
			if first := fresh[*row.ExternalID]; first != nil {
				first.Access = row.Access
			} else {
				narrowed = append(narrowed, known)
			}
		case known != nil, earlier[row.key()] != 0, row.OnlyIfStored:
		case countJoined(*im.memberships[row.Owner], 0) >= MaxJoined:
			row.Outcome = TooMany
		default:
			placeholder := id.ID(len(im.communities) + 1)
			im.communities[*row.ExternalID] = &model.Community{ID: placeholder, Access: row.Access}
			(*im.memberships[row.Owner])[placeholder] = model.Membership{Status: model.Owner}
			row.Outcome, fresh[*row.ExternalID], added = Added, row, append(added, row)
		}
	}
	if im.dryRun {
		return nil
	}
	for _, c := range narrowed {
		if err := im.narrow(ctx, c); err != nil {
			return err
		}
	}
	return im.storeCommunities(ctx, added)
}

func (im *Import) narrow(ctx context.Context, c *model.Community) error {
	return im.service.outbox.Write(ctx, c.ID.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		Closed.Emit(tx, c.ID)
		return tx.Community.Update().Where(shard.Keyed(community.FieldID, c.ID), community.AccessNEQ(model.AccessSecret)).SetAccess(c.Access).Exec(ctx)
	})
}

func (im *Import) storeCommunities(ctx context.Context, rows []*ImportedCommunity) error {
	shards, moments := im.service.shards, slice.Map(rows, (*ImportedCommunity).moment)
	ids, err := bulk.NewBackdater(ctx, shards, moments)
	memberIDs, memberErr := bulk.NewTableBackdater(ctx, shards, membership.Table, moments)
	for n := 0; n < len(rows) && cmp.Or(err, memberErr) == nil; n++ {
		rows[n].id, err = ids.Take(ctx, moments[n])
		rows[n].ownerSince, memberErr = memberIDs.Take(ctx, moments[n])
	}
	if err = cmp.Or(err, memberErr); err != nil {
		return err
	}
	return bulk.Write(ctx, shards, rows, func(c *ImportedCommunity) id.Slot { return c.id.Slot() }, func(ctx context.Context, tx *shard.Tx, rows []*ImportedCommunity) error {
		tx.Queue(shard.Insert(tx, slice.Map(rows, func(c *ImportedCommunity) *ent.Membership {
			return Row{Seat{c.id, c.Owner}, model.Membership{ID: c.ownerSince, Status: model.Owner}}.stored()
		})...))
		if err := bulk.Keep(ctx, tx, rows, func(c *ImportedCommunity) (id.ID, bulk.Key) { return c.id, c.key() }); err != nil {
			return err
		}
		return bulk.Insert(ctx, tx, slice.Map(rows, func(c *ImportedCommunity) *ent.Community {
			row := c.row(c.id, c.Owner)
			row.MemberCount = 1
			return row
		}), shard.Insert)
	})
}
