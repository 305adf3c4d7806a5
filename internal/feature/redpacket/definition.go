package redpacket

import (
	"context"
	"log/slog"

	"github.com/kith/kith/ent/packet"
	"github.com/kith/kith/ent/packetclaim"
	"github.com/kith/kith/ent/transfer"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition(log *slog.Logger) feature.Definition {
	const reason = "It is the cause of ledger entries. A greeting is erased with its message."
	return feature.Definition{
		Retained:   map[string]string{transfer.Table: reason, packet.Table: reason, packetclaim.Table: reason},
		Invariants: s.invariants(),
		Chores: []feature.Chore{
			{Name: "finish red packets", Run: func(ctx context.Context) error {
				_, err := s.Finish(ctx)
				return err
			}},
			{Name: "reconcile money", Run: func(ctx context.Context) error {
				differences, err := s.Reconcile(ctx)
				if len(differences) > 0 {
					log.Error("money does not add up; run `kith check`", "differences", differences)
				}
				return err
			}},
		},
	}
}
