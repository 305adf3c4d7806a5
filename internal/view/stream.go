package view

import (
	"context"
	"iter"
	"reflect"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/pubsub"
)

// A stream listens from the call that returns it until its context ends, and an
// error is its last element. It gates each event through a new lens as the event
// leaves its queue.

// remembered is how many events a stream keeps in mind, since the outbox may
// repeat a signal.
const remembered = 128

func errMissedEvents() error {
	return fault.New(fault.Unavailable, "Live events were interrupted. Fetch again what you show, and subscribe anew.")
}

// arrivals is a stream of the subjects of a listener's signals. admit returns nil
// for those that the viewer is not to get.
func arrivals[T any](ctx context.Context, l *Lens, listener *pubsub.Listener, cursors cursor.List, admit func(*Lens, id.ID) (*T, error)) iter.Seq2[*Edge[T], error] {
	return func(yield func(*Edge[T], error) bool) {
		var sent []id.ID
		for {
			signals, gap, err := listener.Next(ctx)
			if err != nil {
				return
			}
			for _, subject := range signals.Subjects() {
				if slices.Contains(sent, subject) {
					continue
				}
				item, err := admit(l.Renewed(), subject)
				if err != nil {
					yield(nil, err)
					return
				}
				if item != nil && !yield(&Edge[T]{item, subject, cursors}, nil) {
					return
				}
				sent = append(sent[max(len(sent)-remembered, 0):], subject)
			}
			if gap {
				yield(nil, errMissedEvents())
				return
			}
		}
	}
}

// FeedPosts streams the new posts of the viewer's feed.
func (l *Lens) FeedPosts(ctx context.Context, scope model.FeedScope) (iter.Seq2[*PostEdge, error], error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	listener := l.gate.hub.Listen(ctx, cache.FeedPost.Of(l.viewer.ID))
	return arrivals(ctx, l, listener, l.gate.cursors.List(cursor.Posts, 0), func(now *Lens, subject id.ID) (*Post, error) {
		if err := now.signInWith(ctx, fetching(cache.Post.Of(subject))); err != nil {
			return nil, err
		}
		return only(now.listedPosts(ctx, []id.ID{subject}, func(p *Post) bool {
			return (p.row.Author == now.viewer.ID || privacy.InFeed(scope, now.circle[p.row.Author])) && now.hears(p)
		}))
	}), nil
}

// NewComments streams the new comments on a post that the viewer sees.
func (l *Lens) NewComments(ctx context.Context, on id.ID) (iter.Seq2[*CommentEdge, error], error) {
	if _, err := l.VisiblePost(ctx, on); err != nil {
		return nil, err
	}
	listener := l.gate.hub.Listen(ctx, cache.PostComment.Of(on))
	return arrivals(ctx, l, listener, l.gate.cursors.List(cursor.Comments, on), func(now *Lens, subject id.ID) (*Comment, error) {
		return now.Comment(ctx, subject)
	}), nil
}

// PostChanges streams a post after each change that the viewer could notice, and
// ends with nil when they do not see it.
func (l *Lens) PostChanges(ctx context.Context, target id.ID) (iter.Seq2[*Post, error], error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	keys := []cache.Key{cache.Post.Of(target), cache.Circle.Of(l.viewer.ID)}
	row, err := l.gate.features.Posts.Posts.One(ctx, l.snapshot, target)
	if err != nil {
		return nil, err
	}
	if row != nil {
		keys = append(keys, cache.User.Of(row.Author))
	}
	listener := l.gate.hub.Listen(ctx, keys...)
	last, err := l.Renewed().Post(ctx, target)
	return func(yield func(*Post, error) bool) {
		for last != nil {
			_, gap, err := listener.Next(ctx)
			if err != nil {
				return
			}
			current, err := l.Renewed().Post(ctx, target)
			if gap && err == nil && current != nil {
				err = errMissedEvents()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if current != nil && current.differsFrom(last) && !yield(current, nil) {
				return
			}
			last = current
		}
		yield(nil, nil)
	}, err
}

// differsFrom keeps an edit of the audience list from showing to anyone but the
// author, even as an event with nothing new in it.
func (p *Post) differsFrom(earlier *Post) bool {
	own := p.row.Author == p.lens().viewer.ID
	revised := p.row.Revision != earlier.row.Revision
	if p.row.Visibility == model.SeenByMutualFriends { // The revision also counts what the viewer does not see.
		revised = !reflect.DeepEqual(p.row.EditedAt, earlier.row.EditedAt) || p.row.Text != earlier.row.Text || p.likes != earlier.likes || p.comments != earlier.comments
	}
	return revised || p.row.Policy != earlier.row.Policy || p.Audience() != earlier.Audience() || own && !slices.Equal(p.row.Listed, earlier.row.Listed)
}

// NewNotifications streams the viewer's notifications after a cursor, or from now
// on. A signal only wakes it to read on from the last number, so it has no gap and
// no repeat; and while the bus is down it is woken by the clock.
func (l *Lens) NewNotifications(ctx context.Context, after *string) (iter.Seq2[*NotificationEdge, error], error) {
	reached, err := l.NotificationAt(ctx, "after", after, 0)
	if err != nil {
		return nil, err
	}
	listener := l.gate.hub.Listen(ctx, cache.Notified.Of(l.viewer.ID))
	if after == nil {
		reached, err = l.gate.features.Notifications.Latest(ctx, l.viewer.ID)
	}
	return func(yield func(*NotificationEdge, error) bool) {
		for more := after != nil; ; {
			if !more && !l.awaitNotification(ctx, listener, reached) {
				return
			}
			var edges []*NotificationEdge
			if edges, more, err = l.notificationsAfter(ctx, &reached); err != nil {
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
func (l *Lens) awaitNotification(ctx context.Context, listener *pubsub.Listener, reached id.ID) bool {
	for {
		signals, _, err := listener.Next(ctx)
		if err != nil || len(signals) > 0 {
			return err == nil
		}
		if latest, err := l.gate.features.Notifications.Latest(ctx, l.viewer.ID); err != nil || latest > reached {
			return true
		}
	}
}

// notificationsAfter gates the next few notifications, and moves reached past them.
func (l *Lens) notificationsAfter(ctx context.Context, reached *id.ID) (edges []*NotificationEdge, more bool, err error) {
	next := model.Range{Owner: l.viewer.ID, Above: *reached, Below: id.Max, Ascending: true, Limit: defaultPageSize}
	rows, more, err := l.gate.features.Notifications.Scan(ctx, next, nil)
	if len(rows) == 0 {
		return nil, false, err
	}
	now := l.Renewed() // After the scan, so that it is no older than any of the causes.
	if err := now.signIn(ctx); err != nil {
		return nil, false, err
	}
	shown, err := now.notifications(ctx, rows)
	cursors := l.gate.cursors.List(cursor.Notifications, l.viewer.ID)
	*reached = rows[len(rows)-1].Seq
	return slice.Map(present(shown), func(n *Notification) *NotificationEdge { return &NotificationEdge{n, n.row.Seq, cursors} }), more, err
}
