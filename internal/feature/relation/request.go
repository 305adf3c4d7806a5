package relation

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

// A follow and a change of isPrivate are in different slots. Each side writes first and
// reads the other second, so at least one of them sees that they have crossed.

const (
	requestsPerEvent = 100
	// pairsAtOnce is how many pairs one job changes in parallel.
	pairsAtOnce = 8
)

// accepting is the event of the requests that a newly public account has yet to accept.
const accepting outbox.Topic[id.ID] = "relation.accepting"

// demoteIfPrivate makes a request of a follow that crossed the account's going private.
// It is no handler of the event: once the follow has been answered, it stands.
func (s *Service) demoteIfPrivate(ctx context.Context, followed Change) error {
	ctx = context.WithoutCancel(ctx)
	if private, err := s.accounts.IsPrivateNow(ctx, followed.Other); err != nil || !private {
		return err
	}
	made, _ := followed.Pair.from(followed.Actor)
	_, err := s.change(ctx, followed.Actor, followed.Other, func(p *Pair, _ id.ID) error {
		if own, _ := p.from(followed.Actor); own.FollowedAt == made.FollowedAt {
			own.Acts = own.Acts&^wanting | model.Requesting
		}
		return nil
	})
	return err
}

func (s *Service) acceptIfPublic(ctx context.Context, change Change) error {
	if change.News != model.FollowRequested {
		return nil
	}
	asked, _ := change.Pair.from(change.Actor)
	_, err := s.acceptWhilePublic(ctx, change.Other, []model.Entry{{Position: asked.FollowedAt, Item: change.Actor}})
	return err
}

func (s *Service) acceptRequests(ctx context.Context, of id.ID) error {
	runs, err := s.Scan(ctx, Requesters, []model.Range{model.Newest(of, requestsPerEvent)})
	if err != nil || len(runs[0].Entries) == 0 {
		return err
	}
	if public, err := s.acceptWhilePublic(ctx, of, runs[0].Entries); err != nil || !public || !runs[0].More {
		return err
	}
	return accepting.Continue(ctx, of)
}

// acceptWhilePublic accepts only those very requests, which were there before the account
// was seen to be public. Each follower keeps the place of their request.
func (s *Service) acceptWhilePublic(ctx context.Context, of id.ID, requests []model.Entry) (public bool, err error) {
	if private, err := s.accounts.IsPrivateNow(ctx, of); err != nil || private {
		return false, err
	}
	return true, s.changeEach(ctx, of, requests, func(asked model.Entry, _, other *Side) {
		if other.since(model.Requesting) == asked.Position {
			other.follow(asked.Position)
		}
	})
}

// changeEach edits the pair of the user and each entry's item.
func (s *Service) changeEach(ctx context.Context, of id.ID, entries []model.Entry, edit func(entry model.Entry, own, other *Side)) error {
	var group errgroup.Group
	group.SetLimit(pairsAtOnce)
	for _, entry := range entries {
		group.Go(func() error {
			_, err := s.change(ctx, of, entry.Item, func(p *Pair, _ id.ID) error {
				own, other := p.from(of)
				edit(entry, own, other)
				return nil
			})
			return err
		})
	}
	return group.Wait()
}
