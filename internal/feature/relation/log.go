package relation

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/relationchange"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Each change of a user's following or followers takes the next number of that user, in the
// transaction that makes it. The low bits of a number count the changes, and the rest keep up
// with the clock, so a store that was restored from a backup gives no number out again.
//
// A reader goes on only if the first change above their number has the next count. It has not if
// the log was trimmed, if an import skipped counts, or if a restore lost changes that they had
// seen. Their copy then has to start anew.

const (
	// countMask covers the bits of a snowflake that are below its time.
	countMask = 1<<22 - 1
	// windowsPerLog sizes a log: 4,096 changes by default.
	windowsPerLog = 32
	// trimsPerLog is how often a log is trimmed while it turns over once.
	trimsPerLog = 16
)

func numberAfter(previous id.ID, now time.Time) id.ID {
	return max(previous+1, id.First(now)|(previous+1)&countMask)
}

func hasNextCount(number, previous id.ID) bool { return (number-previous)&countMask == 1 }

// Move is a user's joining or leaving one of the owner's lists.
type Move struct {
	owner  id.ID
	List   model.RelationList
	User   id.ID
	Joined bool
	// Number is set for a move that was read from the log.
	Number id.ID
}

func latestMove(ctx context.Context, db *shard.DB, owner id.ID) (id.ID, error) {
	seq, err := db.User.Query().Where(shard.Keyed(user.FieldID, owner)).Select(user.FieldRelationSeq).Int(ctx)
	return id.ID(seq), err
}

// log needs the lock on the owner's row.
func (s *Service) log(ctx context.Context, tx *shard.Tx, owner id.ID, moves []Move) error {
	if len(moves) == 0 {
		return nil
	}
	seq, err := latestMove(ctx, tx.DB, owner)
	if err != nil {
		return err
	}
	for _, move := range moves {
		seq = numberAfter(seq, tx.Began)
		tx.Queue(shard.Insert(tx, &ent.RelationChange{ID: tx.NewID(), OwnerID: owner, Seq: int64(seq), OtherID: move.User, List: move.List, Joined: move.Joined}))
		if int(seq&countMask)%(s.logLength/trimsPerLog) == 0 {
			if err := s.trimLog(ctx, tx, owner); err != nil {
				return err
			}
		}
	}
	tx.Queue(tx.SQL().Update(user.Table).Set(user.FieldRelationSeq, seq).Where(shard.KeyedBy(user.FieldID, owner)))
	return nil
}

func (s *Service) trimLog(ctx context.Context, tx *shard.Tx, owner id.ID) error {
	tooOld, err := tx.IDs(ctx, tx.SQL().Select(relationchange.FieldSeq).FromExpr(tx.ByIndex(relationchange.Table, "relationchange_owner_id_seq")).
		Where(shard.KeyedBy(relationchange.FieldOwnerID, owner)).OrderBy(entsql.Desc(relationchange.FieldSeq)).Limit(1).Offset(s.logLength))
	if len(tooOld) > 0 {
		tx.Queue(tx.SQL().Delete(relationchange.Table).
			Where(entsql.And(shard.KeyedBy(relationchange.FieldOwnerID, owner), entsql.LTE(relationchange.FieldSeq, tooOld[0]))))
	}
	return err
}

// breakLogs skips counts of each owner's for changes that are not logged. How many is random,
// so that the skip does not make up for the changes that a restore has lost.
func breakLogs(ctx context.Context, tx *shard.Tx, owners []id.ID) error {
	skipped, counts := bulk.Counts{}, 1+rand.N(countMask/2) //nolint:gosec // It only has to differ.
	for _, owner := range owners {
		skipped[owner] = counts
	}
	return skipped.Add(ctx, tx, user.Table, user.FieldRelationSeq)
}

// LatestMove returns the number of the last change of the user's lists.
func (s *Service) LatestMove(ctx context.Context, owner id.ID) (id.ID, error) {
	return latestMove(ctx, s.shards.For(owner.Slot()), owner)
}

// Moves returns up to limit of the changes that follow a number without a gap, and
// whether there are later ones. None, with more, means that the next one is lost.
func (s *Service) Moves(ctx context.Context, owner, after id.ID, limit int) (moves []Move, more bool, err error) {
	latest, err := s.LatestMove(ctx, owner)
	if err != nil || latest == after {
		return nil, false, err
	}
	rows, err := s.shards.For(owner.Slot()).RelationChange.Query().
		Where(shard.Keyed(relationchange.FieldOwnerID, owner), relationchange.SeqGT(int64(after)), relationchange.SeqLTE(int64(latest))).
		Order(ent.Asc(relationchange.FieldSeq)).Limit(limit).All(ctx)
	for _, row := range rows {
		if !hasNextCount(id.ID(row.Seq), after) {
			break
		}
		after = id.ID(row.Seq)
		moves = append(moves, Move{List: row.List, User: row.OtherID, Joined: row.Joined, Number: after})
	}
	return moves, after != latest, err
}

// relogged is the event of the lists that have yet to hear of a suspension or its end.
const relogged outbox.Topic[relogging] = "relation.relogging"

type relogging struct {
	User  id.ID `json:"user"`
	After id.ID `json:"after"`
}

// relog has a user join again each list that they are in. A reader shows that as a joining or
// a leaving, by whether the user is hidden then.
func (s *Service) relog(ctx context.Context, at relogging) error {
	runs, err := s.nextOthers(ctx, at.User, at.After)
	if err != nil {
		return err
	}
	keys := slice.Map(runs[0].Entries, func(e model.Entry) key { return key{e.Item, at.User} })
	err = bulk.Write(ctx, s.shards, keys, key.copySlot, func(ctx context.Context, tx *shard.Tx, keys []key) error {
		copies, err := lockCopies(ctx, tx, keys)
		for _, c := range copies {
			var moves []Move
			if c.Standing.Has(model.Following) {
				moves = append(moves, Move{List: model.FollowingList, User: at.User, Joined: true})
			}
			if c.Standing.Has(model.FollowedBy) {
				moves = append(moves, Move{List: model.FollowersList, User: at.User, Joined: true})
			}
			err = errors.Join(err, s.log(ctx, tx, c.OwnerID, moves))
		}
		return err
	})
	if err != nil || !runs[0].More {
		return err
	}
	return relogged.Continue(ctx, relogging{at.User, keys[len(keys)-1].first})
}
