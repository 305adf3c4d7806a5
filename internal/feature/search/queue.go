package search

import (
	"context"
	"math"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/searchtask"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// tasksPerBatch is how many tasks are taken from all shards together.
const tasksPerBatch = 512

// queue is an outbox of the index's own: a task commits with the change that causes it. In the common outbox, a slow
// engine would hold up the workers that notifications need, and in the end the writers too.
//
// The highest id is taken first. An imported post's task has that post's old id, so a large import delays no new post.
type queue struct{}

// Added implements post.Index.
func (queue) Added(tx *shard.Tx, posts ...id.ID) {
	tx.Queue(shard.Insert(tx, slice.Map(posts, func(p id.ID) *ent.SearchTask { return &ent.SearchTask{ID: p, PostID: p} })...))
}

// Changed implements post.Index.
func (queue) Changed(tx *shard.Tx, changed id.ID) {
	tx.Queue(shard.Insert(tx, &ent.SearchTask{ID: tx.NewID(), PostID: changed}))
}

// newestTasks returns up to limit tasks of each shard, and whether a shard may have more.
func (s *Service) newestTasks(ctx context.Context, limit int) (tasks []*ent.SearchTask, more bool, err error) {
	byShard, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([][]*ent.SearchTask, error) {
		held, err := db.SearchTask.Query().Order(ent.Desc(searchtask.FieldID)).Limit(limit).All(ctx)
		return [][]*ent.SearchTask{held}, err
	})
	for _, held := range byShard {
		tasks, more = append(tasks, held...), more || len(held) == limit
	}
	return tasks, more, err
}

func (s *Service) deleteTasks(ctx context.Context, tasks []*ent.SearchTask) error {
	ids := slice.Map(tasks, func(task *ent.SearchTask) id.ID { return task.ID })
	_, err := shard.Gather(ctx, s.shards, ids, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]struct{}, error) {
		_, err := db.SearchTask.Delete().Where(shard.Keyed(searchtask.FieldID, ids...)).Exec(ctx)
		return nil, err
	})
	return err
}

// Backlog returns how many changes of posts wait to be indexed, and whether the posts from before the index are all in it.
func (s *Service) Backlog(ctx context.Context) (waiting int, isComplete bool, err error) {
	for _, db := range s.shards.All() {
		var count int
		if err := db.Select(ctx, entsql.Expr("SELECT COUNT(*) FROM "+searchtask.Table), func() { waiting += count }, &count); err != nil {
			return 0, false, err
		}
	}
	progress, err := s.record().Stored(ctx)
	return waiting, progress.Finished(), err
}

// requeueing is the event of a community that is no longer open, and whose posts still have the label for everyone.
const requeueing outbox.Topic[closing] = "search.requeueing"

type closing struct {
	Community id.ID `json:"community"`
	// Below is the position in its timeline that has been reached.
	Below id.ID `json:"below"`
}

func (s *Service) requeue(ctx context.Context, at closing) error {
	if s.Engine == nil {
		return nil
	}
	run, err := slice.Only(s.posts.ScanTimelines(ctx, post.AnyKind, []model.Range{{Owner: at.Community, Below: at.Below, Limit: tasksPerBatch}}))
	if err != nil || len(run.Entries) == 0 {
		return err
	}
	err = s.shards.Tx(ctx, at.Community.Slot(), func(_ context.Context, tx *shard.Tx) error {
		// With its sign bit set, a post's id keeps its slot and sorts below every other task.
		tx.Queue(shard.OnlyNew(shard.Insert(tx, slice.Map(run.Entries, func(e model.Entry) *ent.SearchTask {
			return &ent.SearchTask{ID: e.Item | math.MinInt64, PostID: e.Item}
		})...)))
		return nil
	})
	if err != nil || !run.More {
		return err
	}
	return requeueing.Continue(ctx, closing{at.Community, run.Entries[len(run.Entries)-1].Position})
}
