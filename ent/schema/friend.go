package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// FriendRequest is the source of truth for a friend request, in the slot of its Pair. A pair has at most one,
// because two requests that cross make friends.
type FriendRequest struct{ ent.Schema }

// Annotations of the FriendRequest.
func (FriendRequest) Annotations() []schema.Annotation {
	return []schema.Annotation{field.ID("low_id", "high_id")}
}

// Fields of the FriendRequest.
func (FriendRequest) Fields() []ent.Field {
	return []ent.Field{
		ref("low_id"), ref("high_id"), slot(), ref("sender_id"), ref("made_at"),
		field.String("greeting").SchemaType(mysqlType("text")), field.Bool("declined"),
		ref("low_mark"), ref("high_mark"),
	}
}

// Edges of the FriendRequest.
func (FriendRequest) Edges() []ent.Edge { return userEdges("low", "high") }

// ReceivedRequest is an entry of a user's list of friend requests, in that user's slot.
type ReceivedRequest struct{ ent.Schema }

// Fields of the ReceivedRequest.
func (ReceivedRequest) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("owner_id"), ref("made_at"), ref("sender_id")}
}

// Indexes of the ReceivedRequest.
func (ReceivedRequest) Indexes() []ent.Index {
	return []ent.Index{index.Fields("owner_id", "made_at").Unique()}
}

// Remark is the owner's private name for another user, in the owner's slot.
type Remark struct{ ent.Schema }

// Annotations of the Remark.
func (Remark) Annotations() []schema.Annotation {
	return []schema.Annotation{field.ID("owner_id", "other_id")}
}

// Fields of the Remark. search_key is bytes, so that no database applies a collation to it.
func (Remark) Fields() []ent.Field {
	return []ent.Field{
		ref("owner_id"), ref("other_id"), slot(), field.String("text").SchemaType(mysqlType("text")), field.Bytes("search_key"),
	}
}

// Edges of the Remark.
func (Remark) Edges() []ent.Edge { return userEdges("owner", "other") }

// Indexes of the Remark. Erasure uses it to find the remarks about a user.
func (Remark) Indexes() []ent.Index { return []ent.Index{index.Fields("other_id")} }

// AudienceList is a named list of users, in its owner's slot. A deleted one keeps its row, without its name
// and members, so that deleting it again succeeds.
type AudienceList struct{ ent.Schema }

// Fields of the AudienceList.
func (AudienceList) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"), field.String("name").SchemaType(mysqlType("text")),
		field.Bytes("members").Optional().Comment("Packed ids, in ascending order."), field.Bool("deleted"),
	}
}

// Indexes of the AudienceList.
func (AudienceList) Indexes() []ent.Index {
	return []ent.Index{index.Fields("owner_id", "deleted", "id")}
}

// ContactLookup says how many phone numbers a user looked up at once, in that user's slot. Its id says when.
type ContactLookup struct{ ent.Schema }

// Fields of the ContactLookup.
func (ContactLookup) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("owner_id"), field.Int("numbers")}
}

// Indexes of the ContactLookup.
func (ContactLookup) Indexes() []ent.Index { return []ent.Index{index.Fields("owner_id", "id")} }
