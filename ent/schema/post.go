package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/model"
)

// Post lives in its author's slot, and its id says when it was written.
type Post struct{ ent.Schema }

// Fields of the Post.
func (Post) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("author_id"),
		field.String("text").SchemaType(mysqlType("mediumtext")),
		field.String("audience").GoType(model.Audience("")).MaxLen(32),
		field.Bytes("listed").Optional().Comment("The audience list, as packed and sorted ids."),
		field.Int64("edited_at").Default(0), field.Int64("deleted_at").Default(0),
		counter("like_count"), counter("comment_count"), counter("revision"),
	}
}

// Edges of the Post.
func (Post) Edges() []ent.Edge {
	return []ent.Edge{edge.To("likers", User.Type).StorageKey(edge.Columns("subject_id", "user_id")).Through("likes", Like.Type)}
}

// Indexes of the Post.
func (Post) Indexes() []ent.Index { return []ent.Index{index.Fields("author_id", "id", "slot")} }

// Comment lives in its post's slot. A deleted one keeps its row, without text.
type Comment struct{ ent.Schema }

// Fields of the Comment.
func (Comment) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("post_id"), ref("author_id"), ref("reply_to_id"),
		field.String("text").SchemaType(mysqlType("text")),
		field.Bool("deleted").Default(false),
		counter("like_count"),
	}
}

// Indexes of the Comment.
func (Comment) Indexes() []ent.Index {
	return []ent.Index{index.Fields("post_id", "deleted", "id", "slot"), index.Fields("author_id", "id"), index.Fields("reply_to_id")}
}

// Like is one user's like of a post or a comment, in that subject's slot.
type Like struct{ ent.Schema }

// Annotations of the Like.
func (Like) Annotations() []schema.Annotation {
	return []schema.Annotation{field.ID("subject_id", "user_id")}
}

// Fields of the Like.
func (Like) Fields() []ent.Field {
	return []ent.Field{ref("subject_id"), ref("user_id"), slot(), ref("liked_at")}
}

// Edges of the Like.
func (Like) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("subject", Post.Type).Field("subject_id").Unique().Required(),
		edge.To("user", User.Type).Field("user_id").Unique().Required(),
	}
}

// Indexes of the Like.
func (Like) Indexes() []ent.Index {
	return []ent.Index{index.Fields("subject_id", "liked_at", "slot"), index.Fields("user_id", "subject_id")}
}

// PulledAuthor marks an author, in their slot, whose posts may be missing from
// inboxes, so that readers fetch them.
type PulledAuthor struct{ ent.Schema }

// Fields of the PulledAuthor.
func (PulledAuthor) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), field.Int64("expires_at")}
}
