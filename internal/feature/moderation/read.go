package moderation

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/report"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const (
	bySubject = "report_subject_id_resolved_id_slot"
	byAuthor  = "report_author_id"
)

// Reports returns those of the reports that exist.
func (s *Service) Reports(ctx context.Context, ids []id.ID) (map[id.ID]*model.Report, error) {
	return shard.ByID(s.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Report, error) {
		return db.Report.Query().Where(shard.Keyed(report.FieldID, ids...)).All(ctx)
	}, toReport)(ctx, ids)
}

func toReport(row *ent.Report) (id.ID, *model.Report) {
	r := &model.Report{
		ID: row.ID, Reporter: row.ReporterID, Author: row.AuthorID, Text: row.Text, Reason: row.Reason, Media: model.Unpack[model.Media](row.Media),
		Subject: id.Global{Kind: id.Kind(row.SubjectKind), ID: row.SubjectID}, Custom: custom.Data(row.Custom), ResolvedBy: row.ResolvedBy,
	}
	if row.Resolved {
		r.Action = new(model.ReportAction(row.Action))
	}
	if row.ResolvedAt != 0 {
		r.ResolvedAt = new(time.UnixMilli(row.ResolvedAt))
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

// ScanByAuthor reads a range of the reports that quote a user.
func (s *Service) ScanByAuthor(ctx context.Context, r model.Range) (model.Run, error) {
	return s.shards.ScanEverywhere(ctx, shard.List{Table: report.Table, Owner: report.FieldAuthorID, Item: report.FieldID, Index: byAuthor}, r)
}

// ScanBySubject reads ranges of the open reports of subjects.
func (s *Service) ScanBySubject(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{
		Table: report.Table, Owner: report.FieldSubjectID, Position: report.FieldID, Item: report.FieldID, Filter: "resolved = 0", Index: bySubject,
	}, ranges)
}

// Group describes the open reports of one subject.
type Group struct {
	// First is the id of the oldest.
	First, Author id.ID
	Subject       id.Global
	Count         int
}

// GroupsLedBy returns a group for each of the reports that is the oldest open one of its subject.
func (s *Service) GroupsLedBy(ctx context.Context, reports []id.ID) (map[id.ID]*Group, error) {
	return shard.ByID(s.shards, readGroups, func(g *Group) (id.ID, *Group) { return g.First, g })(ctx, reports)
}

// readGroups counts only for the reports that lead, so each further report of a subject costs one look at the index.
func readGroups(ctx context.Context, db *shard.DB, reports []id.ID) (groups []*Group, err error) {
	const open = "FROM reports AS other WHERE other.slot = reports.slot AND other.subject_id = reports.subject_id AND other.resolved = 0"
	var g Group
	query := db.SQL().Select(report.FieldID, report.FieldAuthorID, report.FieldSubjectKind, report.FieldSubjectID).
		AppendSelectExpr(entsql.Expr("(SELECT COUNT(*) " + open + ")")).FromExpr(db.ByPrimaryKey(report.Table)).
		Where(entsql.And(shard.KeyedBy(report.FieldID, reports...), entsql.ExprP("reports.id = (SELECT other.id "+open+" ORDER BY other.id LIMIT 1)")))
	err = db.Select(ctx, query, func() { groups = append(groups, new(g)) },
		(*int64)(&g.First), (*int64)(&g.Author), (*string)(&g.Subject.Kind), (*int64)(&g.Subject.ID), &g.Count)
	return groups, err
}
