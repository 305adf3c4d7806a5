// Package model holds the plain types that layers pass each other. Values of
// these types are shared through the cache, so nobody changes one once made.
package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
)

// User is an account without its secrets.
type User struct {
	ID          id.ID
	Handle      string
	DisplayName string
	Bio         *string
	Gender      *string
	Area        *string
	BirthYear   *int
	Phone       *string
	Avatar      id.ID
	State       State
	IsAdmin     bool
	// Suspension is nil unless the State is Suspended.
	Suspension *Suspension
	// ExternalID is the user's id in the operator's own product, or "".
	ExternalID string
	Badges     []string
	Custom     custom.Data
	// PushDevices lists the user's push registrations.
	PushDevices []PushDevice

	IsPrivate       bool
	FindableByPhone bool
	HistoryWindow   HistoryWindow
	MessagePolicy   MessagePolicy
	// Notifications is nil unless the user has turned a kind off.
	Notifications *NotificationPreferences
}

// State says whether an account is in use. The values are stored.
type State uint8

// The states. An account whose creation has not finished is also Deleted.
const (
	Active State = iota
	Suspended
	Deleted
)

// FollowCounts are the sizes of a user's two lists.
type FollowCounts struct {
	Followers int
	Following int
}

// Post is a post as stored, whoever may see it.
type Post struct {
	Content
	ID     id.ID
	Author id.ID
	// Community is zero for a post on its author's profile.
	Community id.ID
	Area      *string
	// ExternalID is the post's id in the operator's own product, and Kind is the app's word for it. Either
	// may be "".
	ExternalID, Kind string
	// Topics holds folded names. The first GivenTopics of them were given explicitly with the post, and
	// the rest come from its hashtags.
	Topics                   []string
	GivenTopics              int
	Original, OriginalAuthor id.ID
	Audience                 Audience
	// Listed is the audience list, sorted.
	Listed       []id.ID
	EditedAt     *time.Time
	Deleted      bool
	Visibility   InteractionVisibility
	Policy       InteractionPolicy
	LikeCount    int
	CommentCount int
	RepostCount  int
	// Reactions is nil if all the likes are hearts.
	Reactions []Reaction
	// Poll is nil for most posts, and Votes until someone has voted.
	Poll  *Poll
	Votes *PollCounts
	// Revision rises with every edit, like, vote and comment.
	Revision int
}

// IsEmpty is that of the content, for a post without a poll.
func (p *Post) IsEmpty() bool { return p.Poll == nil && p.Content.IsEmpty() }

// IsBlank is that of the content, for a post without a poll.
func (p *Post) IsBlank() bool { return p.Poll == nil && p.Content.IsBlank() }

// TopicHashed returns the post's topic whose id.Hash is key, or "".
func (p *Post) TopicHashed(key id.ID) string {
	if at := slices.IndexFunc(p.Topics, func(name string) bool { return id.Hash(name) == key }); at >= 0 {
		return p.Topics[at]
	}
	return ""
}

// IsPlainRepost reports whether the post adds nothing to its original.
func (p *Post) IsPlainRepost() bool { return p.Original != 0 && p.IsEmpty() }

// Lists reports whether the user is on the post's audience list.
func (p *Post) Lists(user id.ID) bool {
	_, found := slices.BinarySearch(p.Listed, user)
	return found
}

// Comment is a comment as stored, whoever may see it.
type Comment struct {
	Content
	ID      id.ID
	Post    id.ID
	Author  id.ID
	ReplyTo id.ID
	// Answered is the author of the comment ReplyTo. It stays set after that comment is deleted.
	Answered  id.ID
	Deleted   bool
	EditedAt  *time.Time
	LikeCount int
	// Reactions is nil if all the likes are hearts.
	Reactions []Reaction
}

// Change is a new value for an optional field.
type Change[T any] struct {
	// Set is false when the field stays as it is.
	Set bool
	// Value is nil when the field is cleared.
	Value *T
}

// Source returns whose timeline holds the post. A feed is the merged timelines of its reader's sources.
func (p *Post) Source() id.ID { return cmp.Or(p.Community, p.Author) }

// OptionalTime returns the time that a column holds in Unix milliseconds, or nil if that is zero.
func OptionalTime(milliseconds int64) *time.Time {
	if milliseconds == 0 {
		return nil
	}
	return new(time.UnixMilli(milliseconds))
}
