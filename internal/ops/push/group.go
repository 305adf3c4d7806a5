package push

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/ops/push/wording"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/view"
)

// groupRest is the least time between two pushes of one group to one device.
const groupRest = time.Minute

// draftGroup tells of a group whose latest visible notification is unread and among the news. It is not among them if
// the news is hidden, or was a like that had been given before.
func draftGroup(ctx context.Context, l *view.Lens, news pushqueue.News, result *pushqueue.Result) (*draft, error) {
	result.Rest = time.Second // So that a flood of hidden notifications does not keep a sender busy.
	group, err := l.NotificationGroup(ctx, news.Subject.ID)
	if group == nil {
		return nil, err
	}
	latest := group.Latest()
	if int64(latest.ID().ID) < news.First || latest.IsRead() || !latest.IsPushed() {
		return nil, nil
	}
	*result = pushqueue.Result{Through: max(news.Last, int64(latest.ID().ID)), Rest: groupRest, RestsAnyway: true}
	d := &draft{
		facts: wording.Facts{Kind: string(group.Kind()), Actor: latest.Actor().DisplayName(), StandIn: wording.NoText},
		data:  map[string]string{"groupId": group.ID().String(), "notificationId": latest.ID().String(), "actorId": latest.Actor().ID().String()},
	}
	if post := group.Post(); post != nil {
		d.facts.Text, d.data["postId"] = post.Text(), post.ID().String()
	}
	if comment := group.Comment(); comment != nil {
		d.facts.Text, d.data["commentId"] = comment.Text(), comment.ID().String()
	}
	if in := group.Community(); in != nil {
		d.facts.Place, d.data["communityId"] = in.Name(), in.ID().String()
	}
	d.facts.ActorCount, err = slice.Only(view.ActorCounts(ctx, []*view.NotificationGroup{group}))
	return d, err
}
