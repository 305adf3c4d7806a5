package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// User is an account.
type User struct{ ent.Schema }

// Fields of the User.
func (User) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.String("handle").SchemaType(mysqlType("text")),
		field.Int("claim_version").Default(0).Comment("Rises when the handle changes; see Claim."),
		optionalText("display_name"), optionalText("bio"), optionalText("gender"), optionalText("area"),
		field.Int("birth_year").Optional().Nillable(),
		optionalText("phone"),
		field.String("password_hash").Default("").Sensitive(),
		field.Bool("is_admin").Default(false),
		counter("follower_count"), counter("following_count"),
		field.Int64("notification_seq").Default(0).Comment("The last number given to one of the user's notifications."),
	}
}

// Edges of the User.
func (User) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("paired", User.Type).StorageKey(edge.Columns("low_id", "high_id")).Through("pairs", Pair.Type),
		edge.To("related", User.Type).StorageKey(edge.Columns("owner_id", "other_id")).Through("relations", Relation.Type),
		edge.From("liked", Post.Type).Ref("likers"),
	}
}

// Claim leads from a handle or phone number to a user, in the slot of its hash.
// It counts only while that user's row agrees.
type Claim struct{ ent.Schema }

// Fields of the Claim.
func (Claim) Fields() []ent.Field {
	return []ent.Field{
		digest(), slot(), ref("user_id"),
		field.Int("version").Comment("The user's claim_version at which the claim takes effect."),
	}
}

// Login is a token that signs a user in, in the user's slot.
type Login struct{ ent.Schema }

// Fields of the Login.
func (Login) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("user_id"),
		field.Bytes("token_hash").SchemaType(mysqlType("varbinary(32)")).Sensitive(),
		field.String("user_agent"),
		field.Int64("created_at"),
	}
}

// Indexes of the Login.
func (Login) Indexes() []ent.Index { return []ent.Index{index.Fields("user_id")} }
