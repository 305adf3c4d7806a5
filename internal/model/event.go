package model

import "github.com/kith/kith/internal/base/id"

// EventType says what kind of change an Event is. Consumers store these names, so none may change.
type EventType string

// The types of events.
const (
	UserCreated   EventType = "user.created"
	UserUpdated   EventType = "user.updated"
	UserSuspended EventType = "user.suspended"
	UserRestored  EventType = "user.restored"
	UserDeleted   EventType = "user.deleted"

	FollowCreated EventType = "follow.created"
	FollowDeleted EventType = "follow.deleted"
	BlockCreated  EventType = "block.created"
	BlockDeleted  EventType = "block.deleted"

	PostCreated  EventType = "post.created"
	PostUpdated  EventType = "post.updated"
	PostDeleted  EventType = "post.deleted"
	PostRestored EventType = "post.restored"

	CommentCreated EventType = "comment.created"
	CommentDeleted EventType = "comment.deleted"
	LikeCreated    EventType = "like.created"
	LikeDeleted    EventType = "like.deleted"

	MessageSent     EventType = "message.sent"
	MessageRecalled EventType = "message.recalled"

	ReportCreated  EventType = "report.created"
	ReportResolved EventType = "report.resolved"
)

// EventTypes returns all types of events.
func EventTypes() []EventType {
	return []EventType{
		UserCreated, UserUpdated, UserSuspended, UserRestored, UserDeleted, FollowCreated, FollowDeleted, BlockCreated, BlockDeleted,
		PostCreated, PostUpdated, PostDeleted, PostRestored, CommentCreated, CommentDeleted, LikeCreated, LikeDeleted,
		MessageSent, MessageRecalled, ReportCreated, ReportResolved,
	}
}

// FormerID is the external id of a user or a post that is being erased.
type FormerID struct {
	Of         id.ID  `json:"of"`
	ExternalID string `json:"externalId"`
}

// Event describes one change of state. It holds ids and never content, so it has nothing to erase.
type Event struct {
	Type EventType `json:"type"`
	// Actor made the change, and is zero if no user did. For a follow, block or like it is the
	// follower, blocker or liker, whoever caused the change.
	Actor id.ID `json:"actor,omitempty"`
	// Subject is what changed, or what was followed, blocked or liked.
	Subject id.Global `json:"subject"`
}
