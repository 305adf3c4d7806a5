package view

import (
	"context"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// RelationChanges brings an app's copy of the viewer's lists a step nearer.
type RelationChanges struct {
	Changes        []RelationChange
	Cursor         string
	HasMore, Reset bool
}

// RelationChange is a user's joining a list or, without the user, leaving it.
type RelationChange struct {
	List   model.RelationList
	UserID id.Global
	User   *User
}

// bookmark is how far a copy has got. It takes a number of the log, walks the following
// and then the followers, and goes on with the log from that number; whatever the walk
// missed or met too early, the log puts right.
type bookmark struct {
	seq id.ID
	// following and followers are where the walks go on, or zero once they have ended.
	following, followers id.ID
}

func (b *bookmark) walking() bool { return b.followers != 0 }

// parts returns what a bookmark's text is made of: one cursor for each number.
func (b *bookmark) parts(l *Lens) ([]cursor.List, []*id.ID) {
	of := func(kind cursor.Kind) cursor.List { return l.Cursors(kind, l.viewer.ID) }
	return slice.Map([]cursor.Kind{cursor.Moves, cursor.Following, cursor.Followers}, of), []*id.ID{&b.seq, &b.following, &b.followers}
}

func (b *bookmark) encode(l *Lens) string {
	var text []byte
	lists, numbers := b.parts(l)
	for n, list := range lists {
		text = list.Append(text, *numbers[n])
	}
	return string(text)
}

func (b *bookmark) decode(l *Lens, text string) error {
	lists, numbers := b.parts(l)
	for n, list := range lists {
		var ok bool
		*numbers[n], ok = list.Decode(text[n*len(text)/len(lists) : (n+1)*len(text)/len(lists)])
		if !ok {
			return fault.BadInput("since", "since is not a cursor of the viewer's relationChanges. Leave it out to start anew.")
		}
	}
	return nil
}

// ChangesSince returns the next changes of the viewer's lists, or the lists from their start.
func (v *Viewer) ChangesSince(ctx context.Context, since *string, first *int) (*RelationChanges, error) {
	l, relations, result := v.user.lens, v.user.lens.gate.features.Relations, &RelationChanges{}
	size, err := paging.Forwards(first, nil).Size()
	if err != nil {
		return nil, err
	}
	var at bookmark
	var moves []relation.Move
	if since != nil {
		if err := at.decode(l, *since); err != nil {
			return nil, err
		}
		limit := max(size, 1)
		if at.walking() {
			limit = 1 // A walk asks of the log only whether it still goes on from the bookmark.
		}
		if moves, result.HasMore, err = relations.Moves(ctx, l.viewer.ID, at.seq, limit); err != nil {
			return nil, err
		}
		result.Reset = len(moves) == 0 && result.HasMore
	}
	if since == nil || result.Reset {
		at = bookmark{following: id.Max, followers: id.Max}
		if at.seq, err = relations.LatestMove(ctx, l.viewer.ID); err != nil {
			return nil, err
		}
	}
	walking := at.walking()
	if walking {
		moves, result.HasMore, err = l.walkLists(ctx, &at, size)
	} else {
		result.HasMore, moves = result.HasMore || len(moves) > size, moves[:min(size, len(moves))]
		if len(moves) > 0 {
			at.seq = moves[len(moves)-1].Number
		}
	}
	if err != nil {
		return nil, err
	}
	result.Cursor = at.encode(l)
	result.Changes, err = l.showMoves(ctx, moves, walking)
	return result, err
}

// walkLists returns the next users of the two lists, as joining them.
func (l *Lens) walkLists(ctx context.Context, at *bookmark, size int) (moves []relation.Move, more bool, err error) {
	relations := l.gate.features.Relations
	for _, walk := range []struct {
		list  relation.List
		shown model.RelationList
		below *id.ID
	}{{relation.Following, model.FollowingList, &at.following}, {relation.Followers, model.FollowersList, &at.followers}} {
		if *walk.below == 0 {
			continue
		}
		runs, err := relations.Scan(ctx, walk.list, []model.Range{{Owner: l.viewer.ID, Below: *walk.below, Limit: size - len(moves)}})
		if err != nil {
			return nil, false, err
		}
		for _, entry := range runs[0].Entries {
			moves, *walk.below = append(moves, relation.Move{List: walk.shown, User: entry.Item, Joined: true}), entry.Position
		}
		if runs[0].More {
			return moves, true, nil
		}
		*walk.below = 0
	}
	latest, err := relations.LatestMove(ctx, l.viewer.ID)
	return moves, latest != at.seq, err
}

func movedUser(m relation.Move) id.ID { return m.User }

// showMoves has a user who is hidden by now leave, or in a walk not come at all.
func (l *Lens) showMoves(ctx context.Context, moves []relation.Move, walking bool) ([]RelationChange, error) {
	// The cached circle may be older than a move, and a block that has been lifted would drop that user for good.
	standings, err := l.gate.features.Relations.Standings(ctx, l.viewer.ID, slice.Map(moves, movedUser))
	if err != nil {
		return nil, err
	}
	shown := func(m relation.Move) bool { return m.Joined && privacy.ListsUser(standings[m.User]) }
	users, err := slice.WhereKept(moves, shown, func(joins []relation.Move) ([]*User, error) {
		return l.users(ctx, slice.Map(joins, movedUser), anyStanding)
	})
	FormBatch(slice.Present(users))
	var changes []RelationChange
	for n, u := range users {
		if u != nil || !walking {
			changes = append(changes, RelationChange{moves[n].List, id.Global{Kind: id.User, ID: moves[n].User}, u})
		}
	}
	return changes, err
}
