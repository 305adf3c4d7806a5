package favorite

import (
	"github.com/kith/kith/ent/favorite"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "favorites", Run: s.Erase, Tables: []string{favorite.Table}},
		},
		Invariants: invariants(),
	}
}
