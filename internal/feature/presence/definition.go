package presence

import (
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Loops: []feature.Loop{feature.NewLoop(feature.WithClients, s.Run)},
	}
}
