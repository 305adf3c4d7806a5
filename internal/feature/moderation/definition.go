package moderation

import (
	"github.com/kith/kith/ent/report"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "reports", Run: s.Erase, Tables: []string{report.Table}},
		},
		Invariants: invariants(),
		Chores:     []feature.Chore{{Name: "trim reports", Run: s.Trim}},
	}
}
