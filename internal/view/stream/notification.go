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

// NewNotifications streams the viewer's notifications after a cursor, or from now
// on. A signal only wakes it to read on from the last number, so it has no gap and
// no repeat; and while the bus is down it is woken by the clock.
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
			if edges, more, err = s.notificationsAfter(ctx, l, &reached); err != nil {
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

// awaitNotification returns false when the context ends. While the bus is down every
// listener is woken at once, so they look for news with a read that they share.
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

// notificationsAfter gates the next few notifications, and moves reached past them.
func (s *Streams) notificationsAfter(ctx context.Context, l *view.Lens, reached *id.ID) (edges []*view.NotificationEdge, more bool, err error) {
	access := s.gate.Access(l)
	next := model.Range{Owner: access.Viewer(), Above: *reached, Below: id.Max, Ascending: true, Limit: paging.DefaultSize}
	rows, more, err := s.features.Notifications.Scan(ctx, next, nil)
	if len(rows) == 0 {
		return nil, false, err
	}
	now := l.Renewed() // After the scan, so that it is no older than any of the causes.
	if err := s.gate.Access(now).Authenticate(ctx); err != nil {
		return nil, false, err
	}
	shown, err := s.gate.Access(now).Notifications(ctx, rows)
	cursors := l.Cursors(cursor.Notifications, access.Viewer())
	*reached = rows[len(rows)-1].Seq
	for n, visible := range shown {
		if visible != nil {
			edges = append(edges, paging.EdgeAt(visible, rows[n].Seq, cursors))
		}
	}
	return edges, more, err
}
