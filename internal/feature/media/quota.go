package media

import (
	"context"
	"errors"
	"io"
	"io/fs"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/upload"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// An upload's ticket_size is what it counts against its owner's quota: the size that its ticket
// declares until the file is prepared, and from then on the size of its body and previews.

// checkQuota fails unless the owner has room for the file at that size. It locks the owner's row until the
// transaction ends, so that concurrent uploads cannot both use the same free space.
func (s *Service) checkQuota(ctx context.Context, tx *shard.Tx, field string, owner, file id.ID, size int64) error {
	if s.quota == 0 {
		return nil
	}
	if _, err := tx.User.Query().Where(shard.Keyed(user.FieldID, owner), shard.Locked).IDs(ctx); err != nil {
		return err
	}
	var used int64
	others := tx.SQL().Select("COALESCE(SUM(" + upload.FieldTicketSize + "), 0)").From(entsql.Table(upload.Table)).
		Where(entsql.And(shard.KeyedBy(upload.FieldOwnerID, owner), entsql.NEQ(upload.FieldID, file)))
	if err := tx.Select(ctx, others, func() {}, &used); err != nil || used+size <= s.quota {
		return err
	}
	return fault.TooMuch(field, int(s.quota), "An account stores at most %d MiB of files, and this one has no room for %d bytes more. Files count until they are erased.", s.quota>>20, size)
}

// resize replaces a ticket's declared size with the size of the prepared file. It fails if that exceeds the
// quota.
func (s *Service) resize(ctx context.Context, owner, ticket id.ID, size int64) error {
	if s.quota == 0 {
		return nil
	}
	return s.shards.Tx(ctx, owner.Slot(), func(ctx context.Context, tx *shard.Tx) error {
		if err := s.checkQuota(ctx, tx, "ticketId", owner, ticket, size); err != nil {
			return err
		}
		return tx.Upload.Update().Where(shard.Keyed(upload.FieldID, ticket)).SetTicketSize(size).Exec(ctx)
	})
}

// measureOldFiles records the sizes of files that Kith's first release stored without one. It measures a
// limited number on each upload, so a user with very many is fully counted only after a few uploads.
func (s *Service) measureOldFiles(ctx context.Context, owner id.ID) error {
	if s.quota == 0 {
		return nil
	}
	db := s.shards.For(owner.Slot())
	files, err := db.Upload.Query().Where(shard.Keyed(upload.FieldOwnerID, owner), upload.TicketSize(0), upload.DescriptionNotNil()).Limit(filesPerRound / 2).IDs(ctx)
	if err != nil {
		return err
	}
	for _, file := range files {
		body, bodyErr := s.sizeOf(ctx, file, Body)
		thumbnail, thumbnailErr := s.sizeOf(ctx, file, Thumbnail)
		if err := errors.Join(bodyErr, thumbnailErr); err != nil {
			return err
		}
		// A file whose bytes are gone gets a size too, or it would be measured at every upload.
		if err := db.Upload.Update().Where(shard.Keyed(upload.FieldID, file)).SetTicketSize(max(body+thumbnail, 1)).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) sizeOf(ctx context.Context, file id.ID, part Part) (int64, error) {
	content, err := s.Open(ctx, file, part)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	size, err := content.Seek(0, io.SeekEnd)
	return size, errors.Join(err, content.Close())
}
