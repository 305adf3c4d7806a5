package relation

import (
	"github.com/kith/kith/ent/friendrequest"
	"github.com/kith/kith/ent/pair"
	"github.com/kith/kith/ent/receivedrequest"
	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/ent/relationchange"
	"github.com/kith/kith/ent/remark"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "relations", Run: s.Erase, Tables: []string{pair.Table, relation.Table, relationchange.Table, friendrequest.Table, receivedrequest.Table}},
			{Name: "remarks", Run: s.eraseRemarks, Tables: []string{remark.Table}},
		},
		Invariants: append(invariants(), friendInvariants()...),
	}
}
