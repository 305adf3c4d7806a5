package relation

import (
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

// Imported is a follow from a file, with the result of importing it.
type Imported struct {
	Follower, Followed id.ID
	// Position is the follow's position in both users' lists. It must be unique among follows.
	Position id.ID

	Added bool
	// Refusal is the error with which Act would have refused it.
	Refusal error
}

// Import adds the follows without events or invalidation. It writes the pairs first and then their
// copies. It also copies the pairs that did not change, so running it again completes an import
// that died between the two steps.
func (s *Service) Import(ctx context.Context, follows []*Imported) error {
	if err := s.refusePastLimit(ctx, follows); err != nil {
		return err
	}
	pairs := groupByPair(follows)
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

// importedPair is a pair with the follows that a batch has for it.
type importedPair struct {
	Pair
	follows []*Imported
}

// groupByPair groups the follows that are not refused. It sorts the pairs by key, so that each
// transaction writes neighbouring rows.
func groupByPair(follows []*Imported) []*importedPair {
	pairs := map[key]*importedPair{}
	for _, f := range follows {
		if f.Follower == f.Followed {
			f.Refusal = errOneself()
		}
		if f.Refusal != nil {
			continue
		}
		between := emptyPair(f.Follower, f.Followed)
		if pairs[between.key()] == nil {
			pairs[between.key()] = &importedPair{Pair: between}
		}
		pairs[between.key()].follows = append(pairs[between.key()].follows, f)
	}
	return slices.SortedFunc(maps.Values(pairs), func(a, b *importedPair) int { return a.key().compare(b.key()) })
}

// applyTo sets the pair to before with the follows applied, and reports whether they changed it. A
// follow counts as added by the import if the pair has that follow's position.
func (p *importedPair) applyTo(before Pair) (changed bool) {
	p.Pair = before
	for _, f := range p.follows {
		f.Refusal = p.apply(f.Follower, Follow, f.Position)
		own, _ := p.from(f.Follower)
		f.Added = own.FollowedAt == f.Position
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
func (s *Service) refusePastLimit(ctx context.Context, follows []*Imported) error {
	byFollower := map[id.ID][]*Imported{}
	for _, f := range follows {
		byFollower[f.Follower] = append(byFollower[f.Follower], f)
	}
	for followers := range slices.Chunk(slices.Sorted(maps.Keys(byFollower)), shard.MaxKeys) {
		users, err := shard.Gather(ctx, s.shards, followers, readCounts)
		if err != nil {
			return err
		}
		for _, u := range users {
			if wanted := byFollower[u.ID]; u.FollowingCount+len(wanted) > MaxFollowing {
				if err := s.applyFollowLimit(ctx, u.ID, wanted); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *Service) applyFollowLimit(ctx context.Context, follower id.ID, wanted []*Imported) error {
	circles, err := s.readCircles(ctx, []id.ID{follower})
	if err != nil {
		return err
	}
	circle := *circles[follower]
	left := MaxFollowing - countFollowing(circle)
	for _, f := range wanted {
		switch {
		case circle[f.Followed]&(followOrRequest|model.Blocking|model.BlockedBy) != 0: // Already counted, or blocked: it adds no follow.
		case left > 0:
			circle[f.Followed] |= model.Following
			left--
		default:
			f.Refusal = errAtLimit()
		}
	}
	return nil
}
