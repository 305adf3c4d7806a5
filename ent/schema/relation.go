package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/model"
)

// Pair is the source of truth for the relation between two users, in the slot of the pair's hash. Both
// directions share one row, so that a follow and a block cannot race. It is never deleted, so its version
// never restarts.
type Pair struct{ ent.Schema }

// Annotations of the Pair.
func (Pair) Annotations() []schema.Annotation {
	return []schema.Annotation{field.ID("low_id", "high_id")}
}

// Fields of the Pair.
func (Pair) Fields() []ent.Field {
	return []ent.Field{
		ref("low_id"), ref("high_id"), slot(), field.Int("version"),
		field.Uint16("low_acts").GoType(model.Standing(0)).Comment("What the lower id does to the higher."),
		field.Uint16("high_acts").GoType(model.Standing(0)),
		ref("low_followed_at"), ref("high_followed_at"),
	}
}

// Edges of the Pair.
func (Pair) Edges() []ent.Edge { return userEdges("low", "high") }

// Relation is one user's copy of a Pair, in that user's slot.
type Relation struct{ ent.Schema }

// Annotations of the Relation.
func (Relation) Annotations() []schema.Annotation {
	return []schema.Annotation{field.ID("owner_id", "other_id")}
}

// Fields of the Relation. Each *_at column orders one of the owner's lists, and is zero if the other user
// is not on that list.
func (Relation) Fields() []ent.Field {
	return []ent.Field{
		ref("owner_id"), ref("other_id"), slot(), field.Int("version"),
		field.Uint16("standing").GoType(model.Standing(0)),
		ref("following_at"), ref("follower_at"), ref("friend_at"), ref("requester_at"),
		ref("blocking_at"), ref("muting_at"), ref("hiding_at"),
	}
}

// Edges of the Relation.
func (Relation) Edges() []ent.Edge { return userEdges("owner", "other") }

// Indexes of the Relation. Each ends with the slot, so that a statement that
// names its slot is still answered from the index alone.
func (Relation) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("owner_id", "standing", "slot"),
		index.Fields("owner_id", "following_at", "slot"),
		index.Fields("owner_id", "follower_at", "slot"),
		index.Fields("owner_id", "friend_at", "slot"),
		index.Fields("owner_id", "requester_at", "slot"),
	}
}

// RelationChange logs that a user joined or left one of the owner's lists, in the owner's slot.
type RelationChange struct{ ent.Schema }

// Fields of the RelationChange.
func (RelationChange) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"), field.Int64("seq"), ref("other_id"),
		field.String("list").GoType(model.RelationList("")).MaxLen(16), field.Bool("joined"),
	}
}

// Indexes of the RelationChange.
func (RelationChange) Indexes() []ent.Index {
	return []ent.Index{index.Fields("owner_id", "seq").Unique()}
}

func userEdges(first, second string) []ent.Edge {
	return []ent.Edge{
		edge.To(first, User.Type).Field(first + "_id").Unique().Required(),
		edge.To(second, User.Type).Field(second + "_id").Unique().Required(),
	}
}
