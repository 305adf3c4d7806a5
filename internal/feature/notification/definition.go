package notification

import (
	"github.com/kith/kith/ent/notification"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "notifications", Run: s.Erase, Tables: []string{notification.Table}},
		},
		Invariants: invariants(),
	}
}
