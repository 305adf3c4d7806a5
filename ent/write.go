package ent

import (
	"context"
	"database/sql"

	entsql "entgo.io/ent/dialect/sql"
)

// update is the part of a generated update that does not depend on its table's types.
type update struct {
	statement
	changes *entsql.UpdateBuilder
}

func newUpdate(s statement) update { return update{s, s.builder().Update(s.table.Name)} }

// The generated setters call these. Inlined, each would add hundreds of instructions to every setter.

//go:noinline
func (u *update) set(column string, value any) { u.changes.Set(column, value) }

//go:noinline
func (u *update) add(column string, value any) { u.changes.Add(column, value) }

//go:noinline
func (u *update) clear(column string) { u.changes.SetNull(column) }

// Save runs the update, and returns how many rows it affected. MySQL counts the rows that it
// changed, and SQLite those that matched.
func (u *update) Save(ctx context.Context) (int, error) {
	if u.changes.Empty() {
		return 0, nil
	}
	return u.exec(ctx, u.changes.FromSelect(u.selector()))
}

// Exec is Save without the count.
func (u *update) Exec(ctx context.Context) error {
	_, err := u.Save(ctx)
	return err
}

// deletion is the part of a generated delete that does not depend on its table's types.
type deletion struct{ statement }

// Exec deletes the matching rows, and returns how many there were.
func (d *deletion) Exec(ctx context.Context) (int, error) {
	return d.exec(ctx, d.builder().Delete(d.table.Name).FromSelect(d.selector()))
}

func (s *statement) exec(ctx context.Context, write entsql.Querier) (int, error) {
	text, args := write.Query()
	var result sql.Result
	if err := s.driver.Exec(ctx, text, args, &result); err != nil {
		return 0, err
	}
	affected, err := result.RowsAffected()
	return int(affected), err
}
