package community

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/community"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
)

// nameKey returns a name as it is stored for searching. It is bytes, so that no database applies a collation to it.
func nameKey(name string) []byte { return []byte(text.Fold(name)) }

// ScanAll returns a range of the communities that are not secret, and whose name contains part. It reads them from the
// newest until the range is full.
func (s *Service) ScanAll(ctx context.Context, part string, r model.Range) (model.Run, error) {
	return s.shards.ScanIDs(ctx, community.Table, r, func() ([]*entsql.Predicate, string) {
		conditions := []*entsql.Predicate{entsql.EQ(community.FieldDeleted, false), entsql.NEQ(community.FieldAccess, string(model.AccessSecret))}
		if part != "" {
			conditions = append(conditions, entsql.ExprP("INSTR(name_key, ?) > 0", nameKey(part)))
		}
		return conditions, ""
	})
}
