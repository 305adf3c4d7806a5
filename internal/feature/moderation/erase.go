package moderation

import (
	"context"
	"maps"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/ent/report"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const (
	rowsPerErasure = 1000
	// evidenceTerm is how long an open report outlasts its subject's author, less the time that a chore may be late.
	evidenceTerm = 30*24*time.Hour - time.Hour
)

// Erase is an erasure step. It deletes the reports that the user made, and the resolved ones that quote them. An open one
// that quotes them stays for a while, with its files, so that deleting an account does not destroy the evidence.
func (s *Service) Erase(ctx context.Context, userID, _ id.ID) (id.ID, error) {
	deadline := s.shards.Now().Add(evidenceTerm).UnixMilli()
	changed, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		find := func(conditions ...predicate.Report) ([]id.ID, error) {
			return db.Report.Query().Where(conditions...).Limit(rowsPerErasure).IDs(ctx)
		}
		// Open ones come first, so that one that is resolved meanwhile meets one of the two statements.
		open, err := find(report.AuthorID(userID), report.Round(0), report.EraseAtIsNil())
		if len(open) > 0 || err != nil {
			if err == nil {
				err = db.Report.Update().Where(shard.Keyed(report.FieldID, open...), report.Round(0)).SetEraseAt(deadline).Exec(ctx)
			}
			return open, err
		}
		done, err := find(report.Or(report.ReporterID(userID), report.And(report.AuthorID(userID), report.RoundNEQ(0))))
		if len(done) > 0 {
			_, err = db.Report.Delete().Where(shard.Keyed(report.FieldID, done...)).Exec(ctx)
		}
		return done, err
	})
	if len(changed) > 0 || err != nil {
		return id.ID(len(changed)), err
	}
	return 0, s.keepOnlyEvidence(ctx, userID, deadline)
}

// keepOnlyEvidence lets all files of an erased user go, but those that open reports show. Those are kept at least until
// the deadline, in Unix milliseconds.
func (s *Service) keepOnlyEvidence(ctx context.Context, author id.ID, deadline int64) error {
	files, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		var packed []byte
		shown := map[id.ID]bool{}
		err := db.Select(ctx, db.SQL().Select(report.FieldMedia).FromExpr(db.ByIndex(report.Table, byAuthor)).
			Where(entsql.And(entsql.EQ(report.FieldAuthorID, author), entsql.EQ(report.FieldResolved, 0), entsql.NotNull(report.FieldMedia))), func() {
			for _, file := range model.Unpack[model.Media](packed) {
				shown[file.ID] = true
			}
		}, &packed)
		return slices.Collect(maps.Keys(shown)), err
	})
	if err != nil {
		return err
	}
	return s.pipeline.Files.KeepOnly(ctx, author, files, deadline)
}

// releaseEvidence lets go of the files that only the closed reports have kept.
func (s *Service) releaseEvidence(ctx context.Context, closed []openReport) error {
	released := map[id.ID]bool{}
	for _, r := range closed {
		if r.authorIsErased && !released[r.author] {
			released[r.author] = true
			if err := s.keepOnlyEvidence(ctx, r.author, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// Trim deletes the reports of erased authors whose time is up.
func (s *Service) Trim(ctx context.Context) error {
	return s.shards.Trim(ctx, report.Table, report.FieldEraseAt, s.shards.Now().UnixMilli())
}
