package resolvers

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
)

func (walletResolver) Entries(ctx context.Context, w *view.Wallet, first *int, after *string) (*view.WalletEntryConnection, error) {
	return w.Ledger(ctx, view.Forwards(first, after))
}

func (messageResolver) RedPacket(ctx context.Context, m *view.Message) (*view.RedPacket, error) {
	return load(ctx).RedPacket(ctx, m)
}

func (packetResolver) Sender(ctx context.Context, p *view.RedPacket) (*view.User, error) {
	return load(ctx).PacketSender(ctx, p)
}

func (packetResolver) Claims(ctx context.Context, p *view.RedPacket, first *int, after *string) (*view.RedPacketClaimConnection, error) {
	return page[view.RedPacketClaim](ctx)(load(ctx).Claims(ctx, p, view.Forwards(first, after)))
}

func (m mutation) AdjustWallet(ctx context.Context, userID string, amount model.Amount, idempotencyKey string) (*view.Wallet, error) {
	owner := id.User.Parse(userID)
	return act(ctx, m, (*view.Lens).AdjustedWallet, func(lens *view.Lens) (id.ID, error) {
		return owner, m.features.Wallets.Adjust(ctx, lens, owner, amount, idempotencyKey)
	})
}

func (m mutation) SendRedPacket(ctx context.Context, input graph.SendRedPacketInput) (*view.Message, error) {
	return act(ctx, m, (*view.Lens).Message, func(lens *view.Lens) (id.ID, error) {
		return m.features.Packets.Send(ctx, lens, redpacket.Order{
			Conversation: id.Conversation.Parse(input.ConversationID), Total: input.Total, ShareCount: input.ShareCount, Split: input.Split,
			Greeting: orZero(input.Greeting), IdempotencyKey: input.IdempotencyKey,
		})
	})
}

func (m mutation) GrabRedPacket(ctx context.Context, packetID string) (*view.RedPacketGrab, error) {
	var grab view.RedPacketGrab
	var err error
	target := id.RedPacket.Parse(packetID)
	grab.RedPacket, err = act(ctx, m, (*view.Lens).RedPacket, func(lens *view.Lens) (_ id.ID, err error) {
		grab.Outcome, err = m.features.Packets.Grab(ctx, lens, target)
		return target, err
	})
	return &grab, err
}
