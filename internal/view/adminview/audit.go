package adminview

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// AuditEntry is one thing that an official did.
type AuditEntry struct {
	row *model.AuditEntry
	// owner is nil if the entry has none, or they have been deleted.
	owner *Account
}

func (e *AuditEntry) ID() id.Global              { return id.AuditEntry.Of(e.row.ID) }
func (e *AuditEntry) Action() string             { return string(e.row.Action) }
func (e *AuditEntry) By() string                 { return e.row.By.Name }
func (e *AuditEntry) ByKind() model.OfficialKind { return e.row.By.Kind }
func (e *AuditEntry) ByID() *id.Global           { return optionalID(id.User.Of(e.row.By.Admin)) }
func (e *AuditEntry) SubjectID() *id.Global      { return optionalID(e.row.Subject) }
func (e *AuditEntry) OwnerID() *id.Global        { return optionalID(id.User.Of(e.row.Owner)) }
func (e *AuditEntry) Reason() *string            { return unlessZero(e.row.Reason) }
func (e *AuditEntry) Detail() *string            { return unlessZero(e.row.Detail) }
func (e *AuditEntry) Until() *time.Time          { return e.row.Until() }
func (e *AuditEntry) CreatedAt() time.Time       { return e.row.ID.Time() }

func (e *AuditEntry) OwnerExternalID() *string {
	if e.owner == nil {
		return nil
	}
	return e.owner.ExternalID()
}

func optionalID(named id.Global) *id.Global {
	if named.ID == 0 {
		return nil
	}
	return &named
}

// AuditLogPage returns a page of the entries. subject may be nil, and by empty.
func (a *Admin) AuditLogPage(ctx context.Context, subject *string, by string, args paging.Args) (*AuditEntryConnection, error) {
	filter := auditlog.Filter{By: text.AsMeant(by)}
	if subject != nil {
		if filter.Subject = id.Parse(*subject).ID; filter.Subject == 0 {
			return nil, fault.BadInput("subjectId", "subjectId must be an id, such as that of a user or a post.")
		}
	}
	if err := text.Characters(searchCharacters).Check("by", by); err != nil {
		return nil, err
	}
	return a.entries(ctx, filter, args)
}

func (a *Admin) entries(ctx context.Context, filter auditlog.Filter, args paging.Args) (*AuditEntryConnection, error) {
	show := func(ctx context.Context, rows []*model.AuditEntry) ([]*AuditEntry, error) {
		owners, err := a.accounts(ctx, slice.Map(rows, func(row *model.AuditEntry) id.ID { return row.Owner }))
		shown := make([]*AuditEntry, len(rows))
		for n, owner := range owners {
			shown[n] = &AuditEntry{rows[n], owner}
		}
		return shown, err
	}
	return entryList(cursor.AuditLog, a.sources.AuditLog, filter, show).Page(ctx, a.access, 0, args)
}

func entryList[T any](kind cursor.Kind, log *auditlog.Service, filter auditlog.Filter, show func(context.Context, []*model.AuditEntry) ([]*T, error)) paging.List[T] {
	return paging.RowList(kind, func(row *model.AuditEntry) id.ID { return row.ID }, func(ctx context.Context, r model.Range) ([]*model.AuditEntry, bool, error) {
		return log.Scan(ctx, filter, r)
	}, show)
}

// Notice is an entry as its owner sees it. It does not hold who acted.
type Notice struct {
	ID, SubjectID id.Global
	Action        string
	Reason        *string
	Until         *time.Time
	CreatedAt     time.Time
}

// Notices returns a page of the viewer's notices.
func (l *Lens) Notices(ctx context.Context, args paging.Args) (*NoticeConnection, error) {
	viewer, err := l.access.Lens().ViewerID(ctx)
	if err != nil {
		return nil, err
	}
	return entryList(cursor.Notices, l.sources.AuditLog, auditlog.Filter{Owner: viewer}, paging.Unchecked(func(row *model.AuditEntry) *Notice {
		return &Notice{id.Notice.Of(row.ID), row.Subject, string(row.Action), unlessZero(row.Reason), row.Until(), row.ID.Time()}
	})).Page(ctx, l.access, viewer, args)
}

func noticeRecord(n *Notice) view.Record {
	return view.Record{"action": n.Action, "reason": n.Reason, "subjectId": n.SubjectID.String(), "until": n.Until, "createdAt": n.CreatedAt}
}
