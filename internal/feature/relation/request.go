package relation

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

// A follow can race with a change of isPrivate, and the two are written in different slots. Each
// writes its own row first and reads the other's second, so at least one of them notices the race.

const (
	requestsPerEvent = 100
	// pairsAtOnce is how many pairs one job changes in parallel.
	pairsAtOnce = 8
)

// accepting is the event that continues acceptRequests with the next page of a newly public
// account's requests.
const accepting outbox.Topic[id.ID] = "relation.accepting"

// demoteIfPrivate turns a new follow into a request if the account became private at the same time.
// It is called directly and not as a consumer of the event, which could run later: a follow that
// the client was told succeeded must stay.
func (s *Service) demoteIfPrivate(ctx context.Context, followed Change) error {
	ctx = context.WithoutCancel(ctx)
	if private, err := s.accounts.IsPrivateNow(ctx, followed.Other); err != nil || !private {
		return err
	}
	made, _ := followed.Pair.from(followed.Actor)
	_, err := s.change(ctx, followed.Actor, followed.Other, func(p *Pair, _ id.ID) error {
		if own, _ := p.from(followed.Actor); own.FollowedAt == made.FollowedAt {
			own.Acts = own.Acts&^followOrRequest | model.Requesting
		}
		return nil
	})
	return err
}

// acceptIfPublic accepts a new request if the account became public at the same time.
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
	public, err := s.acceptWhilePublic(ctx, of, runs[0].Entries)
	if err != nil || !public || !runs[0].More {
		return err
	}
	return accepting.Continue(ctx, of)
}

// acceptWhilePublic accepts the given requests if the account is public. It skips a request that
// has been replaced since, because the new one may have come after the account went private again.
// Each follow keeps the list position of its request.
func (s *Service) acceptWhilePublic(ctx context.Context, of id.ID, requests []model.Entry) (public bool, err error) {
	if private, err := s.accounts.IsPrivateNow(ctx, of); err != nil || private {
		return false, err
	}
	return true, s.changeEach(ctx, of, requests, func(asked model.Entry, p *Pair) {
		if _, other := p.from(of); other.since(model.Requesting) == asked.Position {
			other.follow(asked.Position)
		}
	})
}

// changeEach edits, for each entry, the pair of the given user and the user in entry.Item.
func (s *Service) changeEach(ctx context.Context, of id.ID, entries []model.Entry, edit func(entry model.Entry, p *Pair)) error {
	var group errgroup.Group
	group.SetLimit(pairsAtOnce)
	for _, entry := range entries {
		group.Go(func() error {
			_, err := s.change(ctx, of, entry.Item, func(p *Pair, _ id.ID) error {
				edit(entry, p)
				return nil
			})
			return err
		})
	}
	return group.Wait()
}
