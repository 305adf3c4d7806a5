package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/model"
)

// AuditEntry is one thing that an admin, a key or a command did, in the slot of the transaction that did it.
type AuditEntry struct{ ent.Schema }

// Fields of the AuditEntry.
func (AuditEntry) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.String("action").GoType(model.Action("")).MaxLen(64),
		field.String("by_kind").GoType(model.OfficialKind("")).MaxLen(16),
		field.String("by_name").SchemaType(mysqlType("text")), ref("by_id"),
		ref("by_key"), // The id.Hash of the folded name.
		field.String("subject_kind").MaxLen(32), ref("subject_id"),
		ref("owner_id"), // The user for whom the entry is a notice.
		field.String("reason").SchemaType(mysqlType("text")), field.String("detail").SchemaType(mysqlType("text")),
	}
}

// Indexes of the AuditEntry.
func (AuditEntry) Indexes() []ent.Index {
	return []ent.Index{index.Fields("subject_id", "id"), index.Fields("by_key", "id"), index.Fields("owner_id", "id")}
}

// DailyTotal is one measure of one day, both of which its id holds. Its rows are in slot 0.
type DailyTotal struct{ ent.Schema }

// Fields of the DailyTotal.
func (DailyTotal) Fields() []ent.Field { return []ent.Field{snowflake(), slot(), field.Int("total")} }

// Visit marks a user as counted among one day's active users. Its id is a keyed hash of both, in the user's slot.
type Visit struct{ ent.Schema }

// Fields of the Visit.
func (Visit) Fields() []ent.Field { return []ent.Field{snowflake(), slot(), field.Int64("day")} }

// Indexes of the Visit.
func (Visit) Indexes() []ent.Index { return []ent.Index{index.Fields("day")} }
