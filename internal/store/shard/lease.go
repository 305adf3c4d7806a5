package shard

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/chore"
	"github.com/kith/kith/internal/base/id"
)

const dueColumn = "due_at"

// Lease claims those of the rows that are due, by setting their due_at to now plus term in one commit. It
// returns the rows that it claimed. Two processes that call it in the same millisecond may both get a row,
// so the row's work must be safe to do twice.
func (db *DB) Lease(ctx context.Context, table string, rows []id.ID, now time.Time, term time.Duration) ([]id.ID, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	until := now.Add(term).UnixMilli()
	won, err := db.Exec(ctx, db.SQL().Update(table).Set(dueColumn, until).
		Where(entsql.And(KeyedBy("id", rows...), entsql.LTE(dueColumn, now.UnixMilli()))))
	switch {
	case err != nil || won == 0:
		return nil, err
	case won == len(rows):
		return rows, nil
	}
	return db.IDs(ctx, db.SQL().Select("id").From(entsql.Table(table)).Where(entsql.And(KeyedBy("id", rows...), entsql.EQ(dueColumn, until))))
}

// LeaseChore reports whether this process may run the named chore. If so, no other process may
// until the term has passed.
func (s *Set) LeaseChore(ctx context.Context, name string, term time.Duration) (bool, error) {
	db, now := s.For(0), s.Now()
	until := now.Add(term).UnixMilli()
	won, err := db.Chore.Update().Where(chore.Slot(0), chore.ID(name), chore.DueAtLTE(now.UnixMilli())).SetDueAt(until).Save(ctx)
	if err != nil || won == 1 {
		return won == 1, err
	}
	return db.CreateNew(ctx, &ent.Chore{ID: name, DueAt: until})
}
