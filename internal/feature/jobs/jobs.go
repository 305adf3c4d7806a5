// Package jobs lets an official put failed background work back in line.
package jobs

import (
	"context"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/internal/store/webhook"
)

// Service replays events and retries webhooks.
type Service struct {
	shards *shard.Set
	outbox *outbox.Outbox
}

// New returns the service.
func New(shards *shard.Set, o *outbox.Outbox) *Service { return &Service{shards, o} }

// ReplayEvents makes the parked events due again, or only the given one, and returns how many there were.
func (s *Service) ReplayEvents(ctx context.Context, order model.Order, only *id.ID) (int, error) {
	if err := s.announce(ctx, order, model.ReplayedEvents, only); err != nil {
		return 0, err
	}
	return s.outbox.Replay(ctx, only)
}

// RetryWebhooks is ReplayEvents for the webhooks whose last attempt failed.
func (s *Service) RetryWebhooks(ctx context.Context, order model.Order, only *id.ID) (int, error) {
	if err := s.announce(ctx, order, model.RetriedWebhooks, only); err != nil {
		return 0, err
	}
	return webhook.Retry(ctx, s.shards, only)
}

func (s *Service) announce(ctx context.Context, order model.Order, action model.Action, only *id.ID) error {
	deed := model.Deed{Action: action}
	if only != nil {
		if *only == 0 {
			return fault.Missing("job")
		}
		deed.Subject = id.Job.Of(*only)
	}
	return auditlog.Announce(ctx, s.shards, order, deed)
}
