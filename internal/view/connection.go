package view

import (
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
)

// The connections and edges of the API.
type (
	// UserConnection is a page of users.
	UserConnection = Connection[User]
	// PostConnection is a page of posts.
	PostConnection = Connection[Post]
	// CommentConnection is a page of comments.
	CommentConnection = Connection[Comment]
	// NotificationConnection is a page of notifications.
	NotificationConnection = Connection[Notification]
	// ReportConnection is a page of reports.
	ReportConnection = Connection[Report]
	// ConversationConnection is a page of conversations.
	ConversationConnection = Connection[Conversation]
	// MemberConnection is a page of members.
	MemberConnection = Connection[User]
	// MessageConnection is a page of messages.
	MessageConnection = Connection[Message]
	// WalletEntryConnection is a page of ledger entries.
	WalletEntryConnection = Connection[WalletEntry]
	// RedPacketClaimConnection is a page of claims.
	RedPacketClaimConnection = Connection[RedPacketClaim]
	// FavoriteConnection is a page of favorites.
	FavoriteConnection = Connection[Favorite]
	// ShortLinkConnection is a page of short links.
	ShortLinkConnection = Connection[ShortLink]

	// UserEdge is a user's place in a list.
	UserEdge = Edge[User]
	// PostEdge is a post's place in a list.
	PostEdge = Edge[Post]
	// CommentEdge is a comment's place in a list.
	CommentEdge = Edge[Comment]
	// NotificationEdge is a notification's place in a list.
	NotificationEdge = Edge[Notification]
	// ReportEdge is a report's place in a list.
	ReportEdge = Edge[Report]
	// ConversationEdge is a conversation's place in a list.
	ConversationEdge = Edge[Conversation]
	// MemberEdge is a member's place in a list.
	MemberEdge = Edge[User]
	// MessageEdge is a message's place in a list.
	MessageEdge = Edge[Message]
	// WalletEntryEdge is a ledger entry's place in a list.
	WalletEntryEdge = Edge[WalletEntry]
	// RedPacketClaimEdge is a claim's place in a list.
	RedPacketClaimEdge = Edge[RedPacketClaim]
	// FavoriteEdge is a favorite's place in a list.
	FavoriteEdge = Edge[Favorite]
	// ShortLinkEdge is a short link's place in a list.
	ShortLinkEdge = Edge[ShortLink]
)

// Connection is a page of a list.
type Connection[T any] struct {
	Edges    []Edge[T]
	PageInfo PageInfo
	// Failure is why some nodes are nil, if any is.
	Failure error
}

// Nodes returns the edges' nodes.
func (c *Connection[T]) Nodes() []*T { return slice.Map(c.Edges, func(e Edge[T]) *T { return e.Node }) }

// Edge is an item with its place in a list.
type Edge[T any] struct {
	Node     *T
	position id.ID
	cursors  cursor.List
}

// Cursor returns the place.
func (e *Edge[T]) Cursor() string { return e.cursors.Encode(e.position) }

// JoinedAt is for a MemberEdge, whose position is dated when the member joined.
func (e *Edge[T]) JoinedAt() time.Time { return e.position.Time() }

// PageInfo says how to go on from a page.
type PageInfo struct {
	HasNextPage, HasPreviousPage bool
	start, end                   id.ID
	cursors                      cursor.List
}

// StartCursor returns where the page begins.
func (p *PageInfo) StartCursor() *string { return p.cursor(p.start) }

// EndCursor returns where the page ends.
func (p *PageInfo) EndCursor() *string { return p.cursor(p.end) }

func (p *PageInfo) cursor(position id.ID) *string {
	if position == 0 {
		return nil
	}
	return new(p.cursors.Encode(position))
}
