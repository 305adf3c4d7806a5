package search

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/backfill"
	"github.com/kith/kith/internal/store/fulltext"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// indexLock lets one process write to the index at a time, so that an older version of a post never replaces a newer.
	indexLock = "search-index"
	// pollInterval is also how long tasks gather, so that many share the cost of a batch.
	pollInterval = time.Second
	// idleInterval is how often an idle indexer checks that the index is still the one that it has filled.
	idleInterval = 30 * time.Second
	// shift is how long a process keeps the lock, and breakTime how long it then leaves it to others.
	shift     = 2 * time.Second
	breakTime = 50 * time.Millisecond
)

// documents reads the posts, and their communities, from the database.
func (s *Service) documents(ctx context.Context, ids []id.ID) ([]fulltext.Document, error) {
	posts, err := s.posts.Stored(ctx, ids)
	if err != nil {
		return nil, err
	}
	var named []id.ID
	for _, p := range posts {
		if p.Community != 0 {
			named = append(named, p.Community)
		}
	}
	communities, err := s.communities.Stored(ctx, named)
	return slice.Map(ids, func(target id.ID) fulltext.Document {
		if posts[target] == nil {
			return documentOf(target, nil, nil)
		}
		return documentOf(target, posts[target], communities[posts[target].Community])
	}), err
}

// index stores the posts as they are now. The caller holds the lock.
func (s *Service) index(ctx context.Context, ids []id.ID) error {
	readAt := time.Now()
	documents, err := s.documents(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return err
	}
	return s.Engine.Store(ctx, documents, readAt)
}

// indexBatch does the newest tasks. The caller holds the lock.
func (s *Service) indexBatch(ctx context.Context) (more bool, err error) {
	tasks, more, err := s.newestTasks(ctx, max(tasksPerBatch/len(s.shards.All()), 32))
	if err != nil || len(tasks) == 0 {
		return false, err
	}
	if err := s.index(ctx, slice.Map(tasks, func(task *ent.SearchTask) id.ID { return task.PostID })); err != nil {
		return false, err
	}
	return more, s.deleteTasks(ctx, tasks)
}

// locked runs work under the lock, or fails with shard.ErrLocked.
func (s *Service) locked(ctx context.Context, wait time.Duration, work func() error) error {
	unlock, err := s.shards.LockWithin(ctx, indexLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// whenFree is locked that waits as long as it takes.
func (s *Service) whenFree(ctx context.Context, work func() error) error {
	for {
		if err := s.locked(ctx, shift, work); !errors.Is(err, shard.ErrLocked) {
			return err
		}
	}
}

// workShift does tasks, and steps of the backfill while no tasks wait. The caller holds the lock.
func (s *Service) workShift(ctx context.Context, report func(backfill.Progress)) (more bool, err error) {
	job, err := s.job(ctx)
	if err != nil {
		return true, err
	}
	// This comes before any task is taken. If other servers use another engine, their walk starts again, and so
	// makes up for the tasks that their engine does not get.
	at, err := job.Resume(ctx)
	for began := time.Now(); err == nil && time.Since(began) < shift; {
		more, err = s.indexBatch(ctx)
		switch {
		case err != nil || more:
		case at.Finished():
			return false, nil
		default:
			at, err = job.Step(ctx, at, report)
		}
	}
	return true, err
}

// workUntilDone is workShift until nothing is left, for a command.
func (s *Service) workUntilDone(ctx context.Context, report func(backfill.Progress)) (err error) {
	for more, pause := true, time.Duration(0); more; pause = breakTime {
		time.Sleep(pause)
		if err := s.whenFree(ctx, func() error { more, err = s.workShift(ctx, report); return err }); err != nil {
			return err
		}
	}
	return s.Engine.Refresh(ctx)
}

// CatchUp returns once every post that has committed can be found as it is now.
func (s *Service) CatchUp(ctx context.Context) error {
	if s.Engine == nil {
		return nil
	}
	return s.workUntilDone(ctx, backfill.Logging(s.Log))
}

// workIfWanted works a shift if tasks wait, or if insist is set, unless another process is at work.
func (s *Service) workIfWanted(ctx context.Context, insist bool, report func(backfill.Progress)) (tried, unfinished bool, err error) {
	if !insist {
		if waiting, _, err := s.newestTasks(ctx, 1); err != nil || len(waiting) == 0 {
			return false, false, err
		}
	}
	err = s.locked(ctx, 0, func() (err error) { unfinished, err = s.workShift(ctx, report); return err })
	return true, unfinished, err
}

// keepIndexing is the loop of each process that runs workers.
func (s *Service) keepIndexing(ctx context.Context) {
	report := backfill.Logging(s.Log)
	var triedAt time.Time
	var failing, wasUnfinished bool
	for {
		tried, unfinished, err := s.workIfWanted(ctx, wasUnfinished || time.Since(triedAt) > idleInterval, report)
		if wasUnfinished = unfinished; tried {
			triedAt = time.Now()
		}
		pause := pollInterval
		switch {
		case ctx.Err() != nil:
			return
		case errors.Is(err, shard.ErrLocked):
		case err != nil && !failing:
			failing = true
			s.Log.Warn("posts cannot be indexed for search; they wait until they can", "cause", err)
		case err == nil && failing:
			failing = false
			s.Log.Info("posts are being indexed for search again")
		case err == nil && unfinished:
			pause = breakTime
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
