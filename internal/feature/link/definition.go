package link

import (
	"net/http"

	"github.com/kith/kith/ent/click"
	"github.com/kith/kith/ent/shortlink"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "links", Run: s.Erase, Tables: []string{shortlink.Table, click.Table}},
		},
		Invariants: invariants(),
		Routes:     map[string]http.Handler{"GET " + Path: s.handler()},
		Loops:      []feature.Loop{feature.NewLoop(feature.WithClients, s.Run)},
	}
}
