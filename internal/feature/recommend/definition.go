package recommend

import (
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "recommendations", Run: s.Erase},
		},
	}
}
