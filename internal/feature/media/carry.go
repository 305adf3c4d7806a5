package media

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/upload"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// A carrier may be in another slot than its files. So a write reserves them first, under a
// name that its retries share; commits with their descriptions; and has its event bind them.

const (
	maxImages = 9
	idsField  = "mediaIds"
	// claimTerm is longer than a write can take, and is how long one that died keeps its files.
	claimTerm = time.Minute
	// reportTerm is how long a reported file outlasts its carrier.
	reportTerm = 30 * 24 * time.Hour
)

// Reservation is the files of one write.
type Reservation struct {
	Files []model.Media

	shards *shard.Set
	claim  string
}

// CheckIDs refuses a list that no carrier can take.
func CheckIDs(files []id.ID) error {
	if len(files) > maxImages {
		return fault.TooMuch(idsField, maxImages, "%s holds at most %d images, or one video.", idsField, maxImages)
	}
	for n, file := range files {
		if file != 0 && slices.Contains(files[:n], file) {
			return fault.BadInput(idsField, "%s names one file twice.", idsField)
		}
	}
	return nil
}

// Reserve takes files of the attempt's user that nothing carries. It never returns nil.
func (s *Service) Reserve(ctx context.Context, attempt idempotency.Attempt, files []id.ID) (*Reservation, error) {
	r := &Reservation{shards: s.shards}
	if len(files) == 0 {
		return r, nil
	}
	r.claim = rand.Text()
	if attempt.Key != nil {
		r.claim = attempt.Name()
	}
	return r, s.shards.Tx(ctx, attempt.User.Slot(), func(ctx context.Context, tx *shard.Tx) (err error) {
		if r.Files, err = lockFree(ctx, tx, idsField, attempt.User, files, r.claim); err != nil {
			return err
		}
		if len(files) > 1 && slices.ContainsFunc(r.Files, func(m model.Media) bool { return m.Video }) {
			return fault.TooMuch(idsField, 1, "A video goes alone, without other files.")
		}
		return tx.Upload.Update().Where(shard.Keyed(upload.FieldID, files...)).SetClaim(r.claim).
			SetClaimedUntil(tx.Began.Add(claimTerm).UnixMilli()).SetDueAt(tx.Began.Add(unusedLifetime).UnixMilli()).Exec(ctx)
	})
}

// lockFree returns the files in order, unless one is not the owner's to use.
func lockFree(ctx context.Context, tx *shard.Tx, field string, owner id.ID, files []id.ID, claim string) ([]model.Media, error) {
	rows, err := tx.Upload.Query().
		Where(shard.Keyed(upload.FieldOwnerID, owner), upload.IDIn(files...), upload.DescriptionNotNil(), upload.Released(false), shard.Locked).All(ctx)
	if len(rows) < len(files) {
		return nil, cmp.Or[error](err, fault.Missing("upload of yours"))
	}
	described := make([]model.Media, len(files))
	for _, row := range rows {
		if row.CarrierID != 0 || row.Claim != claim && row.ClaimedUntil > tx.Began.UnixMilli() {
			return nil, fault.BadInput(field, "%s names a file that is in use already. Upload it again.", field)
		}
		_, found := toUpload(row)
		described[slices.Index(files, row.ID)] = found.Media
	}
	return described, nil
}

// Settle returns the write's error, first freeing the files if that shows it was refused.
func (r *Reservation) Settle(ctx context.Context, err error) error {
	if refusal, known := errors.AsType[*fault.Error](err); known && refusal.Code != fault.Unavailable && len(r.Files) > 0 {
		// Should this fail, the claim lapses.
		_ = r.shards.For(r.Files[0].ID.Slot()).Upload.Update().
			Where(shard.Keyed(upload.FieldID, model.MediaIDs(r.Files)...), upload.Claim(r.claim)).SetClaimedUntil(0).Exec(ctx)
	}
	return err
}

// Bind records what carries one user's reserved files.
func (s *Service) Bind(ctx context.Context, files []id.ID, carrier id.Global) error {
	if len(files) == 0 {
		return nil
	}
	return s.outbox.Write(ctx, files[0].Slot(), func(ctx context.Context, tx *outbox.Tx) error { return bind(ctx, tx, files, carrier) })
}

func bind(ctx context.Context, tx *outbox.Tx, files []id.ID, carrier id.Global) error {
	tx.Stale(cache.Upload.OfEach(files)...)
	return tx.Upload.Update().Where(shard.Keyed(upload.FieldID, files...), upload.Released(false)).
		SetCarrierKind(string(carrier.Kind)).SetCarrierID(carrier.ID).SetDueAt(0).Exec(ctx)
}

// ChangeAvatar has a user's profile carry one image in place of another. Either may be zero.
func ChangeAvatar(ctx context.Context, tx *outbox.Tx, user, from, to id.ID) error {
	if from == to {
		return nil
	}
	if from != 0 {
		Release(tx.Tx, []id.ID{from}, 0)
	}
	if to == 0 {
		return nil
	}
	files, err := lockFree(ctx, tx.Tx, "avatarId", user, []id.ID{to}, "")
	if err != nil {
		return err
	}
	if files[0].Video {
		return fault.BadInput("avatarId", "avatarId must name an image, not a video.")
	}
	return bind(ctx, tx, []id.ID{to}, id.Global{Kind: id.User, ID: user})
}

// Keep has the files of one carrier outlast it, for an admin to see.
func (s *Service) Keep(ctx context.Context, files []id.ID) error {
	if len(files) == 0 {
		return nil
	}
	return s.shards.For(files[0].Slot()).Upload.Update().Where(shard.Keyed(upload.FieldID, files...)).
		SetKeptUntil(s.shards.Now().Add(reportTerm).UnixMilli()).Exec(ctx)
}
