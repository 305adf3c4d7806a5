package stream

import (
	"context"
	"iter"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// NewNotifications streams the viewer's notifications after a cursor or, without one, from now on. A signal
// only wakes the stream, which then reads everything after the last sequence number that it saw, so nothing is
// missed or repeated. While the bus is down it polls.
func (s *Streams) NewNotifications(ctx context.Context, l *view.Lens, after *string) (iter.Seq2[*view.NotificationEdge, error], error) {
	access := s.gate.Access(l)
	reached, err := l.NotificationAt(ctx, "after", after, 0)
	if err != nil {
		return nil, err
	}
	listener := s.hub.Listen(ctx, cache.Notified.Of(access.Viewer()))
	if after == nil {
		reached, err = s.features.Notifications.Latest(ctx, access.Viewer())
	}
	return func(yield func(*view.NotificationEdge, error) bool) {
		for more := after != nil; ; {
			if !more && !s.awaitNotification(ctx, l, listener, reached) {
				return
			}
			var edges []*view.NotificationEdge
			edges, more, err = s.notificationsAfter(ctx, l, &reached)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, edge := range edges {
				if !yield(edge, nil) {
					return
				}
			}
		}
	}, err
}

// awaitNotification waits until there may be a new notification. It returns false when the context ends. While
// the bus is down all listeners are woken at the same time, so each first calls Latest, whose reads are shared
// between them.
func (s *Streams) awaitNotification(ctx context.Context, l *view.Lens, listener *pubsub.Listener, reached id.ID) bool {
	for {
		signals, _, err := listener.Next(ctx)
		if err != nil || len(signals) > 0 {
			return err == nil
		}
		if latest, err := s.features.Notifications.Latest(ctx, s.gate.Access(l).Viewer()); err != nil || latest > reached {
			return true
		}
	}
}

// notificationsAfter returns the next few notifications that the viewer may see, and moves reached past them.
func (s *Streams) notificationsAfter(ctx context.Context, l *view.Lens, reached *id.ID) (edges []*view.NotificationEdge, more bool, err error) {
	access := s.gate.Access(l)
	next := model.Range{Owner: access.Viewer(), Above: *reached, Below: id.Max, Ascending: true, Limit: paging.DefaultSize}
	rows, more, err := s.features.Notifications.Scan(ctx, next, nil)
	if len(rows) == 0 {
		return nil, false, err
	}
	fresh := l.Renewed() // Created after the scan, so that the lens sees the cause of every row.
	if err := s.gate.Access(fresh).Authenticate(ctx); err != nil {
		return nil, false, err
	}
	shown, err := s.gate.Access(fresh).Notifications(ctx, rows)
	cursors := l.Cursors(cursor.Notifications, access.Viewer())
	*reached = rows[len(rows)-1].Seq
	for n, visible := range shown {
		if visible != nil {
			edges = append(edges, paging.EdgeAt(visible, rows[n].Seq, cursors))
		}
	}
	return edges, more, err
}
