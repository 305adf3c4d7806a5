package feed

import (
	"context"
	"log/slog"

	"github.com/kith/kith/ent/pulledauthor"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/store/pubsub"
)

// Definition registers the feature.
func (s *Service) Definition(hub *pubsub.Hub, log *slog.Logger) feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "feed", Run: s.Erase, Tables: []string{pulledauthor.Table}},
		},
		Chores: []feature.Chore{{Name: "audit inboxes", Run: func(ctx context.Context) error { return s.auditSample(ctx, log) }}},
		Loops:  []feature.Loop{{On: feature.WithClients, Start: func(ctx context.Context) func() { return s.Relay(ctx, hub) }}},
	}
}
