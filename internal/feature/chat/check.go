package chat

import (
	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/ent/member"
	"github.com/kith/kith/ent/message"
	"github.com/kith/kith/internal/store/audit"
)

// invariants returns what holds of the stored conversations.
func invariants() []audit.Invariant {
	counted := func(column, rows, condition string) audit.Derived {
		return audit.Derived{Table: conversation.Table, Column: column, Truth: audit.Counted(conversation.Table, rows, message.FieldConversationID, condition)}
	}
	// No number is taken twice, so as many messages as the last number, all within it, leave no gap.
	all, within := counted(conversation.FieldLastSeq, message.Table, "TRUE"), counted(conversation.FieldLastSeq, message.Table, "seq BETWEEN 1 AND last_seq")
	all.Manual, within.Manual = true, true
	return []audit.Invariant{
		{Name: "members", Check: audit.Owned(member.Table, member.FieldConversationID, conversation.Table).Check},
		{Name: "member counts", Check: counted(conversation.FieldMemberCount, member.Table, "TRUE").Check},
		{Name: "messages", Check: audit.Owned(message.Table, message.FieldConversationID, conversation.Table).Check},
		{Name: "message counts", Check: all.Check},
		{Name: "message numbers", Check: within.Check},
	}
}
