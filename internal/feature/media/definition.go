package media

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/release"
	"github.com/kith/kith/ent/upload"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/model"
)

// Definition registers the feature.
func (s *Service) Definition(c *cache.Cache, users *cache.Table[model.User], log *slog.Logger) feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "files", Run: s.Erase, Tables: []string{upload.Table, release.Table}},
		},
		Invariants: invariants(),
		Chores:     []feature.Chore{{Name: "sweep files", Run: s.Sweep}},
		Routes:     map[string]http.Handler{Path: s.Handler(c, users, log)},
		Loops: []feature.Loop{
			feature.NewLoop(feature.AllServers, s.RemoveLeftovers),
			feature.NewLoop(feature.WithClients, func(context.Context) {
				for _, advice := range s.preparer.Missing() {
					log.Warn(advice)
				}
			}),
		},
	}
}
