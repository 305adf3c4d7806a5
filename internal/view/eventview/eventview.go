// Package eventview is the gate's part for the event log, which only a key with the scope events may read.
package eventview

import (
	"context"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/feature/eventlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// View reads the log.
type View struct{ log *eventlog.Service }

// New returns the view.
func New(log *eventlog.Service) *View { return &View{log} }

// Event is one change of state.
type Event = eventlog.Described

// EventPage is the events after a cursor, and the cursor to go on from.
type EventPage struct {
	Events  []Event
	Cursor  string
	HasMore bool
}

// Events returns a page of the log. types is nil for all of them.
func (v *View) Events(ctx context.Context, l *view.Lens, after *string, first *int, types []string) (_ *EventPage, err error) {
	if err := l.RequireScope(ctx, model.ReadEvents); err != nil {
		return nil, err
	}
	var query eventlog.Query
	if query.Limit, err = paging.Forwards(first, nil).Size(); err != nil {
		return nil, err
	}
	if types != nil && len(types) == 0 { // A consumer that sent this by mistake would move past every event.
		return nil, fault.BadInput("types", "types must not be empty. Leave it out for all events.")
	}
	if query.Types, err = eventlog.ParseTypes("types", types); err != nil {
		return nil, err
	}
	cursors := l.Cursors(cursor.Events, 0)
	if after != nil {
		position, ok := cursors.Decode(*after)
		if !ok {
			return nil, fault.BadInput("after", "after is not a cursor of the event log. Use the cursor of an earlier page.")
		}
		query.After = &position
	}
	page, err := v.log.Read(ctx, query)
	if err != nil {
		return nil, err
	}
	events, err := v.log.Describe(ctx, page.Entries)
	return &EventPage{events, cursors.Encode(page.End), page.More}, err
}
