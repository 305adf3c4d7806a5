package moderation

import (
	"cmp"
	"context"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/report"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const reportsPerCommit = 500

// Resolution is what an official decides about a report.
type Resolution struct {
	Report id.ID
	Action model.ReportAction
	// Until is when a suspension ends, or nil.
	Until *time.Time
	// IncludeEarlier also closes the earlier reports of the same subject.
	IncludeEarlier bool
}

// Resolve carries out the action and then closes the report, so a failure leaves the report open for another try. On a
// resolved report, the same action does nothing and any other fails with CONFLICT.
func (s *Service) Resolve(ctx context.Context, order model.Order, decided Resolution) error {
	if decided.Until != nil && decided.Action != model.SuspendAuthor {
		return fault.BadInput("until", "until goes only with the action SUSPEND_AUTHOR.")
	}
	found, err := s.Reports(ctx, []id.ID{decided.Report})
	r := found[decided.Report]
	switch {
	case r == nil:
		return cmp.Or[error](err, fault.Missing("report"))
	case r.Action != nil && *r.Action != decided.Action:
		return fault.New(fault.Conflict, "This report has been resolved with "+string(*r.Action)+".")
	case r.Action != nil:
		return nil
	}
	c := closing{Order: order, subject: r.Subject, action: decided.Action, first: r.ID, last: r.ID}
	if decided.IncludeEarlier {
		c.first = 0
	}
	switch decided.Action {
	case model.SuspendAuthor:
		c.logged, err = s.pipeline.Accounts.SuspendAtLeast(ctx, order, r.Author, decided.Until)
	case model.RemoveContent:
		c.first, c.last = 0, id.Max
		if c.logged, err = s.remove(ctx, order, r.Subject); fault.Is(err, fault.NotFound) { // It has been erased.
			c.logged, err = false, nil
		}
	case model.Dismiss:
	}
	if err != nil {
		return err
	}
	_, err = s.close(ctx, c)
	return err
}

// RemoveContent removes a post, comment, message or community for good, and resolves its reports. It is safe to repeat.
func (s *Service) RemoveContent(ctx context.Context, order model.Order, subject id.Global) error {
	if err := auditlog.ReasonLimit().Require("reason", order.Reason); err != nil {
		return err
	}
	if !slices.Contains([]id.Kind{id.Post, id.Comment, id.Message, id.Community}, subject.Kind) {
		return errNoContent()
	}
	removed, err := s.remove(ctx, order, subject)
	isErased := fault.Is(err, fault.NotFound)
	if err != nil && !isErased {
		return err
	}
	closed, err := s.close(ctx, closing{Order: order, subject: subject, action: model.RemoveContent, last: id.Max, logged: removed})
	if err == nil && isErased && closed == 0 {
		return errNoContent()
	}
	return err
}

func errNoContent() error { return fault.Missing("post, comment, message or community") }

// remove reports whether the subject was still there to be removed, in which case the audit log has an entry for it.
func (s *Service) remove(ctx context.Context, order model.Order, subject id.Global) (bool, error) {
	switch subject.Kind {
	case id.Post:
		return s.posts.Remove(ctx, order, subject.ID)
	case id.Comment:
		return s.interactions.RemoveComment(ctx, order, subject.ID)
	case id.Message:
		return s.chats.Remove(ctx, order, subject.ID)
	case id.Community:
		return s.communities.Close(ctx, order, subject.ID)
	default:
		return s.pipeline.Accounts.ClearProfile(ctx, order, subject.ID)
	}
}

// closing is the resolution of a subject's open reports whose ids are from first to last.
type closing struct {
	model.Order
	subject     id.Global
	action      model.ReportAction
	first, last id.ID
	// logged is set once the audit log has the one entry of this order.
	logged bool
}

// close works from the oldest report, so that after a failure the one that the official named is still open.
func (s *Service) close(ctx context.Context, c closing) (closed int, err error) {
	for more := true; more; c.logged = true {
		var batch []openReport
		err := s.pipeline.Outbox.Write(ctx, c.subject.ID.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
			if batch, err = c.lockBatch(ctx, tx.Tx); len(batch) > 0 {
				c.closeBatch(tx, batch)
			}
			return err
		})
		if err == nil {
			err = s.releaseEvidence(ctx, batch)
		}
		if err != nil {
			return closed, err
		}
		closed, more = closed+len(batch), len(batch) == reportsPerCommit
	}
	return closed, nil
}

type openReport struct {
	id, author     id.ID
	authorIsErased bool
}

func (c closing) lockBatch(ctx context.Context, tx *shard.Tx) (batch []openReport, err error) {
	query := tx.SQL().Select(report.FieldID, report.FieldAuthorID, report.FieldEraseAt).FromExpr(tx.ByIndex(report.Table, bySubject)).Where(entsql.And(
		shard.KeyedBy(report.FieldSubjectID, c.subject.ID), entsql.EQ(report.FieldResolved, 0), entsql.EQ(report.FieldSubjectKind, string(c.subject.Kind)),
		entsql.GTE(report.FieldID, c.first), entsql.LTE(report.FieldID, c.last),
	)).OrderBy(report.FieldID).Limit(reportsPerCommit)
	shard.Locked(query)
	var r openReport
	var eraseAt *int64
	err = tx.Select(ctx, query, func() {
		r.authorIsErased = eraseAt != nil
		batch = append(batch, r)
	}, (*int64)(&r.id), (*int64)(&r.author), &eraseAt)
	return batch, err
}

func (c closing) closeBatch(tx *outbox.Tx, batch []openReport) {
	ids, now := make([]id.ID, len(batch)), tx.Began.UnixMilli()
	for n, r := range batch {
		ids[n] = r.id
		tx.Record(model.ReportResolved, c.By.Admin, id.Report.Of(r.id))
	}
	update := func() *entsql.UpdateBuilder {
		return tx.SQL().Update(report.Table).Where(shard.KeyedBy(report.FieldID, ids...))
	}
	tx.Queue(update().Set(report.FieldResolved, true).Set(report.FieldAction, string(c.action)).Set(report.FieldRound, entsql.Expr(report.FieldID)).
		Set(report.FieldResolvedBy, c.By.Name).Set(report.FieldResolvedAt, now))
	// The evidence against an erased author goes now. The row stays a little longer, as the mutation's result.
	tx.Queue(update().Where(entsql.NotNull(report.FieldEraseAt)).
		Set(report.FieldText, "").SetNull(report.FieldMedia).SetNull(report.FieldCustom).Set(report.FieldEraseAt, now+time.Minute.Milliseconds()))
	if !c.logged {
		auditlog.Write(tx.Tx, c.Order, model.Deed{Action: model.ResolvedReport, Subject: c.subject, Detail: string(c.action)})
	}
}
