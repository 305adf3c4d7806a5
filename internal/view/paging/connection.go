// Package paging turns a stored list into GraphQL connections. It reads entries a range at a
// time and passes them through the caller's privacy check until each page is full, so hidden items
// leave no short pages. It knows nothing about what the items are.
package paging

import (
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
)

// Connection is a page of a list.
type Connection[T any] struct {
	Edges    []Edge[T]
	PageInfo PageInfo
	// Failure is the error that left some nodes nil. It is nil if every node was read.
	Failure error
}

// Nodes returns the edges' nodes.
func (c *Connection[T]) Nodes() []*T { return slice.Map(c.Edges, func(e Edge[T]) *T { return e.Node }) }

// Fill makes the items the page's edges, each at its position in the list that the cursors belong
// to. The cursors of an empty page stay as they are.
func (c *Connection[T]) Fill(items []*T, position func(*T) id.ID, cursors cursor.List) {
	c.Edges = slice.Map(items, func(item *T) Edge[T] { return Edge[T]{item, position(item), cursors} })
	if len(items) > 0 {
		c.PageInfo.start, c.PageInfo.end, c.PageInfo.cursors = position(items[0]), position(items[len(items)-1]), cursors
	}
}

// Edge is an item with its place in a list.
type Edge[T any] struct {
	Node     *T
	position id.ID
	cursors  cursor.List
}

// EdgeAt returns the edge of an item at a position of the list that the cursors belong to.
func EdgeAt[T any](item *T, position id.ID, cursors cursor.List) *Edge[T] {
	return &Edge[T]{item, position, cursors}
}

// Cursor returns the edge's position as a cursor.
func (e *Edge[T]) Cursor() string { return e.cursors.Encode(e.position) }

// Position returns the edge's place in its list. It is for other parts of the gate, and must not reach a client.
func (e *Edge[T]) Position() id.ID { return e.position }

// JoinedAt is meaningful only on the edge of a member, whose position is an id created when they joined.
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
