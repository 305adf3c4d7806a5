// Package auditlog records what admins, keys and commands do. The transaction that does it also writes the entry, and
// nothing changes or deletes one. An entry that has an owner is also that user's notice.
package auditlog

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/auditentry"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/shard"
)

const reasonCharacters = 1000

// ReasonLimit bounds the reason of an order or of a report.
func ReasonLimit() text.Limit { return text.Characters(reasonCharacters) }

// NewOrder checks the reason, which may be nil. One with nothing visible counts as none.
func NewOrder(by model.Official, reason *string) (model.Order, error) {
	if reason == nil || text.IsBlank(*reason) {
		return model.Order{By: by}, nil
	}
	return model.Order{By: by, Reason: *reason}, ReasonLimit().Check("reason", *reason)
}

// Write adds an entry for each deed to the transaction.
func Write(tx *shard.Tx, order model.Order, deeds ...model.Deed) {
	tx.Queue(shard.Insert(tx, slice.Map(deeds, func(deed model.Deed) *ent.AuditEntry {
		return &ent.AuditEntry{
			ID: tx.NewID(), ByKind: order.By.Kind, ByName: order.By.Name, ByID: order.By.Admin, ByKey: keyOf(order.By.Name), Reason: order.Reason,
			Action: deed.Action, SubjectKind: string(deed.Subject.Kind), SubjectID: deed.Subject.ID, OwnerID: deed.Owner, Detail: deed.Detail,
		}
	})...))
}

// Announce stores the entry of an action that has no one transaction, such as an import. Call it before the action, so
// that one that is cut short is on record too.
func Announce(ctx context.Context, shards *shard.Set, order model.Order, deed model.Deed) error {
	return shards.Tx(ctx, deed.Subject.ID.Slot(), func(_ context.Context, tx *shard.Tx) error {
		Write(tx, order, deed)
		return nil
	})
}

func keyOf(name string) id.ID { return id.Hash(text.Fold(name)) }

// Service reads the log.
type Service struct{ shards *shard.Set }

// New returns the service.
func New(shards *shard.Set) *Service { return &Service{shards} }

// Definition registers the feature.
func (*Service) Definition() feature.Definition {
	return feature.Definition{
		Retained:   map[string]string{auditentry.Table: "An entry outlasts those whom it names. It holds no content."},
		Invariants: []audit.Invariant{{Name: "the audit log", Check: audit.Rows{Table: audit.ByID(auditentry.Table)}.Check}},
	}
}

// Filter selects the entries that match all of its fields. A zero field matches any.
type Filter struct {
	Subject, Owner id.ID
	// By is an official's name, in any letter case.
	By string
}

// plan returns the filter's conditions, and the index of the narrowest of them.
func (f Filter) plan() (conditions []*entsql.Predicate, index string) {
	if f.By != "" {
		conditions, index = append(conditions, entsql.EQ(auditentry.FieldByKey, keyOf(f.By))), "auditentry_by_key_id"
	}
	if f.Owner != 0 {
		conditions, index = append(conditions, entsql.EQ(auditentry.FieldOwnerID, f.Owner)), "auditentry_owner_id_id"
	}
	if f.Subject != 0 {
		conditions, index = append(conditions, entsql.EQ(auditentry.FieldSubjectID, f.Subject)), "auditentry_subject_id_id"
	}
	return conditions, index
}

// Scan returns a range of the entries that match, and whether there are more. It asks every shard.
func (s *Service) Scan(ctx context.Context, filter Filter, r model.Range) (entries []*model.AuditEntry, more bool, err error) {
	read := shard.ByID(s.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.AuditEntry, error) {
		return db.AuditEntry.Query().Where(shard.Keyed(auditentry.FieldID, ids...)).All(ctx)
	}, toEntry)
	return shard.ScanRows(ctx, s.shards, auditentry.Table, r, filter.plan, read)
}

func toEntry(row *ent.AuditEntry) (id.ID, *model.AuditEntry) {
	return row.ID, &model.AuditEntry{
		ID:    row.ID,
		Order: model.Order{By: model.Official{Kind: row.ByKind, Name: row.ByName, Admin: row.ByID}, Reason: row.Reason},
		Deed:  model.Deed{Action: row.Action, Subject: id.Kind(row.SubjectKind).Of(row.SubjectID), Owner: row.OwnerID, Detail: row.Detail},
	}
}
