package notification

import (
	"context"
	"errors"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/model"
)

// onCommunityNotices stores the community's id where other notifications have their post's. The unique index of causes
// then tells communities apart, and a server of the first release hides the row, since it finds no such post.
func (s *Service) onCommunityNotices(ctx context.Context, event community.Notices) (err error) {
	var requesters []id.ID
	for _, notice := range event.Notices {
		if notice.Kind == model.CommunityJoinRequested {
			requesters = append(requesters, notice.Actor)
		} else {
			err = errors.Join(err, s.notifyAgain(ctx, notice.Recipient, model.Notification{Kind: notice.Kind, Post: event.Community}, event.At, notice.Actor))
		}
	}
	if len(requesters) == 0 {
		return err
	}
	deciders, readErr := s.communities.Deciders(ctx, event.Community)
	for _, decider := range deciders {
		err = errors.Join(err, s.notifyAgain(ctx, decider, model.Notification{Kind: model.CommunityJoinRequested, Post: event.Community}, event.At, requesters...))
	}
	return errors.Join(err, readErr)
}
