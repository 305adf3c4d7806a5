// Package schema describes Kith's tables. Every row has a slot, which decides
// its database. Times are Unix milliseconds or snowflakes, which mean the same
// on every engine. Edges exist only to give a table a composite primary key:
// they cross slots, so there are no foreign keys and no query follows one.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/field"

	"github.com/kith/kith/internal/base/id"
)

// assigned marks a primary key that Kith chooses, not the database.
func assigned() entsql.Annotation { return entsql.Annotation{Incremental: new(false)} }

func snowflake() ent.Field {
	return field.Int64("id").GoType(id.ID(0)).Immutable().Annotations(assigned())
}

func slot() ent.Field { return field.Uint8("slot").GoType(id.Slot(0)).Immutable() }

// ref is a column that holds an id, or zero for none.
func ref(name string) ent.Field { return field.Int64(name).GoType(id.ID(0)) }

func counter(name string) ent.Field { return field.Int(name).Default(0) }

// digest is a primary key that is a hash in hexadecimal, so that neither the hashed value's length nor the
// database's collation matters.
func digest() ent.Field { return field.String("id").MaxLen(64).Immutable() }

func mysqlType(name string) map[string]string { return map[string]string{dialect.MySQL: name} }

func optionalText(name string) ent.Field {
	return field.String(name).SchemaType(mysqlType("text")).Optional().Nillable()
}

// customData is a column that holds the app's own JSON object, or NULL.
func customData() ent.Field { return field.Bytes("custom").Optional() }

// externalID is a column that holds the id that a row has in the operator's own product, or NULL. It is
// bytes, so that no database applies a collation to it.
func externalID() ent.Field {
	return field.Bytes("external_id").SchemaType(mysqlType("varbinary(255)")).Optional()
}
