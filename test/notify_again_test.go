package test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/test/kit"
)

// takeUnread returns how many of the user's notifications were unread, and marks them as read.
func takeUnread(w *kit.World, u *kit.User) int64 {
	w.Eventually("the outbox is empty", w.OutboxIsEmpty)
	unread := u.Must(`{ viewer { unreadNotificationCount } }`, nil).Get("viewer.unreadNotificationCount").Int()
	u.Must(`mutation { markNotificationsRead { id } }`, nil)
	return unread
}

func TestRequestThatIsMadeAgainNotifiesOnceADay(t *testing.T) {
	for kind, mutations := range map[string]struct{ ask, decline, withdraw string }{
		"FOLLOW_REQUESTED": {"follow", "removeFollower", "unfollow"},
		"FRIEND_REQUESTED": {"requestFriend", "unfriend", "unfriend"},
	} {
		t.Run(kind, func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				ann, ben := w.User("ann"), w.User("ben")
				ann.SetPrivacy("isPrivate", true)
				ben.Relate(mutations.ask, ann)
				kit.Equal(t, "the first request", takeUnread(w, ann), 1)
				for _, step := range []struct {
					what     string
					hours    time.Duration
					declined bool
					want     int64
				}{
					{"after 23 hours", 23, true, 0},
					{"a day after the notification", 1, true, 1},
					{"at once again", 0, true, 0},
					{"days later, while it is still open", 48, false, 0},
				} {
					w.Advance(step.hours * time.Hour)
					if step.declined {
						ann.Relate(mutations.decline, ben)
						ben.Relate(mutations.withdraw, ann)
					}
					ben.Relate(mutations.ask, ann)
					kit.Equal(t, step.what, takeUnread(w, ann), step.want)
					kit.Equal(t, step.what+", the list", ann.Notifications(), []string{kind + " ben"})
				}
			})
		})
	}
}

func TestRequestWhoseEventComesAgainDaysLaterDoesNotNotifyAgain(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, ben := w.User("ann"), w.User("ben")
		ann.SetPrivacy("isPrivate", true)
		annID, benID := id.User.Parse(ann.ID), id.User.Parse(ben.ID)
		deliverRequestMadeAt := func(at time.Time) int64 {
			pair := relation.Pair{Sides: [2]relation.Side{{User: annID}, {User: benID, Acts: model.Requesting, FollowedAt: id.First(at)}}}
			payload := kit.Must(json.Marshal(relation.Change{Pair: pair, Actor: benID, Other: annID, News: model.FollowRequested}))
			event := &ent.Event{ID: kit.Must(w.App().Shards.NewID(t.Context(), 0)), Topic: string(relation.Changed), Payload: payload}
			kit.Must(w.App().Shards.For(0).CreateNew(t.Context(), event))
			return takeUnread(w, ann)
		}
		first := w.Now()
		ben.Follow(ann)
		kit.Equal(t, "the request", takeUnread(w, ann), 1)
		w.Advance(72 * time.Hour)
		kit.Equal(t, "its event again", deliverRequestMadeAt(first), 0)
		kit.Equal(t, "the event of a new request", deliverRequestMadeAt(w.Now()), 1)
	})
}
