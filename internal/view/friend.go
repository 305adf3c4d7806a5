package view

import (
	"context"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view/paging"
)

// FriendRequest is what the viewer knows of the friend request between them and another user.
type FriendRequest struct {
	// Sent stays true after the other user has declined.
	Sent, Received bool
	// Greeting is that of a request that was received, or empty.
	Greeting string
}

func (l *Lens) showRequest(request relation.FriendRequest) FriendRequest {
	if request.AwaitsAnswerOf(l.viewer.ID) {
		return FriendRequest{Received: true, Greeting: request.Greeting}
	}
	return FriendRequest{Sent: request.Sender == l.viewer.ID}
}

// FriendRequests returns the request between the viewer and each user.
func FriendRequests(ctx context.Context, users []*User) ([]FriendRequest, error) {
	l := users[0].lens
	requests, err := l.gate.features.Relations.FriendRequests(ctx, l.viewer.ID, slice.Map(users, userID))
	return slice.Map(users, func(u *User) FriendRequest { return l.showRequest(requests[u.row.ID]) }), err
}

// Remarks returns the viewer's remark on each user, which is empty if there is none.
func Remarks(ctx context.Context, users []*User) ([]string, error) {
	l := users[0].lens
	remarks, err := l.gate.features.Relations.Remarks(ctx, l.viewer.ID, slice.Map(users, userID))
	return slice.Map(users, func(u *User) string { return remarks[u.row.ID] }), err
}

// FriendRequesters returns a page of those whose friend request awaits the viewer's answer.
func (v *Viewer) FriendRequesters(ctx context.Context, args paging.Args) (*UserConnection, error) {
	l := v.user.lens
	return l.userList(cursor.FriendRequests, paging.Single(l.gate.features.Relations.ScanFriendRequests)).Page(ctx, l, l.viewer.ID, args)
}

// friendRequestsBehind returns the requests of those who caused the rows of the kind FRIEND_REQUESTED.
func (l *Lens) friendRequestsBehind(ctx context.Context, rows []*model.Notification) (map[id.ID]relation.FriendRequest, error) {
	var senders []id.ID
	for _, row := range rows {
		if row.Kind == model.FriendRequested && !l.facts.Circle[row.Actor].Has(model.Friends) {
			senders = append(senders, row.Actor)
		}
	}
	return l.gate.features.Relations.FriendRequests(ctx, l.viewer.ID, senders)
}

// remarked is a user on whom the viewer has a remark.
type remarked struct {
	user   *User
	remark string
}

func (l *Lens) remarkedUsers(ctx context.Context, args paging.Args) (*paging.Connection[remarked], error) {
	admit := func(ctx context.Context, ids []id.ID) ([]*remarked, error) {
		users, err := l.usersByID(ctx, ids)
		if err != nil {
			return nil, err
		}
		remarks, err := l.gate.features.Relations.Remarks(ctx, l.viewer.ID, ids)
		return slice.Map(users, func(u *User) *remarked {
			if u == nil {
				return nil
			}
			return &remarked{u, remarks[u.row.ID]}
		}), err
	}
	return paging.List[remarked]{Kind: cursor.Own, Scan: l.gate.features.Relations.ScanRemarked, Admit: paging.ByItem(admit)}.Page(ctx, l, l.viewer.ID, args)
}

func remarkRecord(r *remarked) Record {
	line := UserRecord(r.user)
	line["remark"] = r.remark
	return line
}
