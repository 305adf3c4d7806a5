package shard

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"
)

const trimSize = 1000

// Trim deletes the rows of a table whose indexed column is below the bound, a few at a
// time. It is for rows that nothing caches or points at.
func (s *Set) Trim(ctx context.Context, table, column string, below int64) error {
	for _, db := range s.All() {
		for deleted := trimSize; deleted == trimSize; {
			var key any
			var keys []any
			err := db.Select(ctx, db.SQL().Select("id").From(entsql.Table(table)).Where(entsql.LT(column, below)).Limit(trimSize),
				func() { keys = append(keys, asKey(key)) }, &key)
			if err == nil {
				deleted, err = db.Exec(ctx, db.SQL().Delete(table).Where(entsql.And(entsql.LT(column, below), entsql.In("id", keys...))))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// asKey turns a digest, which MySQL's driver gives as bytes, back into text.
func asKey(scanned any) any {
	if digest, ok := scanned.([]byte); ok {
		return string(digest)
	}
	return scanned
}
