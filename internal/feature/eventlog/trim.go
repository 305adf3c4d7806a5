package eventlog

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/formerid"
	"github.com/kith/kith/ent/logentry"
	"github.com/kith/kith/ent/loghead"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// formerIDMargin is how much longer than the log a former id is kept. It covers the events of the erasure that
// follows a deletion, and the day for which a webhook is tried.
const formerIDMargin = 25 * time.Hour

// trim deletes what is older than the log keeps. A process that was started without the log's flags deletes
// nothing, since it does not know how long that is.
func (s *Service) trim(ctx context.Context) error {
	if s.config.Keep > 0 {
		if err := s.trimEntries(ctx); err != nil {
			return err
		}
	}
	if !s.isRecording() {
		return nil
	}
	return s.shards.Trim(ctx, formerid.Table, formerid.FieldErasedAt, s.shards.Now().Add(-s.config.Keep).Add(-formerIDMargin).UnixMilli())
}

// trimEntries marks the newest entry that it deletes, and not the horizon. So a cursor stays valid, however old,
// for as long as nothing after it is deleted.
func (s *Service) trimEntries(ctx context.Context) error {
	horizon := s.horizon()
	newest, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		return db.LogEntry.Query().Where(logentry.IDLTE(horizon)).Order(ent.Desc(logentry.FieldID)).Limit(1).IDs(ctx)
	})
	if len(newest) == 0 {
		return err
	}
	last := int64(slices.Max(newest))
	if err := s.addHeads(ctx, []id.Slot{0}); err != nil {
		return err
	}
	err = s.shards.For(0).LogHead.Update().Where(shard.Keyed(loghead.FieldID, headID(0)), loghead.TrimmedLT(last)).SetTrimmed(last).Exec(ctx)
	if err != nil {
		return err
	}
	return s.shards.Trim(ctx, logentry.Table, logentry.FieldID, last+1)
}
