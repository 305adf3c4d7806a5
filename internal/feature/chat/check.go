package chat

import (
	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/ent/member"
	"github.com/kith/kith/ent/message"
	"github.com/kith/kith/internal/store/audit"
)

// invariants returns the consistency checks for stored conversations.
func invariants() []audit.Invariant {
	counted := func(column, rows, condition string) audit.Derived {
		return audit.Derived{Table: conversation.Table, Column: column, Truth: audit.Counted(conversation.Table, rows, message.FieldConversationID, condition)}
	}
	// Sequence numbers are unique. So there is no gap if the count of messages equals last_seq and every
	// number is between 1 and last_seq.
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
