package relation

import (
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/receivedrequest"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Each user has a list of the friend requests that await their answer, in their own slot. An entry can outlive
// its request, so whoever reads the list checks each entry against the request itself.

// relisted is the event of a request that is to enter or leave its recipient's list.
const relisted outbox.Topic[received] = "relation.relisted"

// received is an entry of the list.
type received struct {
	Recipient id.ID `json:"recipient"`
	Sender    id.ID `json:"sender"`
	MadeAt    id.ID `json:"madeAt"`
}

// listEntry returns the entry that the pair's stored request calls for, or the zero value.
func (p *Pair) listEntry() received {
	if !p.request.exists() || p.request.declined {
		return received{}
	}
	_, recipient := p.from(p.request.Sender)
	return received{recipient.User, p.request.Sender, p.request.madeAt}
}

// isDue reports whether the entry belongs in the list now. Once it does not, it never does again.
func (r received) isDue(ctx context.Context, shards *shard.Set) (bool, error) {
	pairs, err := pairsWithRequests(ctx, shards, r.Recipient, []id.ID{r.Sender})
	return pairs[r.Sender] != nil && pairs[r.Sender].listEntry() == r, err
}

// relist adds the entry to the list or removes it, as its request now requires. It may run in any order with
// other runs for the same entry.
func relist(ctx context.Context, shards *shard.Set, r received) error {
	due, err := r.isDue(ctx, shards)
	if due && err == nil {
		err = shards.Tx(ctx, r.Recipient.Slot(), func(_ context.Context, tx *shard.Tx) error {
			tx.Queue(shard.OnlyNew(shard.Insert(tx, &ent.ReceivedRequest{ID: tx.NewID(), OwnerID: r.Recipient, MadeAt: r.MadeAt, SenderID: r.Sender})))
			return nil
		})
		if err == nil { // The request may have ended, and its entry have been removed, just before the insert.
			due, err = r.isDue(ctx, shards)
		}
	}
	if due || err != nil {
		return err
	}
	_, err = shards.For(r.Recipient.Slot()).ReceivedRequest.Delete().
		Where(shard.Keyed(receivedrequest.FieldOwnerID, r.Recipient), receivedrequest.MadeAt(r.MadeAt), receivedrequest.SenderID(r.Sender)).Exec(ctx)
	return err
}

// ScanFriendRequests returns a range of the users whose friend request awaits r.Owner's answer. The Item of an
// entry is zero if its request has ended.
func (s *Service) ScanFriendRequests(ctx context.Context, r model.Range) (model.Run, error) {
	runs, err := s.shards.Scan(ctx, shard.List{
		Table: receivedrequest.Table, Owner: receivedrequest.FieldOwnerID, Position: receivedrequest.FieldMadeAt, Item: receivedrequest.FieldSenderID,
		Index: "receivedrequest_owner_id_made_at",
	}, []model.Range{r})
	if err != nil {
		return model.Run{}, err
	}
	requests, err := s.FriendRequests(ctx, r.Owner, model.Items(runs[0].Entries))
	for n, entry := range runs[0].Entries {
		if request := requests[entry.Item]; !request.AwaitsAnswerOf(r.Owner) || request.madeAt != entry.Position {
			runs[0].Entries[n].Item = 0
		}
	}
	return runs[0], err
}
