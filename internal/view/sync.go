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

// RelationChanges is one page of changes, with which a client keeps its copy of the viewer's lists up to date.
type RelationChanges struct {
	Changes        []RelationChange
	Cursor         string
	HasMore, Reset bool
}

// RelationChange says that a user joined a list or, if User is nil, left it.
type RelationChange struct {
	List   model.RelationList
	UserID id.Global
	User   *User
}

// bookmark records how far a client has synced. A full sync notes the latest sequence number of the change
// log, walks through the following list and then the followers list, and then reads the log from that number.
// Replaying the log corrects whatever changed during the walk.
type bookmark struct {
	seq id.ID
	// following and followers are the positions at which the walk of each list continues, or zero once it has
	// ended.
	following, followers id.ID
}

func (b *bookmark) walking() bool { return b.followers != 0 }

// parts returns the bookmark's three numbers and the cursor codec for each. The encoded bookmark is the three
// cursors joined together.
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

// ChangesSince returns the changes to the viewer's lists after the cursor since. Without a cursor, or if the
// log has lost the next change, it starts a full sync.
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
			limit = 1 // During a walk, only check that the log has no gap after the bookmark.
		}
		moves, result.HasMore, err = relations.Moves(ctx, l.viewer.ID, at.seq, limit)
		if err != nil {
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
		result.HasMore = result.HasMore || len(moves) > size
		moves = moves[:min(size, len(moves))]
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

// walkLists returns the next users of the two lists, each as a move that joins the list, and advances the
// bookmark.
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
			moves = append(moves, relation.Move{List: walk.shown, User: entry.Item, Joined: true})
			*walk.below = entry.Position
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

// showMoves turns moves into changes. A user who has become hidden is reported as leaving the list or, during
// a walk, is left out.
func (l *Lens) showMoves(ctx context.Context, moves []relation.Move, walking bool) ([]RelationChange, error) {
	// The standings come from the database, because the cached circle may be older than a move. A block that
	// has since been lifted would then remove the user from the client's copy permanently.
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
