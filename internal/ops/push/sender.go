package push

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kith/kith/ent/push"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/device"
	"github.com/kith/kith/internal/feature/notification"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/push/wording"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/store/pushservice"
	"github.com/kith/kith/internal/view"
)

const (
	sendTimeout = 10 * time.Second
	// composersAtOnce leaves database connections for requests, however many pushes are due.
	composersAtOnce = 4
)

// Sender sends pushes to devices.
type Sender struct {
	Sources
	Notifications *notification.Service
	Devices       *device.Service
	Queue         *pushqueue.Queue
	Services      *pushservice.Client
	Templates     wording.Templates
	// HidesText leaves the text of posts, comments and messages out.
	HidesText bool

	composers chan struct{}
}

// Register queues pushes for new notifications and messages, and returns the loop that sends them.
func (s *Sender) Register(o *outbox.Outbox, hub *pubsub.Hub) feature.Definition {
	s.composers = make(chan struct{}, composersAtOnce)
	s.Notifications.PushThrough(s.Queue)
	chat.Sent.Background(o, "devices", s.queueMessage)
	providers := slices.DeleteFunc(model.PushProviders(), func(p model.PushProvider) bool { return !s.Services.Has(p.Service()) })
	return feature.Definition{
		Retained: map[string]string{push.Table: "It holds only ids, for a day at most."},
		Chores:   []feature.Chore{{Name: "trim pushes", Run: func(ctx context.Context) error { return s.Queue.Trim(ctx, pushqueue.MostRows) }}},
		Loops:    []feature.Loop{feature.NewLoop(feature.WithWorkers, func(ctx context.Context) { s.Queue.Run(ctx, hub, providers, s.deliver) })},
	}
}

// draft is a push before it is put into words.
type draft struct {
	facts wording.Facts
	data  map[string]string
	badge int
}

func (s *Sender) deliver(ctx context.Context, job pushqueue.Job) (pushqueue.Result, error) {
	if job.Provider == model.FanOut {
		return pushqueue.Result{Through: job.Last, Rest: readingTime}, s.fanOut(ctx, job.News)
	}
	to, d, result, err := s.compose(ctx, job)
	if d == nil || err != nil {
		return result, unlessGone(err)
	}
	if s.HidesText {
		d.facts.Text = ""
	}
	d.data["kind"], d.data["recipientId"] = d.facts.Kind, id.User.Of(job.User).String()
	message := pushservice.Message{Badge: d.badge, Data: d.data, Subject: job.Subject.String()}
	message.Title, message.Body = s.Templates.Write(to.Locale, d.facts)

	sending, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	err = s.Services.Send(sending, to.Address, message)
	if refusal, isRefused := errors.AsType[*pushservice.Refusal](err); isRefused && refusal.Verdict == pushservice.DropDevice {
		if err := s.Devices.Drop(ctx, to); err != nil {
			return result, err
		}
	}
	result.IsSent = err == nil
	return result, err
}

// compose reads what the device's user may see of the news now. The draft is nil if there is nothing to tell.
func (s *Sender) compose(ctx context.Context, job pushqueue.Job) (to *device.Live, d *draft, result pushqueue.Result, err error) {
	result.Through = job.Last
	select {
	case s.composers <- struct{}{}:
		defer func() { <-s.composers }()
	case <-ctx.Done():
		return nil, nil, result, ctx.Err()
	}
	if to, err = s.Devices.Live(ctx, job.Registration); to == nil {
		return nil, nil, result, err
	}
	l := s.Gate.LensOf(model.OperatorAs(to.User))
	if job.Subject.Kind == id.Conversation {
		d, err = s.draftMessage(ctx, l, job.News, &result)
	} else {
		d, err = draftGroup(ctx, l, job.News, &result)
	}
	if d != nil && err == nil {
		d.badge, err = s.badge(ctx, l)
	}
	return to, d, result, err
}

// badge counts the viewer's unread notifications and messages.
func (s *Sender) badge(ctx context.Context, l *view.Lens) (int, error) {
	viewer, err := l.Viewer(ctx)
	if err != nil {
		return 0, err
	}
	notifications, err := viewer.CountUnread(ctx, nil)
	if err != nil {
		return 0, err
	}
	messages, err := s.ChatView.Lens(l).UnreadCount(ctx)
	return notifications + messages, err
}
