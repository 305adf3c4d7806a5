package redpacket

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/packet"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const grabsPerCommit = 1000

// won is the event of new claims.
const won outbox.Topic[[]id.ID] = "redpacket.won"

// Gate tells the service who the acting user is and what they may see.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// VisiblePacket fails with NOT_FOUND unless the viewer can read the packet's message.
	VisiblePacket(context.Context, id.ID) (*model.RedPacket, error)
}

type grab struct {
	user    id.ID
	outcome model.GrabOutcome
}

// decide returns how a grab would end. Every outcome except Won is final, so it may be decided from a cached
// packet.
func decide(p *model.RedPacket, user id.ID, now time.Time) model.GrabOutcome {
	switch {
	case p.WonBy(user) != nil:
		return model.AlreadyWon
	case len(p.Claims) == p.ShareCount:
		return model.Empty
	case p.Closed || !now.Before(p.ExpiresAt):
		return model.Expired
	default:
		return model.Won
	}
}

// Grab tries to win a share for the viewer. Only a grab that might win reaches the database, where concurrent
// grabs of the packet share one transaction. A win is committed before it is returned.
func (s *Service) Grab(ctx context.Context, gate Gate, target id.ID) (model.GrabOutcome, error) {
	seen, err := gate.VisiblePacket(ctx, target)
	if err != nil {
		return "", err
	}
	viewer, err := gate.ViewerID(ctx)
	if outcome := decide(seen, viewer, s.shards.Now()); outcome != model.Won || err != nil {
		return outcome, err
	}
	attempt := &grab{user: viewer}
	if err := s.grabs.Do(ctx, target, attempt); err != nil {
		return "", err
	}
	return attempt.outcome, nil
}

func (s *Service) commitGrabs(ctx context.Context, target id.ID, grabs []*grab) error {
	return s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		row, err := tx.Packet.Query().Where(shard.Keyed(packet.FieldID, target), shard.Locked).Only(ctx)
		if err != nil {
			return err
		}
		claims, err := readClaims(ctx, tx.DB, []id.ID{target})
		if err != nil {
			return err
		}
		p, shares := toPacket(row, claims), sharesOf(row)
		var fresh []id.ID
		var rows []*ent.PacketClaim
		for _, g := range grabs {
			g.outcome = decide(p, g.user, tx.Began)
			if g.outcome == model.Won {
				claim := model.Claim{ID: tx.NewID(), User: g.user, Amount: shares[len(p.Claims)]}
				rows = append(rows, &ent.PacketClaim{ID: claim.ID, PacketID: target, UserID: claim.User, Place: len(p.Claims), Amount: claim.Amount})
				p.Claims, fresh = append(p.Claims, claim), append(fresh, claim.ID)
			}
		}
		tx.Stale(cache.Packet.Of(target))
		if len(fresh) > 0 {
			empty := len(p.Claims) == p.ShareCount
			tx.Queue(shard.Insert(tx.Tx, rows...))
			tx.Queue(tx.SQL().Update(packet.Table).Set(packet.FieldTaken, len(p.Claims)).Set(packet.FieldClosed, empty).Set(packet.FieldSettled, empty).
				Where(shard.KeyedBy(packet.FieldID, target)))
			won.Emit(tx, fresh)
		}
		return nil
	})
}
