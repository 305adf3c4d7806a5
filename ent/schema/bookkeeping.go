package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Placement is a single row in each database. It records which deployment the database belongs to, and its
// position among the shards.
type Placement struct{ ent.Schema }

// Fields of the Placement.
func (Placement) Fields() []ent.Field {
	return []ent.Field{
		field.Int("id").Annotations(assigned()), slot(),
		field.String("deployment"), field.Int("position"), field.Int("shards"),
		field.Bool("sealed").Default(false).Comment("Set once every shard has its row; from then on none may be missing."),
		field.Bytes("secret").Sensitive().Comment("The key from which cursors are encrypted."),
		field.Int64("cache_epoch").Default(0).Comment("Raising it invalidates everything cached."),
		field.Int64("heartbeat_at").Default(0).Comment("Servers keep it at the present, so that a replica tells how far it has got."),
		field.Bool("upgraded").Default(false).Comment("Set once no server of the first release can be running."),
		optionalText("copy_progress"), // Set while kith copy fills this database.
	}
}

// NodeLease leases a node number to one process, which uses it to generate ids in this database's slots.
type NodeLease struct{ ent.Schema }

// Fields of the NodeLease.
func (NodeLease) Fields() []ent.Field {
	return []ent.Field{
		field.Int("id").Annotations(assigned()).Comment("The node number plus one."), slot(),
		field.Int64("expires_at").Comment("Every id generated under this number is dated earlier."),
	}
}

// Event is an outbox row: work that remains to be done after a transaction has committed.
type Event struct{ ent.Schema }

// Fields of the Event.
func (Event) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.String("topic").MaxLen(64),
		field.Bytes("payload").SchemaType(mysqlType("mediumblob")).Optional(),
		field.Bytes("cache_change").SchemaType(mysqlType("mediumblob")).Optional(),
		field.Int64("due_at").Comment("When any worker may take the event over."),
		counter("attempts"),
		field.Bool("parked").Default(false),
		optionalText("last_error"),
		field.String("consumer").MaxLen(64).Default("").Comment("If set, the event is owed only to this background consumer."),
	}
}

// Indexes of the Event.
func (Event) Indexes() []ent.Index { return []ent.Index{index.Fields("parked", "due_at")} }

// Timer is an event that is due later. It moves to the outbox when its time comes.
type Timer struct{ ent.Schema }

// Fields of the Timer.
func (Timer) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.String("topic").MaxLen(64),
		field.Bytes("payload").SchemaType(mysqlType("mediumblob")),
		field.Int64("due_at"),
	}
}

// Indexes of the Timer.
func (Timer) Indexes() []ent.Index { return []ent.Index{index.Fields("due_at")} }

// Chore says when a piece of periodic work may next run. Its rows are in slot 0.
type Chore struct{ ent.Schema }

// Fields of the Chore.
func (Chore) Fields() []ent.Field {
	return []ent.Field{field.String("id").MaxLen(64).Immutable().Comment("The chore's name."), slot(), field.Int64("due_at")}
}

// PendingInvalidation is a cache change that its writer could not deliver. Any server that can reach the
// cache delivers it later.
type PendingInvalidation struct{ ent.Schema }

// Annotations keep the name under which the table was released.
func (PendingInvalidation) Annotations() []schema.Annotation {
	return []schema.Annotation{entsql.Annotation{Table: "errands"}}
}

// Fields of the PendingInvalidation.
func (PendingInvalidation) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), field.Bytes("cache_change").SchemaType(mysqlType("mediumblob"))}
}

// Receipt records the id of what a request with an idempotency key created. It is in that result's slot.
type Receipt struct{ ent.Schema }

// Fields of the Receipt.
func (Receipt) Fields() []ent.Field {
	return []ent.Field{digest(), slot(), field.String("input_hash").MaxLen(64), ref("result_id")}
}

// Indexes of the Receipt.
func (Receipt) Indexes() []ent.Index { return []ent.Index{index.Fields("result_id")} }

// ImportKey maps a post's external id, or the id that a comment has in an import file, to its id in Kith.
// It is written in the same transaction as that row, and has the same id. A key without such a row reserves
// an external id for a post that is being created.
type ImportKey struct{ ent.Schema }

// Fields of the ImportKey.
func (ImportKey) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.String("digest").MaxLen(64).Comment("A hash of the kind of row and the file's id."),
	}
}

// Indexes of the ImportKey.
func (ImportKey) Indexes() []ent.Index { return []ent.Index{index.Fields("digest").Unique()} }

// Webhook is a POST that has yet to be delivered to the operator's endpoint. It holds ids, never content.
type Webhook struct{ ent.Schema }

// Fields of the Webhook.
func (Webhook) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), field.String("kind").MaxLen(64), field.Bytes("payload"), field.Int64("due_at"), counter("attempts"), optionalText("last_error"),
	}
}

// Indexes of the Webhook.
func (Webhook) Indexes() []ent.Index { return []ent.Index{index.Fields("due_at")} }
