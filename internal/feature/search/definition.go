package search

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/kith/kith/ent/searchdocument"
	"github.com/kith/kith/ent/searchtask"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/fulltext"
)

// Definition registers the feature. flushInterval is how often a server that indexes nothing records that.
func (s *Service) Definition(flushInterval time.Duration) feature.Definition {
	definition := feature.Definition{
		Retained: map[string]string{
			searchdocument.Table: "Erasing a post queues a task, which deletes its document.",
			searchtask.Table:     "It holds only ids, until its work is done.",
		},
		Chores: []feature.Chore{{Name: "drop an unused search index", Run: s.dropUnused}},
	}
	if s.Engine == nil {
		// This server's writes queue no tasks, so the index must be compared with the posts before it is relied on again.
		definition.Loops = []feature.Loop{feature.Flushing(flushInterval, s.record().Forget)}
		return definition
	}
	definition.Invariants = []audit.Invariant{{Name: "search index", Check: s.check}}
	definition.Loops = []feature.Loop{feature.NewLoop(feature.WithWorkers, s.keepIndexing)}
	return definition
}

// dropUnused deletes what an earlier choice of engine has left in the database. Nothing would take erased words out of it.
func (s *Service) dropUnused(ctx context.Context) error {
	if s.usesDatabase() {
		return nil
	}
	if stored, err := s.record().Stored(ctx); err != nil || strings.HasPrefix(stored.Target, fulltext.DatabaseName) {
		return err // Another server still uses it.
	}
	err := fulltext.Database{Shards: s.shards}.Clear(ctx)
	if s.Engine == nil { // Commands that were not given --post-search off queue tasks.
		err = errors.Join(err, s.shards.Trim(ctx, searchtask.Table, searchtask.FieldID, int64(id.Max)))
	}
	return err
}
