// Package audience owns audience lists: named lists of users, which only their owner sees. A post copies the
// members of its lists, so changing or deleting a list never changes who sees a post.
package audience

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/audiencelist"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// MaxLists is how many lists one user has at most.
	MaxLists        = 100
	maxMembers      = 1000
	listsPerErasure = 500
)

// Service reads and changes audience lists.
type Service struct{ shards *shard.Set }

// New returns the service.
func New(shards *shard.Set) *Service { return &Service{shards} }

// List is an audience list. Its members are in ascending order, and may name users who are hidden or gone.
type List struct {
	ID      id.ID
	Name    string
	Members []id.ID
}

// ownedBy matches the owner's lists that are not deleted.
func ownedBy(owner id.ID) *entsql.Predicate {
	return entsql.And(shard.KeyedBy(audiencelist.FieldOwnerID, owner), entsql.ExprP(audiencelist.FieldDeleted+" = 0"))
}

func read(ctx context.Context, db *shard.DB, where *entsql.Predicate) (lists []*List, err error) {
	var row ent.AudienceList
	query := db.SQL().Select(ent.AudienceListTable.ColumnNames()...).FromExpr(db.ByIndex(audiencelist.Table, "audiencelist_owner_id_deleted_id")).
		Where(where).OrderBy(entsql.Desc(audiencelist.FieldID))
	err = db.Select(ctx, query, func() { lists = append(lists, &List{row.ID, row.Name, id.Unpack(row.Members)}) }, row.Targets()...)
	return lists, err
}

// All returns the owner's lists, latest first.
func (s *Service) All(ctx context.Context, owner id.ID) ([]*List, error) {
	return read(ctx, s.shards.For(owner.Slot()), ownedBy(owner))
}

// Get returns those of the lists that are the owner's.
func (s *Service) Get(ctx context.Context, owner id.ID, ids []id.ID) (map[id.ID]*List, error) {
	lists, err := read(ctx, s.shards.For(owner.Slot()), entsql.And(ownedBy(owner), shard.Among(audiencelist.FieldID, ids)))
	found := make(map[id.ID]*List, len(lists))
	for _, list := range lists {
		found[list.ID] = list
	}
	return found, err
}

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure:    []feature.ErasureStep{{Name: "audience lists", Tables: []string{audiencelist.Table}, Run: s.erase}},
		Invariants: []audit.Invariant{{Name: "audience lists", Check: audit.Owned(audiencelist.Table, audiencelist.FieldOwnerID, user.Table).Check}},
	}
}

func (s *Service) erase(ctx context.Context, owner, _ id.ID) (id.ID, error) {
	db := s.shards.For(owner.Slot())
	ids, err := db.AudienceList.Query().Where(shard.Keyed(audiencelist.FieldOwnerID, owner)).Limit(listsPerErasure).IDs(ctx)
	if len(ids) > 0 {
		_, err = db.AudienceList.Delete().Where(shard.Keyed(audiencelist.FieldID, ids...)).Exec(ctx)
	}
	return id.ID(len(ids)), err
}
