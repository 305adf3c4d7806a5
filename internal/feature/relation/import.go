package relation

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

var errMisplaced = errors.New("a pair is stored under the wrong slot; run `kith check --repair`")

// ErrFollowing refuses an imported request from a user who follows already.
var ErrFollowing = errors.New("the user follows that account already")

// Imported is a follow, block or mute from a file, with the result of importing it.
type Imported struct {
	From, To id.ID
	// Pending makes a follow a request.
	Pending bool
	// Position is a follow's position in both users' lists. It must be unique among follows.
	Position id.ID

	Added bool
	// Refusal is ErrFollowing, or the error with which Act would have refused it.
	Refusal error
}

// Import loads the batches of one file, without events or invalidation.
type Import struct {
	service *Service
	action  Action
	dryRun  bool
	// A dry run remembers the pairs that it would have changed, and whom each user would have come to follow.
	rehearsed map[key]Pair
	followed  map[id.ID][]id.ID
}

// NewImport starts an import. The action is Follow, Block or Mute. A dry run sets every row's result, and
// writes nothing.
func (s *Service) NewImport(action Action, dryRun bool) *Import {
	return &Import{service: s, action: action, dryRun: dryRun, rehearsed: map[key]Pair{}, followed: map[id.ID][]id.ID{}}
}

// Load imports one batch.
func (im *Import) Load(ctx context.Context, rows []*Imported) error {
	if im.action == Follow {
		if err := im.refusePastLimit(ctx, rows); err != nil {
			return err
		}
	}
	pairs := groupByPair(im.action, rows)
	if im.dryRun || im.action != Follow {
		if err := im.preview(ctx, pairs); err != nil || im.dryRun {
			return err
		}
	}
	return im.service.storeImported(ctx, pairs)
}

// preview sets the rows' results from the pairs as they are now.
func (im *Import) preview(ctx context.Context, pairs []*importedPair) error {
	rows, err := shard.GatherBy(ctx, im.service.shards, slice.Map(pairs, (*importedPair).key), key.pairSlot, bulk.MaxRows, readPairs)
	stored := byKey(rows, (*Pair).key)
	for _, p := range pairs {
		if earlier, changed := im.rehearsed[p.key()]; changed {
			p.Pair = earlier
		} else if before := stored[p.key()]; before != nil {
			p.Pair = *before
		}
		for _, row := range p.rows {
			before := p.Pair
			row.Refusal = p.applyRow(row)
			row.Added = p.Pair != before
			if row.Added && im.dryRun {
				im.rehearsed[p.key()], im.followed[row.From] = p.Pair, append(im.followed[row.From], row.To)
			}
		}
	}
	return err
}

// storeImported writes the pairs first and then their copies. It also copies the pairs that did not change,
// so running it again completes an import that died between the two steps.
func (s *Service) storeImported(ctx context.Context, pairs []*importedPair) error {
	if err := bulk.Write(ctx, s.shards, pairs, (*importedPair).slot, importPairs); err != nil {
		return err
	}
	copies := make([]*ent.Relation, 0, 2*len(pairs))
	for _, p := range pairs {
		copies = append(copies, p.copyFor(p.Sides[0].User), p.copyFor(p.Sides[1].User))
	}
	slices.SortFunc(copies, func(a, b *ent.Relation) int { return copyKey(a).compare(copyKey(b)) })
	return bulk.Write(ctx, s.shards, copies, func(c *ent.Relation) id.Slot { return c.Slot }, importCopies)
}

func importCopies(ctx context.Context, tx *shard.Tx, copies []*ent.Relation) error {
	moves, err := storeCopies(ctx, tx, copies)
	if err != nil {
		return err
	}
	return breakLogs(ctx, tx, slice.Map(moves, func(m Move) id.ID { return m.owner }))
}

// importedPair is a pair with the rows that a batch has for it.
type importedPair struct {
	Pair
	action Action
	rows   []*Imported
}

