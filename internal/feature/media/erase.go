package media

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/ent/release"
	"github.com/kith/kith/ent/upload"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const filesPerRound = 100

// Release schedules files to be erased after a delay. Call it in the transaction that detaches them from
// their carrier.
func Release(tx *shard.Tx, files []id.ID, after time.Duration) {
	for _, file := range files {
		tx.Queue(shard.Insert(tx, &ent.Release{ID: tx.NewID(), UploadID: file, DueAt: tx.Began.Add(after).UnixMilli()}))
	}
}

// Sweep erases all files that are due: those that were released, and those that were never attached.
func (s *Service) Sweep(ctx context.Context) (err error) {
	now := s.shards.Now().UnixMilli()
	for _, sweep := range []func(context.Context, *shard.DB, int64) (int, error){s.applyReleases, s.eraseDue} {
		for _, db := range s.shards.All() {
			for swept := filesPerRound; swept == filesPerRound; {
				if swept, err = sweep(ctx, db, now); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// applyReleases handles one batch of due rows that Release wrote: it marks each file, and deletes the row.
func (s *Service) applyReleases(ctx context.Context, db *shard.DB, now int64) (int, error) {
	due, err := db.Release.Query().Where(release.DueAtLTE(now)).Limit(filesPerRound).All(ctx)
	for n := 0; n < len(due) && err == nil; n++ {
		_, err = s.markForErasure(ctx, due[n].UploadID)
		if err == nil {
			_, err = db.Release.Delete().Where(shard.Keyed(release.FieldID, due[n].ID)).Exec(ctx)
		}
	}
	return len(due), err
}

func (s *Service) eraseDue(ctx context.Context, db *shard.DB, now int64) (int, error) {
	isDue := upload.And(upload.DueAtGT(0), upload.DueAtLTE(now), upload.KeptUntilLTE(now))
	due, err := db.Upload.Query().Where(isDue).Limit(filesPerRound).IDs(ctx)
	for n := 0; n < len(due) && err == nil; n++ {
		err = s.erase(ctx, due[n], isDue)
	}
	return len(due), err
}

// markForErasure makes a file due for erasure and prevents any write from attaching it. It does nothing
// unless the file's row meets the conditions, and reports whether it did.
func (s *Service) markForErasure(ctx context.Context, file id.ID, conditions ...predicate.Upload) (met bool, err error) {
	err = s.outbox.Write(ctx, file.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		met, err = tx.Upload.Query().Where(shard.Keyed(upload.FieldID, file), shard.Locked).Where(conditions...).Exist(ctx)
		if !met {
			return err
		}
		tx.Stale(cache.Upload.Of(file))
		return tx.Upload.Update().Where(shard.Keyed(upload.FieldID, file)).SetReleased(true).SetDueAt(1).Exec(ctx)
	})
	return met, err
}

func (s *Service) erase(ctx context.Context, file id.ID, conditions ...predicate.Upload) error {
	met, err := s.markForErasure(ctx, file, conditions...)
	if !met || err != nil {
		return err
	}
	if err := s.deleteBlobs(ctx, file); err != nil {
		return err
	}
	return s.outbox.Write(ctx, file.Slot(), func(_ context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Upload.Of(file))
		tx.Queue(tx.SQL().Delete(upload.Table).Where(shard.KeyedBy(upload.FieldID, file)))
		return nil
	})
}

// Erase is an erasure step. It deletes the user's files, even those that are still attached. Those that are kept for a
// report are only marked, and a sweep erases them later.
func (s *Service) Erase(ctx context.Context, userID, _ id.ID) (id.ID, error) {
	now := s.shards.Now().UnixMilli()
	files, err := s.shards.For(userID.Slot()).Upload.Query().
		Where(shard.Keyed(upload.FieldOwnerID, userID), upload.Or(upload.KeptUntilLTE(now), upload.Released(false))).Limit(filesPerRound / 4).All(ctx)
	for n := 0; n < len(files) && err == nil; n++ {
		if files[n].KeptUntil > now {
			_, err = s.markForErasure(ctx, files[n].ID)
		} else {
			err = s.erase(ctx, files[n].ID)
		}
	}
	return id.ID(len(files)), err
}
