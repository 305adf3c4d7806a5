package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// SearchDocument is a post as the database's full-text index holds it. It has the post's id. On SQLite, triggers
// copy its terms into the FTS5 table search_index.
type SearchDocument struct{ ent.Schema }

// Fields of the SearchDocument.
func (SearchDocument) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), field.String("reader").MaxLen(16), field.String("terms").SchemaType(mysqlType("mediumtext"))}
}

// Indexes of the SearchDocument.
func (SearchDocument) Indexes() []ent.Index {
	return []ent.Index{index.Fields("terms").Annotations(entsql.IndexTypes(map[string]string{dialect.MySQL: "FULLTEXT"}))}
}

// SearchTask says that a post has changed since it was indexed. It is in the post's slot.
type SearchTask struct{ ent.Schema }

// Fields of the SearchTask.
func (SearchTask) Fields() []ent.Field { return []ent.Field{snowflake(), slot(), ref("post_id")} }

// NameKey is a further key by whose start a user is found, beside the two in their row. It is in the user's slot.
type NameKey struct{ ent.Schema }

// Fields of the NameKey.
func (NameKey) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("user_id"), field.Bytes("name").SchemaType(mysqlType("varbinary(255)"))}
}

// Indexes of the NameKey.
func (NameKey) Indexes() []ent.Index {
	return []ent.Index{index.Fields("name", "user_id"), index.Fields("user_id", "name").Unique()}
}

// Backfill says how far the derived rows of one kind have been built. Its rows are in slot 0.
type Backfill struct{ ent.Schema }

// Fields of the Backfill.
func (Backfill) Fields() []ent.Field {
	return []ent.Field{
		field.String("id").MaxLen(64).Immutable().Comment("The job's name."), slot(),
		field.String("target").Comment("What was being built. The job starts again when that changes."),
		ref("below"), counter("done"),
	}
}
