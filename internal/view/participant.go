package view

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/privacy"
)

// participant is a user whom one of the viewer's conversations names.
type participant struct {
	user, conversation id.ID
	inGroup            bool
}

// firstSeq returns the first message that a participant may read, or zero. Without the cache
// that is a statement, which a page must not repeat for each of its items.
func (l *Lens) firstSeq(ctx context.Context, p participant) (int, error) {
	if known, found := l.firstSeqs.Load(p); found {
		return known.(int), nil
	}
	first, err := l.gate.features.Chats.FirstSeq(ctx, l.snapshot, p.conversation, p.user)
	if err == nil {
		l.firstSeqs.Store(p, first)
	}
	return first, err
}

// participants returns each user if they exist for the viewer, or are in that group with them.
func (l *Lens) participants(ctx context.Context, named []participant) ([]*User, error) {
	users, err := l.usersEvenSuspended(ctx, slice.Map(named, func(p participant) id.ID { return p.user }), anyStanding)
	for n := 0; n < len(users) && err == nil; n++ {
		if u, p := users[n], named[n]; u != nil && (!privacy.Present(u.row) || !privacy.FindsUser(l.circle[p.user])) {
			var firstSeq int
			if p.inGroup {
				firstSeq, err = l.firstSeq(ctx, p)
			}
			if firstSeq == 0 {
				users[n] = nil
			}
		}
	}
	if err != nil {
		return nil, err
	}
	seatUsers(present(users))
	return users, nil
}
