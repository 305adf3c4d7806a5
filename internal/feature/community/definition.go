package community

import (
	"fmt"

	"github.com/kith/kith/ent/community"
	"github.com/kith/kith/ent/membership"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure:    []feature.ErasureStep{{Name: "communities", Run: s.Erase, Tables: []string{membership.Table, community.Table}}},
		Invariants: invariants(),
	}
}

// invariants returns the checks that `kith check` runs. Counts derive from is_member, so that is repaired first.
func invariants() []audit.Invariant {
	communities := audit.Rows{Table: audit.ByID(community.Table), Refs: []audit.Ref{{Column: community.FieldOwnerID, Tables: []string{user.Table}}}}
	memberships := audit.Rows{Table: audit.ByID(membership.Table), Refs: []audit.Ref{
		{Column: membership.FieldCommunityID, Tables: []string{community.Table}, SameSlot: true}, {Column: membership.FieldUserID, Tables: []string{user.Table}},
	}}
	members := audit.Derived{Table: membership.Table, Column: membership.FieldIsMember, Truth: fmt.Sprintf("(%s >= %d)", membership.FieldStatus, model.Member)}
	counts := audit.Derived{Table: community.Table, Column: community.FieldMemberCount,
		Truth: audit.Counted(community.Table, membership.Table, membership.FieldCommunityID, membership.FieldIsMember+" = 1")}
	owners := audit.Derived{Table: community.Table, Column: community.FieldOwnerID, Manual: true, Truth: fmt.Sprintf(
		"(CASE WHEN %[1]s.deleted = 1 THEN %[1]s.owner_id ELSE (SELECT CASE WHEN COUNT(*) = 1 THEN MIN(m.user_id) ELSE 0 END "+
			"FROM %[2]s AS m WHERE m.slot = %[1]s.slot AND m.community_id = %[1]s.id AND m.status = %[3]d) END)",
		community.Table, membership.Table, model.Owner)}
	return []audit.Invariant{
		{Name: "communities", Check: communities.Check},
		{Name: "memberships", Check: memberships.Check},
		{Name: "who is a member", Check: members.Check},
		{Name: "sizes of communities", Check: counts.Check},
		{Name: "owners of communities", Check: owners.Check},
	}
}
