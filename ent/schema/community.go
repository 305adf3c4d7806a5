package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/model"
)

// Community is in the slot of its external id's hash if it has one, and otherwise in its founder's slot. A
// deleted one keeps its row, without content.
type Community struct{ ent.Schema }

// Fields of the Community.
func (Community) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"),
		field.String("name").SchemaType(mysqlType("text")), optionalText("description"),
		ref("avatar_id"), ref("avatar_owner_id"),
		field.String("access").GoType(model.CommunityAccess("")).MaxLen(16),
		field.String("posting").GoType(model.CommunityPosting("")).MaxLen(16),
		counter("member_count"), field.Bool("deleted").Default(false),
		externalID(), customData(),
		field.Bytes("name_key").Optional().Comment("The name as it is searched."),
	}
}

// Indexes of the Community.
func (Community) Indexes() []ent.Index {
	return []ent.Index{index.Fields("external_id").Unique(), index.Fields("avatar_owner_id")}
}

// Membership is one user's status in a community, in the community's slot. The time in its id is when they
// joined, asked, were invited or were banned. An outsider has no row.
type Membership struct{ ent.Schema }

// Fields of the Membership.
func (Membership) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("community_id"), ref("user_id"),
		field.Uint8("status").GoType(model.MemberStatus(0)),
		field.Bool("is_member").Comment("Follows from the status. It lets one index list the members of all roles."),
		field.Bool("muted"),
	}
}

// Indexes of the Membership.
func (Membership) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("user_id", "community_id").Unique(),
		index.Fields("community_id", "status", "id", "slot"), index.Fields("community_id", "is_member", "id", "slot"),
	}
}

// Contribution lists a community's post under its author. It has the post's id, and is in the post's slot.
type Contribution struct{ ent.Schema }

// Fields of the Contribution.
func (Contribution) Fields() []ent.Field { return []ent.Field{snowflake(), slot(), ref("author_id")} }

// Indexes of the Contribution.
func (Contribution) Indexes() []ent.Index { return []ent.Index{index.Fields("author_id", "id")} }
