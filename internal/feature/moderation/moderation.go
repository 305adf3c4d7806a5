// Package moderation owns reports and what admins do about them. A report keeps the content
// as its reporter saw it, and that is all that an admin gets to read.
package moderation

import (
	"cmp"
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/report"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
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
	if err = cmp.Or(err, auditlog.ReasonLimit().Require("reason", reason)); err != nil {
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

// invariants returns the consistency checks for stored reports.
func invariants() []audit.Invariant {
	return []audit.Invariant{{Name: "reports", Check: audit.Rows{Table: audit.ByID(report.Table), Refs: []audit.Ref{
		{Column: report.FieldReporterID, Tables: []string{user.Table}}, {Column: report.FieldAuthorID, Tables: []string{user.Table}},
	}}.Check}}
}
