package notification

import (
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/store/shard"
)

// PushThrough sets the queue whose senders are woken for new pushes. Call it at start-up.
func (s *Service) PushThrough(queue *pushqueue.Queue) { s.pushes = queue }

// queuePushes queues the pushes of a recipient's new rows in the transaction that stores them, so none is lost and none
// is queued twice. It returns the recipient's devices, and does nothing if there are none.
func queuePushes(tx *shard.Tx, to *ent.User, rows []*ent.Notification) []pushqueue.Target {
	devices := pushqueue.TargetsOf(&model.User{ID: to.ID, State: to.State, PushDevices: model.Unpack[model.PushDevice](to.PushDevices)})
	if len(devices) == 0 {
		return nil
	}
	preferences := model.UnpackNotificationPreferences(to.NotificationPreferences)
	// A group's items are the ids of its notifications. Those of one transaction rise.
	byGroup := map[id.ID]pushqueue.News{}
	for _, row := range rows {
		if preferences.Pushes(row.Kind) {
			news, isKnown := byGroup[row.GroupKey]
			if !isKnown {
				news = pushqueue.News{Subject: id.NotificationGroup.Of(row.GroupKey), First: int64(row.ID)}
			}
			news.Last = int64(row.ID)
			byGroup[row.GroupKey] = news
		}
	}
	for _, news := range byGroup {
		pushqueue.AddIn(tx, devices, news)
	}
	return devices
}
