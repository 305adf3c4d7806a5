package account

import (
	"log/slog"

	"github.com/kith/kith/ent/claim"
	"github.com/kith/kith/ent/identity"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/ent/namekey"
	"github.com/kith/kith/ent/phonecode"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/feature"
)

// Definition registers the feature.
func (s *Service) Definition(log *slog.Logger) feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "claims", Run: s.Erase, Tables: []string{claim.Table, identity.Table, namekey.Table}},
		},
		Retained: map[string]string{
			user.Table:      "Delete leaves a tombstone with no personal data.",
			login.Table:     "Delete ends every login.",
			phonecode.Table: "A code belongs to no account, and is deleted a day after it expires.",
		},
		Invariants: s.invariants(),
		Loops:      []feature.Loop{{On: feature.WithWorkers, Start: s.NameKeys().Starter(log)}},
		Chores:     []feature.Chore{{Name: "trim logins and codes", Run: s.trim}},
	}
}
