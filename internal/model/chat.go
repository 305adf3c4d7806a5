package model

import (
	"io"

	"github.com/kith/kith/internal/base/id"
)

// Conversation is a conversation as stored.
type Conversation struct {
	ID id.ID
	// Owner and Title are set only for a group.
	Owner       id.ID
	Title       *string
	MemberCount int
	Head        Head
	LastMessage id.ID
	// Updated orders lists of conversations. It only rises.
	Updated id.ID
}

// Head is how far a conversation has got: the numbers of its last message and of its last recall.
type Head struct{ Seq, Recall int }

// Marks holds the sequence numbers of the last message that was delivered to a member, and the last that
// they have read.
type Marks struct{ Delivered, Read int }

// ChatMembership is a conversation, and one member's place in it.
type ChatMembership struct {
	Conversation
	User id.ID
	// Peer is the other user of a direct conversation, and zero in a group.
	Peer id.ID
	// FirstSeq is the first message that the member may read.
	FirstSeq         int
	Marks, PeerMarks Marks
}

// IsGroup tells a group from a direct conversation.
func (m *ChatMembership) IsGroup() bool { return m.Peer == 0 }

// Unread counts the messages past the member's read mark.
func (m *ChatMembership) Unread() int { return m.Head.Seq - m.Marks.Read }

// Message is a message as stored. A recalled one has no content.
type Message struct {
	Content
	ID, Conversation id.ID
	// Sender is zero once their account is erased.
	Sender id.ID
	Packet id.ID
	Seq    int
	// RecallSeq is its place among the conversation's recalls, or zero.
	RecallSeq      int
	IdempotencyKey string
}

// ConversationKind tells a direct conversation from a group.
type ConversationKind string

// The kinds.
const (
	Direct ConversationKind = "DIRECT"
	Group  ConversationKind = "GROUP"
)

// MarshalGQL writes the value.
func (k ConversationKind) MarshalGQL(w io.Writer) { writeEnum(w, k) }

// UnmarshalGQL reads the value.
func (k *ConversationKind) UnmarshalGQL(value any) error {
	return readEnum(k, "kind", value, Direct, Group)
}

// MessageStatus says whether a direct message has been sent, delivered or read.
type MessageStatus string

// The statuses.
const (
	Sent      MessageStatus = "SENT"
	Delivered MessageStatus = "DELIVERED"
	Read      MessageStatus = "READ"
)

// MarshalGQL writes the value.
func (s MessageStatus) MarshalGQL(w io.Writer) { writeEnum(w, s) }

// UnmarshalGQL reads the value.
func (s *MessageStatus) UnmarshalGQL(value any) error {
	return readEnum(s, "status", value, Sent, Delivered, Read)
}
