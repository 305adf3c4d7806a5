package post

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// Index is told, inside the transaction, of the posts that a search must find differently from now on.
type Index interface {
	Added(tx *shard.Tx, posts ...id.ID)
	Changed(tx *shard.Tx, post id.ID)
}

type noIndex struct{}

func (noIndex) Added(*shard.Tx, ...id.ID) {}
func (noIndex) Changed(*shard.Tx, id.ID)  {}

// OnIndexed registers the index. Call it at start-up, before the service is used.
func (s *Service) OnIndexed(index Index) { s.index = index }

// absent stands for a post that is not stored yet, or has been erased.
func absent() *model.Post { return &model.Post{Deleted: true} }

// reindex updates what is derived from a post after a change: its rows in the tag and share tables, and the search index.
func (s *Service) reindex(ctx context.Context, tx *shard.Tx, before, after *model.Post) error {
	switch {
	case before.Text == "" && after.Text == "":
	case before.ID == 0:
		s.index.Added(tx, after.ID)
	case before.Text != after.Text || before.Audience != after.Audience || before.Deleted != after.Deleted:
		s.index.Changed(tx, before.ID)
	}
	updateTags(tx, before, after)
	return updateShare(ctx, tx, before, after)
}
