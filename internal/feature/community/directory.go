package community

import (
	"bytes"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/community"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
)

// nameKey returns a name as it is stored for searching. It is bytes, so that no database applies a collation to it.
func nameKey(name string) []byte { return []byte(text.FoldAccents(name)) }

// ScanAll returns a range of the communities that are not secret, and whose name contains all the parts. It reads them from the
// newest until the range is full.
func (s *Service) ScanAll(ctx context.Context, r model.Range, parts ...string) (model.Run, error) {
	return s.shards.ScanIDs(ctx, community.Table, r, func() ([]*entsql.Predicate, string) {
		conditions := []*entsql.Predicate{entsql.EQ(community.FieldDeleted, false), entsql.NEQ(community.FieldAccess, string(model.AccessSecret))}
		for _, part := range parts {
			conditions = append(conditions, entsql.ExprP("INSTR(name_key, ?) > 0", nameKey(part)))
		}
		return conditions, ""
	})
}

// NameHas is the test that ScanAll makes of a name.
func NameHas(name string, parts ...string) bool {
	key := nameKey(name)
	return !slices.ContainsFunc(parts, func(part string) bool { return !bytes.Contains(key, nameKey(part)) })
}

// AnyClosed reports whether a community that files can name is not OPEN.
func (s *Service) AnyClosed(ctx context.Context) (bool, error) {
	run, err := s.shards.ScanIDs(ctx, community.Table, model.Newest(0, 1), func() ([]*entsql.Predicate, string) {
		return []*entsql.Predicate{entsql.NotNull(community.FieldExternalID), entsql.NEQ(community.FieldAccess, string(model.AccessOpen))}, ""
	})
	return len(run.Entries) > 0, err
}
