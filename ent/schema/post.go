package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// Post lives in the slot of its source, whose timeline holds it: its community if it has one, and otherwise its
// author. Its id says when it was written.
type Post struct{ ent.Schema }

// Fields of the Post.
func (Post) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.Int64("source_id").GoType(id.ID(0)).StorageKey("author_id"),
		field.String("text").SchemaType(mysqlType("mediumtext")),
		packed("entities"), packed("media"), packed("topics"), optionalText("area"),
		field.Int64("original_id").Default(0), field.Int64("original_author_id").Default(0),
		field.String("audience").GoType(model.Audience("")).MaxLen(32),
		field.Bytes("listed").Optional().Comment("The audience list, as packed and sorted ids."),
		field.String("interaction_visibility").GoType(model.InteractionVisibility("")).MaxLen(32).Default(string(model.SeenByEveryone)),
		field.String("interaction_policy").GoType(model.InteractionPolicy("")).MaxLen(32).Default(string(model.OpenToEveryone)),
		field.Int64("edited_at").Default(0), field.Int64("deleted_at").Default(0),
		counter("like_count"), counter("comment_count"), counter("repost_count"), counter("revision"),
		externalID(), customData(), optionalText("kind"),
		field.Int64("kind_key").Default(0).Comment("The id.Hash of its kind, or zero."),
		field.Int64("contributor_id").Default(0).Comment("The author of a community's post. It is zero where the source is the author."),
		packed("reaction_tally"), packed("poll"), packed("vote_tally"),
	}
}

// Edges of the Post.
func (Post) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("likers", User.Type).StorageKey(edge.Columns("subject_id", "user_id")).Through("likes", Like.Type),
		edge.To("voters", User.Type).StorageKey(edge.Columns("subject_id", "user_id")).Through("votes", Vote.Type),
	}
}

// Indexes of the Post.
func (Post) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("source_id", "id", "slot"), index.Fields("audience", "id", "source_id"), index.Fields("source_id", "kind_key", "id", "slot"),
	}
}

// Discard is a deleted post's entry in the trash. It has the post's id.
type Discard struct{ ent.Schema }

// Fields of the Discard. Its owner is zero for a post that a moderator removed.
func (Discard) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("owner_id"), ref("discarded_at")}
}

// Indexes of the Discard.
func (Discard) Indexes() []ent.Index {
	return []ent.Index{index.Fields("owner_id", "discarded_at"), index.Fields("discarded_at")}
}

// Pin marks a post that is pinned to its source, and has that post's id.
type Pin struct{ ent.Schema }

// Fields of the Pin.
func (Pin) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("source_id"), ref("pinned_at")}
}

// Indexes of the Pin.
func (Pin) Indexes() []ent.Index { return []ent.Index{index.Fields("source_id", "pinned_at")} }

// PulledAuthor marks an author whose posts may be missing from inboxes, so that readers fetch them from
// the author's timeline. It is in the author's slot.
type PulledAuthor struct{ ent.Schema }

// Fields of the PulledAuthor.
func (PulledAuthor) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), field.Int64("expires_at")}
}

// Tag lists a PUBLIC post that is not deleted under a topic. It is in the post's slot, so it changes in
// the same transaction as the post.
type Tag struct{ ent.Schema }

// Fields of the Tag.
func (Tag) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("topic_key"), ref("post_id"),
		field.Bytes("name").SchemaType(mysqlType("varbinary(255)")).Optional().Comment("The start of the topic's name. The first release wrote none."),
		field.Int64("author_id").Default(0),
	}
}

// Indexes of the Tag.
func (Tag) Indexes() []ent.Index {
	return []ent.Index{index.Fields("topic_key", "post_id").Unique(), index.Fields("post_id"), index.Fields("name", "post_id")}
}

// Share marks a plain repost that is not deleted, and has that repost's id. Its unique index allows an
// author only one plain repost of each original.
type Share struct{ ent.Schema }

// Fields of the Share.
func (Share) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("author_id"), ref("original_id")}
}

// Indexes of the Share.
func (Share) Indexes() []ent.Index {
	return []ent.Index{index.Fields("author_id", "original_id").Unique()}
}

// Repost records a repost that is included in its original's count. It is in the original's slot.
type Repost struct{ ent.Schema }

// Fields of the Repost.
func (Repost) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("original_id"), ref("post_id")}
}

// Indexes of the Repost.
func (Repost) Indexes() []ent.Index {
	return []ent.Index{index.Fields("original_id", "post_id").Unique()}
}
