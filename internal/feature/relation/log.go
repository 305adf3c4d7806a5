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

// Each user has a log of the changes to their following and followers lists, from which clients
// keep their own copy up to date. A change gets the user's next sequence number, in the transaction
// that makes it. The low bits of a number are a counter that goes up by one with each change. The
// high bits follow the clock, so a database that was restored from a backup never reuses a number.
//
// A client can continue from its last number only if the next logged change has the next counter
// value. That is not so if the log was trimmed, if an import skipped values, or if a restore lost
// changes that the client had seen. The client then has to read the lists again from the start.

const (
	// countMask selects the counter: the bits of a snowflake id that are below its timestamp.
	countMask = 1<<22 - 1
	// windowsPerLog is the length of a log, as a multiple of the window: 4,096 changes by default.
	windowsPerLog = 32
	// trimsPerLog is how many times a log is trimmed for every logLength changes.
	trimsPerLog = 16
)

func numberAfter(previous id.ID, now time.Time) id.ID {
	return max(previous+1, id.First(now)|(previous+1)&countMask)
}

func hasNextCount(number, previous id.ID) bool { return (number-previous)&countMask == 1 }

// Move records that a user joined or left one of the owner's lists.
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

// log appends the moves to the owner's log. The caller must hold the lock on the owner's row.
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

// breakLogs leaves a gap in each owner's sequence numbers, so that clients notice changes that were
// not logged. The size of the gap is random, so that it does not happen to equal the number of
// changes that a restore has lost.
func breakLogs(ctx context.Context, tx *shard.Tx, owners []id.ID) error {
	skipped, counts := bulk.Counts{}, 1+rand.N(countMask/2) //nolint:gosec // The gap has to vary, not to be secret.
	for _, owner := range owners {
		skipped[owner] = counts
	}
	return skipped.Add(ctx, tx, user.Table, user.FieldRelationSeq)
}

// LatestMove returns the number of the last change of the user's lists.
func (s *Service) LatestMove(ctx context.Context, owner id.ID) (id.ID, error) {
	return latestMove(ctx, s.shards.For(owner.Slot()), owner)
}

// Moves returns up to limit consecutive changes after a sequence number, and whether there are
// later ones. If it returns no moves and more is true, the next change is missing from the log.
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

// relogged is the event that continues relog with the next page of users.
const relogged outbox.Topic[relogging] = "relation.relogging"

type relogging struct {
	User  id.ID `json:"user"`
	After id.ID `json:"after"`
}

// relog runs when a user is suspended or restored. It logs the user as joining every following and
// followers list that they are in. Whoever reads the log shows that entry as a join if the user is
// visible at that time, and as a leave if not.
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
