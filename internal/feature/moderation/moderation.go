// Package moderation owns reports and what admins do about them. A report keeps the content
// as its reporter saw it, and that is all that an admin gets to read.
package moderation

import (
	"cmp"
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/report"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	reasonCharacters = 1000
	rowsPerErasure   = 1000
)

// Service takes and resolves reports.
type Service struct {
	shards       *shard.Set
	pipeline     content.Pipeline
	posts        *post.Service
	interactions *interaction.Service
	chats        *chat.Service
	communities  *community.Service
}

// Gate tells the service who the acting user is and what they may see.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// AdminOr returns an admin's id, or zero for a key with the scope. It fails with FORBIDDEN for anyone else.
	AdminOr(context.Context, model.Scopes) (id.ID, error)
	// Quote returns the author and the content of what the viewer sees, or fails with NOT_FOUND.
	Quote(context.Context, id.Global) (author id.ID, said model.Content, err error)
}

// New returns the service.
func New(shards *shard.Set, pipeline content.Pipeline, posts *post.Service, interactions *interaction.Service, chats *chat.Service, communities *community.Service) *Service {
	return &Service{shards, pipeline, posts, interactions, chats, communities}
}

// Report returns the id of the viewer's open report of a subject, making one if there is none.
func (s *Service) Report(ctx context.Context, gate Gate, subject id.Global, reason string) (open id.ID, err error) {
	reporter, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, text.Characters(reasonCharacters).Require("reason", reason)); err != nil {
		return 0, err
	}
	author, quoted, err := gate.Quote(ctx, subject)
	if err == nil {
		err = s.pipeline.Files.Keep(ctx, model.MediaIDs(quoted.Media))
	}
	if err != nil {
		return 0, err
	}
	err = s.pipeline.Outbox.Write(ctx, subject.ID.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		fresh := tx.NewID()
		tx.Queue(shard.OnlyNew(shard.Insert(tx.Tx, &ent.Report{
			ID: fresh, ReporterID: reporter, AuthorID: author, SubjectID: subject.ID, SubjectKind: string(subject.Kind),
			Text: quoted.Text, Media: model.Pack(quoted.Media), Custom: quoted.Custom.Column(), Reason: reason,
		})))
		open, err = tx.Report.Query().Where(shard.Keyed(report.FieldSubjectID, subject.ID), report.ReporterID(reporter), report.Round(0)).OnlyID(ctx)
		if open == fresh {
			tx.Record(model.ReportCreated, reporter, id.Report.Of(fresh))
		}
		return err
	})
	return open, err
}

// Reports returns those of the reports that exist.
func (s *Service) Reports(ctx context.Context, ids []id.ID) (map[id.ID]*model.Report, error) {
	return shard.ByID(s.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Report, error) {
		return db.Report.Query().Where(shard.Keyed(report.FieldID, ids...)).All(ctx)
	}, toReport)(ctx, ids)
}

func toReport(row *ent.Report) (id.ID, *model.Report) {
	r := &model.Report{
		ID: row.ID, Reporter: row.ReporterID, Author: row.AuthorID, Text: row.Text, Reason: row.Reason, Media: model.Unpack[model.Media](row.Media),
		Subject: id.Global{Kind: id.Kind(row.SubjectKind), ID: row.SubjectID}, Custom: custom.Data(row.Custom),
	}
	if row.Resolved {
		r.Action = new(model.ReportAction(row.Action))
	}
	return row.ID, r
}

// Scan reads a range of the open reports, or of the resolved ones.
func (s *Service) Scan(ctx context.Context, open bool, r model.Range) (model.Run, error) {
	r.Owner = 1 // The list's Owner is the value of the resolved column.
	if open {
		r.Owner = 0
	}
	return s.shards.ScanEverywhere(ctx, shard.List{Table: report.Table, Owner: report.FieldResolved, Item: report.FieldID, Index: "report_resolved_id"}, r)
}

// Resolve carries out an admin's action and then closes the report, so a failure leaves the report open for
// another try. On a resolved report, the same action does nothing and any other fails with CONFLICT.
func (s *Service) Resolve(ctx context.Context, gate Gate, target id.ID, action model.ReportAction) error {
	admin, err := gate.AdminOr(ctx, model.Moderate)
	if err != nil {
		return err
	}
	found, err := s.Reports(ctx, []id.ID{target})
	switch r := found[target]; {
	case r == nil:
		return cmp.Or[error](err, fault.Missing("report"))
	case r.Action != nil && *r.Action != action:
		return fault.New(fault.Conflict, "This report has been resolved with "+string(*r.Action)+".")
	case r.Action != nil:
		return nil
	}
	if err := s.act(ctx, admin, found[target], action); err != nil {
		return err
	}
	return s.pipeline.Outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		closed, err := tx.Report.Update().Where(shard.Keyed(report.FieldID, target), report.Resolved(false)).
			SetResolved(true).SetAction(string(action)).SetRound(int64(target)).Save(ctx)
		if closed == 1 {
			tx.Record(model.ReportResolved, admin, id.Report.Of(target))
		}
		return err
	})
}

func (s *Service) act(ctx context.Context, admin id.ID, r *model.Report, action model.ReportAction) error {
	switch {
	case action == model.Dismiss:
		return nil
	case action == model.SuspendAuthor:
		return s.setSuspended(ctx, admin, r.Author, true)
	case r.Subject.Kind == id.Post:
		return s.posts.Remove(ctx, admin, r.Subject.ID)
	case r.Subject.Kind == id.Comment:
		return s.interactions.RemoveComment(ctx, admin, r.Subject.ID)
	case r.Subject.Kind == id.Message:
		return s.chats.Remove(ctx, admin, r.Subject.ID)
	case r.Subject.Kind == id.Community:
		return s.communities.Close(ctx, admin, r.Subject.ID)
	default:
		return s.pipeline.Accounts.ClearProfile(ctx, admin, r.Subject.ID)
	}
}

// SetSuspended suspends or restores a user. An admin may not suspend themselves.
func (s *Service) SetSuspended(ctx context.Context, gate Gate, user id.ID, suspended bool) error {
	admin, err := gate.AdminOr(ctx, model.Moderate)
	if err != nil {
		return err
	}
	return s.setSuspended(ctx, admin, user, suspended)
}

func (s *Service) setSuspended(ctx context.Context, admin, user id.ID, suspended bool) error {
	if user == admin && admin != 0 {
		return fault.New(fault.Forbidden, "An admin cannot suspend themselves.")
	}
	return s.pipeline.Accounts.SetSuspended(ctx, admin, user, suspended)
}

// Erase is an erasure step. It deletes the reports that the user made, and those that quote them.
func (s *Service) Erase(ctx context.Context, userID, _ id.ID) (id.ID, error) {
	deleted, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		ids, err := db.Report.Query().Where(report.Or(report.ReporterID(userID), report.AuthorID(userID))).Limit(rowsPerErasure).IDs(ctx)
		if len(ids) > 0 {
			_, err = db.Report.Delete().Where(shard.Keyed(report.FieldID, ids...)).Exec(ctx)
		}
		return ids, err
	})
	return id.ID(len(deleted)), err
}

// invariants returns the consistency checks for stored reports.
func invariants() []audit.Invariant {
	return []audit.Invariant{{Name: "reports", Check: audit.Rows{Table: audit.ByID(report.Table), Refs: []audit.Ref{
		{Column: report.FieldReporterID, Tables: []string{user.Table}}, {Column: report.FieldAuthorID, Tables: []string{user.Table}},
	}}.Check}}
}
