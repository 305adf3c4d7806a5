package post

import (
	"log/slog"

	"github.com/kith/kith/ent/contribution"
	"github.com/kith/kith/ent/discard"
	"github.com/kith/kith/ent/importkey"
	"github.com/kith/kith/ent/pin"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/repost"
	"github.com/kith/kith/ent/share"
	"github.com/kith/kith/ent/tag"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/store/audit"
)

// Definition registers the feature.
func (s *Service) Definition(log *slog.Logger) feature.Definition {
	return feature.Definition{
		Erasure: []feature.ErasureStep{
			{Name: "posts", Run: s.Erase, Tables: []string{post.Table, discard.Table, importkey.Table, tag.Table, share.Table, repost.Table, pin.Table}},
			{Name: "community posts", Run: s.EraseContributions, Tables: []string{contribution.Table}},
		},
		Invariants: append(invariants(), audit.Invariant{Name: "names of topics", Check: s.TopicNames().Check}),
		Loops:      []feature.Loop{{On: feature.WithWorkers, Start: s.TopicNames().Starter(log)}},
		Chores:     []feature.Chore{{Name: "empty trash", Run: s.EmptyTrash}},
	}
}
