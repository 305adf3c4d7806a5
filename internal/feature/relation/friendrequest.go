package relation

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/friendrequest"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// A friend request is a row beside its pair, and changes only while the pair is locked.
//
// An import, and a server of the first release, change pairs without knowing of that row. Their block must end
// the request all the same, even after an unblock. The one trace that a block leaves is that it clears the
// FollowedAt of both sides. So while there is a request, both sides have a FollowedAt, also one that follows
// nobody, and the request keeps a copy of the two: its marks. Once neither mark matches, the request has ended.

// FriendRequest is the friend request between two users. The zero value means that there is none.
type FriendRequest struct {
	Sender   id.ID
	Greeting string
	// declined is secret from the sender.
	declined bool
	// madeAt identifies the request, and is its position in the recipient's list.
	madeAt id.ID
	marks  [2]id.ID
}

func (r FriendRequest) exists() bool { return r.Sender != 0 }

// AwaitsAnswerOf reports whether the user, who must be one of the pair, has received the request and has not
// declined it.
func (r FriendRequest) AwaitsAnswerOf(user id.ID) bool {
	return r.exists() && r.Sender != user && !r.declined
}

// allowsRequest reports whether the two users are neither friends nor separated by a block.
func (p *Pair) allowsRequest() bool {
	return !p.areFriends() && !(p.Sides[0].Acts | p.Sides[1].Acts).Has(model.Blocking)
}

// openRequest returns the pair's stored request, unless it has ended. A declined one counts as open.
func (p *Pair) openRequest() FriendRequest {
	isMarked := p.request.marks[0] == p.Sides[0].FollowedAt || p.request.marks[1] == p.Sides[1].FollowedAt
	if isMarked && p.allowsRequest() {
		return p.request
	}
	return FriendRequest{}
}

// edited returns the pair after an edit, which sees only a request that is open. If the request is still open
// afterwards, it gets new marks.
func (p Pair) edited(edit func(p *Pair, now id.ID) error, now id.ID) (Pair, error) {
	p.request = p.openRequest()
	if err := edit(&p, now); err != nil {
		return p, err
	}
	if !p.allowsRequest() {
		p.request = FriendRequest{}
	}
	for n := range p.Sides {
		side := &p.Sides[n]
		if !side.Acts.HasAny(followOrRequest) {
			side.FollowedAt = p.request.madeAt
		}
		if p.request.exists() {
			p.request.marks[n] = side.FollowedAt
		}
	}
	return p, nil
}

// saveRequest stores what a change did to the request, and has the recipient's list updated.
func saveRequest(tx *outbox.Tx, before, after Pair) {
	switch r := after.request; {
	case r == before.request:
		return
	case r.exists():
		tx.Queue(shard.Upsert(tx.Tx, &ent.FriendRequest{
			LowID: after.Sides[0].User, HighID: after.Sides[1].User, SenderID: r.Sender, MadeAt: r.madeAt,
			Greeting: r.Greeting, Declined: r.declined, LowMark: r.marks[0], HighMark: r.marks[1],
		}))
	default:
		tx.Queue(tx.SQL().Delete(friendrequest.Table).Where(entsql.And(entsql.EQ(friendrequest.FieldSlot, tx.Slot),
			entsql.EQ(friendrequest.FieldLowID, after.Sides[0].User), entsql.EQ(friendrequest.FieldHighID, after.Sides[1].User))))
	}
	if was, is := before.listEntry(), after.listEntry(); was != is {
		for _, entry := range []received{was, is} {
			if entry != (received{}) {
				relisted.Emit(tx, entry)
			}
		}
	}
}

func requestOf(row *ent.FriendRequest) FriendRequest {
	return FriendRequest{row.SenderID, row.Greeting, row.Declined, row.MadeAt, [2]id.ID{row.LowMark, row.HighMark}}
}

func requestKey(row *ent.FriendRequest) key { return key{row.LowID, row.HighID} }

func readRequests(ctx context.Context, db *shard.DB, keys []key) ([]*ent.FriendRequest, error) {
	return selectRequests(ctx, db, matchKeys(friendrequest.FieldLowID, friendrequest.FieldHighID, keys, key.pairSlot))
}

func selectRequests(ctx context.Context, db *shard.DB, where *entsql.Predicate) (rows []*ent.FriendRequest, err error) {
	var r ent.FriendRequest
	err = db.Select(ctx, selectByKey(db, ent.FriendRequestTable).Where(where), func() { rows = append(rows, new(r)) }, r.Targets()...)
	return rows, err
}

// readPairsWithRequests returns those of the pairs that have a stored request. Most have none, so it reads
// the requests first.
func readPairsWithRequests(ctx context.Context, db *shard.DB, keys []key) ([]*Pair, error) {
	rows, err := readRequests(ctx, db, keys)
	if len(rows) == 0 || err != nil {
		return nil, err
	}
	requests := byKey(rows, requestKey)
	pairs, err := readPairs(ctx, db, slice.Map(rows, requestKey))
	for _, p := range pairs {
		p.request = requestOf(requests[p.key()])
	}
	return pairs, err
}

// pairsWithRequests returns the user's pairs with those of the others that have a stored request, by other user.
func pairsWithRequests(ctx context.Context, shards *shard.Set, of id.ID, others []id.ID) (map[id.ID]*Pair, error) {
	keys := slice.Map(others, func(other id.ID) key { return key{of, other}.pair() })
	pairs, err := shard.GatherBy(ctx, shards, keys, key.pairSlot, bulk.MaxRows, readPairsWithRequests)
	byOther := make(map[id.ID]*Pair, len(pairs))
	for _, p := range pairs {
		_, other := p.from(of)
		byOther[other.User] = p
	}
	return byOther, err
}

// FriendRequests returns the open request, in either direction, between the user and each of the others.
func (s *Service) FriendRequests(ctx context.Context, of id.ID, others []id.ID) (map[id.ID]FriendRequest, error) {
	pairs, err := pairsWithRequests(ctx, s.shards, of, others)
	requests := make(map[id.ID]FriendRequest, len(pairs))
	for other, p := range pairs {
		requests[other] = p.openRequest()
	}
	return requests, err
}