// groupByPair groups the rows that are not refused. It sorts the pairs by key, so that each
// transaction writes neighbouring rows.
func groupByPair(action Action, rows []*Imported) []*importedPair {
	pairs := map[key]*importedPair{}
	for _, row := range rows {
		if row.From == row.To {
			row.Refusal = errOneself()
		}
		if row.Refusal != nil {
			continue
		}
		between := emptyPair(row.From, row.To)
		if pairs[between.key()] == nil {
			pairs[between.key()] = &importedPair{Pair: between, action: action}
		}
		pairs[between.key()].rows = append(pairs[between.key()].rows, row)
	}
	return slices.SortedFunc(maps.Values(pairs), func(a, b *importedPair) int { return a.key().compare(b.key()) })
}

func (p *importedPair) applyRow(row *Imported) error {
	switch own, _ := p.from(row.From); {
	case p.action == Mute: // A mute outlasts a block, so the order of their files must not matter.
		own.Acts |= model.Muting
		return nil
	case row.Pending && own.Acts.Has(model.Following):
		return ErrFollowing
	case row.Pending:
		return p.apply(row.From, request, row.Position)
	}
	return p.apply(row.From, p.action, row.Position)
}

// applyTo sets the pair to before with the rows applied, and reports whether they changed it. A follow
// counts as added by the import if the pair has that follow's position. Blocks and mutes have no such mark,
// and keep the results of preview.
func (p *importedPair) applyTo(before Pair) (changed bool) {
	p.Pair = before
	for _, row := range p.rows {
		refusal := p.applyRow(row)
		if own, _ := p.from(row.From); p.action == Follow {
			row.Added, row.Refusal = own.FollowedAt == row.Position, refusal
		}
	}
	changed = p.Pair != before
	if changed {
		p.Version++
	}
	return changed
}

// importPairs first inserts every pair as if it were new. If some exist already, the insert has
// locked their rows, and they are then read and updated.
func importPairs(ctx context.Context, tx *shard.Tx, pairs []*importedPair) error {
	for _, p := range pairs {
		p.applyTo(emptyPair(p.Sides[0].User, p.Sides[1].User))
	}
	if made, err := tx.InsertNew(ctx, shard.Insert(tx, slice.Map(pairs, (*importedPair).row)...)); err != nil || made == len(pairs) {
		return err
	}
	rows, err := readPairs(ctx, tx.DB, slice.Map(pairs, (*importedPair).key))
	if err != nil {
		return err
	}
	stored := byKey(rows, (*Pair).key)
	var changed []*importedPair
	for _, p := range pairs {
		before := stored[p.key()]
		if before == nil {
			return errMisplaced
		}
		differs := p.applyTo(*before)
		if differs {
			changed = append(changed, p)
		}
	}
	if len(changed) > 0 {
		_, err = tx.Exec(ctx, shard.Upsert(tx, slice.Map(changed, (*importedPair).row)...))
	}
	return err
}

// refusePastLimit refuses the follows that would take a user past MaxFollowing. Earlier follows
// have priority.
func (im *Import) refusePastLimit(ctx context.Context, follows []*Imported) error {
	byFollower := map[id.ID][]*Imported{}
	for _, f := range follows {
		byFollower[f.From] = append(byFollower[f.From], f)
	}
	for followers := range slices.Chunk(slices.Sorted(maps.Keys(byFollower)), shard.MaxKeys) {
		counts, err := shard.ByID(im.service.shards, readCounts, toCounts)(ctx, followers)
		if err != nil {
			return err
		}
		for _, follower := range followers {
			following := cmp.Or(counts[follower], &model.FollowCounts{}).Following + len(im.followed[follower])
			if wanted := byFollower[follower]; following+len(wanted) > MaxFollowing {
				if err := im.applyFollowLimit(ctx, follower, wanted); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (im *Import) applyFollowLimit(ctx context.Context, follower id.ID, wanted []*Imported) error {
	circles, err := im.service.readCircles(ctx, []id.ID{follower})
	if err != nil {
		return err
	}
	circle := *circles[follower]
	for _, other := range im.followed[follower] {
		circle[other] |= model.Following
	}
	left := MaxFollowing - countFollowing(circle)
	for _, f := range wanted {
		switch {
		case circle[f.To]&(followOrRequest|model.Blocking|model.BlockedBy) != 0: // Already counted, or blocked: it adds no follow.
		case left > 0:
			circle[f.To] |= model.Following
			left--
		default:
			f.Refusal = errAtLimit()
		}
	}
	return nil
}
