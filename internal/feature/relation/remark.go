package relation

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/remark"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	remarkCharacters  = 50
	remarksPerErasure = 1000
)

// SetRemark stores the viewer's private name for another user, or removes it if written is nil. Nobody else
// reads it, so it skips the content check.
func (s *Service) SetRemark(ctx context.Context, gate Gate, other id.ID, written *string) error {
	between, err := findParties(ctx, gate, other, false)
	if err == nil && written != nil {
		err = text.Characters(remarkCharacters).RequireName("remark", *written)
	}
	if err != nil {
		return err
	}
	owner := between.actor
	return s.outbox.Write(ctx, owner.Slot(), func(_ context.Context, tx *outbox.Tx) error {
		if written == nil {
			tx.Queue(tx.SQL().Delete(remark.Table).Where(remarksOn(owner, []id.ID{other})))
		} else {
			tx.Queue(shard.Upsert(tx.Tx, &ent.Remark{OwnerID: owner, OtherID: other, Text: *written, SearchKey: []byte(text.Fold(*written))}))
		}
		tx.Signal(cache.Remarked.Of(owner), other)
		return nil
	})
}

func remarksOn(owner id.ID, others []id.ID) *entsql.Predicate {
	return entsql.And(shard.KeyedBy(remark.FieldOwnerID, owner), shard.Among(remark.FieldOtherID, others))
}

// Remarks returns the owner's remark on each of the others who has one.
func (s *Service) Remarks(ctx context.Context, owner id.ID, others []id.ID) (map[id.ID]string, error) {
	return s.remarksContaining(ctx, owner, others, "")
}

// remarksContaining is Remarks with only those that contain part, in any letter case or width.
func (s *Service) remarksContaining(ctx context.Context, owner id.ID, others []id.ID, part string) (map[id.ID]string, error) {
	rows, err := shard.GatherBy(ctx, s.shards, others, func(id.ID) id.Slot { return owner.Slot() }, shard.MaxKeys,
		func(ctx context.Context, db *shard.DB, others []id.ID) (rows []ent.Remark, err error) {
			query := db.SQL().Select(remark.FieldOtherID, remark.FieldText).FromExpr(db.ByPrimaryKey(remark.Table)).Where(remarksOn(owner, others))
			if part != "" {
				query.Where(entsql.ExprP("INSTR("+remark.FieldSearchKey+", ?) > 0", []byte(text.Fold(part))))
			}
			var row ent.Remark
			err = db.Select(ctx, query, func() { rows = append(rows, row) }, (*int64)(&row.OtherID), &row.Text)
			return rows, err
		})
	remarks := make(map[id.ID]string, len(rows))
	for _, row := range rows {
		remarks[row.OtherID] = row.Text
	}
	return remarks, err
}

// ScanRemarked returns ranges of the users on whom each owner has a remark, in the order of their ids.
func (s *Service) ScanRemarked(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{Table: remark.Table, Owner: remark.FieldOwnerID, Position: remark.FieldOtherID, Item: remark.FieldOtherID}, ranges)
}

// eraseRemarks is an erasure step. It deletes others' remarks on the user, and the user's own.
func (s *Service) eraseRemarks(ctx context.Context, of, _ id.ID) (id.ID, error) {
	deleted, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]key, error) {
		rows, err := db.Remark.Query().Where(remark.OtherID(of)).Limit(remarksPerErasure).All(ctx)
		if err == nil && len(rows) == 0 && db == s.shards.For(of.Slot()) {
			rows, err = db.Remark.Query().Where(shard.Keyed(remark.FieldOwnerID, of)).Limit(remarksPerErasure).All(ctx)
		}
		keys := slice.Map(rows, func(row *ent.Remark) key { return key{row.OwnerID, row.OtherID} })
		if len(keys) > 0 {
			_, err = db.Exec(ctx, db.SQL().Delete(remark.Table).Where(matchKeys(remark.FieldOwnerID, remark.FieldOtherID, keys, key.copySlot)))
		}
		return keys, err
	})
	return id.ID(len(deleted)), err
}
