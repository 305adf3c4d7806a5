package chat

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/message"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const rowsPerErasure = 100

// EraseMessages is a step of an erasure. The user's messages keep their numbers, as if recalled.
func (s *Service) EraseMessages(ctx context.Context, of, _ id.ID) (id.ID, error) {
	sent, err := s.ScanSent(ctx, model.Range{Owner: of, Below: id.Max, Ascending: true, Limit: rowsPerErasure})
	for n := 0; n < len(sent.Entries) && err == nil; n++ {
		err = s.withMessage(ctx, sent.Entries[n].Item, nil, func(ctx context.Context, tx *outbox.Tx, m *model.Message) error {
			if err := recall(ctx, tx, m.Sender, m, false); err != nil {
				return err
			}
			return tx.Message.Update().Where(shard.Keyed(message.FieldID, m.ID)).SetSenderID(0).SetIdempotencyKey("").Exec(ctx)
		})
	}
	return id.ID(len(sent.Entries)), err
}

// EraseMemberships is a step of an erasure. It takes the user out of their conversations.
func (s *Service) EraseMemberships(ctx context.Context, of, _ id.ID) (id.ID, error) {
	places, _, err := s.Scan(ctx, model.Newest(of, rowsPerErasure))
	for n := 0; n < len(places) && err == nil; n++ {
		err = s.outbox.Write(ctx, places[n].ID.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
			own, err := Lock(ctx, tx.Tx, places[n].ID, of)
			if err == nil {
				signal(tx, cache.ChatChanged, own, own.Peer)
				return leave(ctx, tx, own)
			} else if fault.Is(err, fault.NotFound) {
				return nil
			}
			return err
		})
	}
	return id.ID(len(places)), err
}
