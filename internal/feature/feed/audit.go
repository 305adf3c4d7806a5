package feed

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// pushAllowance is the time allowed between a post's timestamp and its commit.
const pushAllowance = 30 * time.Second

// Audit compares the readers' inboxes with the shards, and returns the readers
// whose inbox lacks a post. It should never find one.
func (s *Service) Audit(ctx context.Context, readers []id.ID) (incomplete []id.ID, err error) {
	settled, err := s.settledBelow(ctx)
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(readers, 500) {
		snapshot := s.cache.Snapshot()
		snapshot.Prefetch(ctx, cache.Inbox.OfEach(chunk)...)
		for _, reader := range chunk {
			complete, err := s.isComplete(ctx, snapshot, reader, settled)
			if err != nil {
				return nil, err
			}
			if !complete {
				incomplete = append(incomplete, reader)
			}
		}
	}
	return incomplete, nil
}

// settledBelow returns an id below which every post's fan-out has finished.
func (s *Service) settledBelow(ctx context.Context) (id.ID, error) {
	now := s.shards.Now()
	oldest, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		return db.Event.Query().Where(event.Parked(false)).Order(ent.Asc(event.FieldID)).Limit(1).IDs(ctx)
	})
	return id.First(slices.Min(append(oldest, id.First(now))).Time().Add(-pushAllowance)), err
}

func (s *Service) isComplete(ctx context.Context, snapshot *cache.Snapshot, reader, settled id.ID) (bool, error) {
	inbox, found := s.inboxes.Stored(ctx, snapshot, reader)
	if !found {
		return true, nil
	}
	circle, err := s.relations.Circles.One(ctx, snapshot, reader)
	if err != nil {
		return false, err
	}
	pulled, err := s.pulled.One(ctx, snapshot, 0)
	if err != nil {
		return false, err
	}
	pushed := slices.DeleteFunc(authorsIn(*circle, follows), func(author id.ID) bool { _, is := (*pulled)[author]; return is })
	covered := model.Range{Below: settled, Limit: s.config.Window + 1}
	if inbox.More {
		covered.Above = inbox.Entries[len(inbox.Entries)-1].Position
	}
	truth, err := s.posts.ScanMerged(ctx, pushed, post.AnyKind, covered)
	return !slices.ContainsFunc(truth.Entries, func(post model.Entry) bool { return !slices.Contains(inbox.Entries, post) }), err
}

// Discard drops the readers' inboxes. Each is rebuilt on its next read.
func (s *Service) Discard(ctx context.Context, readers []id.ID) error {
	return s.cache.Deliver(ctx, cache.Stale(cache.Inbox.OfEach(readers)...))
}

// Sample returns up to size users of each shard. It continues where the last sample ended, so that
// every inbox is audited eventually.
func (s *Service) Sample(ctx context.Context, size int) ([]id.ID, error) {
	var sample []id.ID
	for position, db := range s.shards.All() {
		users, err := db.User.Query().Where(user.IDGT(s.sampled[position])).Order(ent.Asc(user.FieldID)).Limit(size).IDs(ctx)
		if err != nil {
			return nil, err
		}
		s.sampled[position] = 0
		if len(users) == size {
			s.sampled[position] = users[size-1]
		}
		sample = append(sample, users...)
	}
	return sample, nil
}

// usersPerAudit is how many users of each shard one round looks at.
const usersPerAudit = 1000

// auditSample compares a sample of inboxes with the shards, and discards those that lack a post.
func (s *Service) auditSample(ctx context.Context, log *slog.Logger) error {
	sample, err := s.Sample(ctx, usersPerAudit)
	if err != nil {
		return err
	}
	incomplete, err := s.Audit(ctx, sample)
	if len(incomplete) > 0 {
		s.repairs.Add(int64(len(incomplete)))
		log.Error("repaired inboxes that lacked a post", "repairs", len(incomplete), "sampled", len(sample))
	}
	return errors.Join(err, s.Discard(ctx, incomplete))
}

// Repairs returns how many inboxes this process has had to repair, which should stay zero.
func (s *Service) Repairs() int64 { return s.repairs.Load() }
