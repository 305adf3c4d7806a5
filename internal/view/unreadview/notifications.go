package unreadview

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

// watchedNotifications is for how many of the newest unread notifications a stream listens to the post, the
// comment and the users. It bounds the stream's memory. The periodic recount covers the older ones.
const watchedNotifications = 100

func (w *watch) recountNotifications(ctx context.Context) error {
	rows, err := w.gate.Access(w.lens).UnreadNotifications(ctx)
	if err != nil {
		return err
	}
	causes, err := w.causesOf(ctx, rows[:min(len(rows), watchedNotifications)])
	if err != nil {
		return err
	}
	w.listenTo(causes)
	// Hidden rows are recounted too, since they can come back into sight.
	w.recountAt = time.Time{}
	if len(rows) > 0 {
		w.recountAt = time.Now().Add(recountInterval)
	}
	fresh := w.gate.Access(w.lens.Renewed()) // Created after listening, so that no change is missed between the two.
	if err := fresh.Authenticate(ctx); err != nil {
		return err
	}
	w.notifications, err = fresh.CountNotifications(ctx, rows)
	return err
}

// causesOf returns the keys that are signalled when one of the notifications may have gone out of sight, or come
// back. It leaves out relations, memberships and likes, which are signalled on the viewer's own keys.
func (w *watch) causesOf(ctx context.Context, rows []*model.Notification) (map[cache.Key]bool, error) {
	var keys []cache.Key
	var about []id.ID
	for _, row := range rows {
		keys = append(keys, cache.User.Of(row.Actor), cache.Comment.Of(row.Comment), cache.Community.Of(row.Community))
		if row.Kind == model.CommunityJoinRequested {
			keys = append(keys, cache.Memberships.Of(row.Actor))
		}
		if row.Post != 0 {
			about = append(about, row.Post)
		}
	}
	posts, err := w.posts.Posts.Get(ctx, w.gate.Access(w.lens.Renewed()).Snapshot(), about)
	for _, p := range slice.Present(posts) {
		keys = append(keys, cache.PostRevised.Of(p.ID), cache.User.Of(p.Author), cache.PostRevised.Of(p.Original), cache.User.Of(p.OriginalAuthor), cache.Community.Of(p.Community))
	}
	causes := map[cache.Key]bool{}
	for _, key := range keys {
		if key.ID != 0 {
			causes[key] = true
		}
	}
	return causes, err
}

// listenTo replaces the causes that the watch listens to.
func (w *watch) listenTo(causes map[cache.Key]bool) {
	w.hub.Add(w.listener, slices.Collect(maps.Keys(causes))...)
	w.hub.Remove(w.listener, slices.DeleteFunc(slices.Collect(maps.Keys(w.causes)), func(key cache.Key) bool { return causes[key] })...)
	w.causes = causes
}
