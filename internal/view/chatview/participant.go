package chatview

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/view"
)

// Participant is a user who appears in one of the viewer's conversations, for example as a member or a sender.
type Participant struct {
	User, Conversation id.ID
	InGroup            bool
}

// FirstSeq returns the number of the first message that a participant may read, or zero if they are not a
// member. It takes an Access so that only other view packages can call it.
func (v *View) FirstSeq(ctx context.Context, access view.Access, p Participant) (int, error) {
	return v.Lens(access.Lens()).firstSeq(ctx, p)
}

// firstSeq remembers its answers for the life of the lens. When the cache is down each lookup is an SQL query,
// which a page must not repeat for every item.
func (l *Lens) firstSeq(ctx context.Context, p Participant) (int, error) {
	if known, found := l.firstSeqs.Load(p); found {
		return known.(int), nil
	}
	first, err := l.chats.FirstSeq(ctx, l.access.Snapshot(), p.Conversation, p.User)
	if err == nil {
		l.firstSeqs.Store(p, first)
	}
	return first, err
}

// Participants returns each user whom the viewer may look up, and nil for the others. A current member of the
// group is returned even if they are suspended or block the viewer. It takes an Access so that only other view
// packages can call it.
func (v *View) Participants(ctx context.Context, access view.Access, named []Participant) ([]*view.User, error) {
	return v.Lens(access.Lens()).participants(ctx, named)
}

func (l *Lens) participants(ctx context.Context, named []Participant) ([]*view.User, error) {
	return l.access.UsersExempting(ctx, slice.Map(named, func(p Participant) id.ID { return p.User }), func(n int) (bool, error) {
		if !named[n].InGroup {
			return false, nil
		}
		firstSeq, err := l.firstSeq(ctx, named[n])
		return firstSeq != 0, err
	})
}
