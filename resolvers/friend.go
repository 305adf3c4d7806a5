package resolvers

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

type friendWrites interface {
	RequestFriend(ctx context.Context, gate relation.Gate, other id.ID, greeting *string) error
	AcceptFriend(ctx context.Context, gate relation.Gate, other id.ID) error
	SetRemark(ctx context.Context, gate relation.Gate, other id.ID, remark *string) error
}

// onUser runs a write that is about another user, and returns that user.
func (m mutation) onUser(ctx context.Context, userID string, write func(lens *view.Lens, other id.ID) error) (*view.User, error) {
	other := id.User.Parse(userID)
	return writeThenRead(ctx, m, (*view.Lens).User, func(lens *view.Lens) (id.ID, error) { return other, write(lens, other) })
}

func (m mutation) RequestFriend(ctx context.Context, userID string, greeting *string) (*view.User, error) {
	return m.onUser(ctx, userID, func(lens *view.Lens, other id.ID) error {
		return m.features.Relations.RequestFriend(ctx, lens, other, greeting)
	})
}

func (m mutation) AcceptFriend(ctx context.Context, userID string) (*view.User, error) {
	return m.onUser(ctx, userID, func(lens *view.Lens, other id.ID) error { return m.features.Relations.AcceptFriend(ctx, lens, other) })
}

func (m mutation) Unfriend(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Unfriend, userID)
}

func (m mutation) SetRemark(ctx context.Context, userID string, remark *string) (*view.User, error) {
	return m.onUser(ctx, userID, func(lens *view.Lens, other id.ID) error {
		return m.features.Relations.SetRemark(ctx, lens, other, remark)
	})
}

func (viewerResolver) FriendRequests(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return withNodeErrors[view.User](ctx)(v.FriendRequesters(ctx, paging.Forwards(first, after)))
}

func (q query) MatchContacts(ctx context.Context, phones []string) ([]*view.User, error) {
	return q.features.ContactView.Match(ctx, q.lens(ctx), phones)
}

type relationshipResolver struct{}

func (*Root) Relationship() graph.RelationshipResolver { return relationshipResolver{} }

func friendRequestOf(ctx context.Context, r *view.Relationship) (view.FriendRequest, error) {
	return loaders.Load(ctx, "friendRequest", r.Other(), view.FriendRequests)
}

func (relationshipResolver) FriendRequested(ctx context.Context, r *view.Relationship) (bool, error) {
	request, err := friendRequestOf(ctx, r)
	return request.Sent, err
}

func (relationshipResolver) FriendRequestedBy(ctx context.Context, r *view.Relationship) (bool, error) {
	request, err := friendRequestOf(ctx, r)
	return request.Received, err
}

func (relationshipResolver) Greeting(ctx context.Context, r *view.Relationship) (*string, error) {
	request, err := friendRequestOf(ctx, r)
	return unlessEmpty(request.Greeting), err
}

func (relationshipResolver) Remark(ctx context.Context, r *view.Relationship) (*string, error) {
	remark, err := loaders.Load(ctx, "remark", r.Other(), view.Remarks)
	return unlessEmpty(remark), err
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
