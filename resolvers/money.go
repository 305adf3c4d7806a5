package resolvers

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/chatview"
	"github.com/kith/kith/internal/view/moneyview"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

type walletWrites interface {
	Adjust(ctx context.Context, gate wallet.Gate, order model.Order, owner id.ID, amount model.Amount, idempotencyKey string) error
}

type packetWrites interface {
	Grab(ctx context.Context, gate redpacket.Gate, target id.ID) (model.GrabOutcome, error)
	Send(ctx context.Context, gate chat.Gate, order redpacket.Order) (id.ID, error)
}

type walletResolver struct{}

type packetResolver struct{}

func (*Root) RedPacket() graph.RedPacketResolver { return packetResolver{} }

func (*Root) Wallet() graph.WalletResolver { return walletResolver{} }

func (walletResolver) Entries(ctx context.Context, w *moneyview.Wallet, first *int, after *string) (*moneyview.WalletEntryConnection, error) {
	return w.Ledger(ctx, paging.Forwards(first, after))
}

func (r viewerResolver) Wallet(ctx context.Context, v *view.Viewer) (*moneyview.Wallet, error) {
	return r.features.MoneyView.Lens(v.Lens()).Wallet(ctx)
}

func (r messageResolver) RedPacket(ctx context.Context, m *chatview.Message) (*moneyview.RedPacket, error) {
	if m.Packet() == 0 {
		return nil, nil
	}
	return loaders.Load(ctx, "redPacket", m, r.features.MoneyView.CarriedPackets)
}

func (packetResolver) Sender(ctx context.Context, p *moneyview.RedPacket) (*view.User, error) {
	return loaders.Load(ctx, "packetSender", p, moneyview.PacketSenders)
}

func (packetResolver) Claims(ctx context.Context, p *moneyview.RedPacket, first *int, after *string) (*moneyview.RedPacketClaimConnection, error) {
	return withNodeErrors[moneyview.RedPacketClaim](ctx)(loaders.LoadWith(ctx, "claims", p, paging.Forwards(first, after), moneyview.Claims))
}

func (m mutation) AdjustWallet(ctx context.Context, userID string, amount model.Amount, idempotencyKey string, reason *string) (*moneyview.Wallet, error) {
	owner := id.User.Parse(userID)
	return writeThenRead(ctx, m, readerVia(m.features.MoneyView.Lens, (*moneyview.Lens).AdjustedWallet), func(lens *view.Lens) (id.ID, error) {
		order, err := orderOf(ctx, lens, (*view.Lens).Admin, reason)
		if err != nil {
			return 0, err
		}
		return owner, m.features.Wallets.Adjust(ctx, lens, order, owner, amount, idempotencyKey)
	})
}

func (m mutation) SendRedPacket(ctx context.Context, input graph.SendRedPacketInput) (*chatview.Message, error) {
	return writeThenRead(ctx, m, m.messageReader(), func(lens *view.Lens) (id.ID, error) {
		return m.features.Packets.Send(ctx, lens, redpacket.Order{
			Conversation: id.Conversation.Parse(input.ConversationID), Total: input.Total, ShareCount: input.ShareCount, Split: input.Split,
			Greeting: orZero(input.Greeting), IdempotencyKey: input.IdempotencyKey,
		})
	})
}

func (m mutation) GrabRedPacket(ctx context.Context, packetID string) (*moneyview.RedPacketGrab, error) {
	var grab moneyview.RedPacketGrab
	var err error
	target := id.RedPacket.Parse(packetID)
	grab.RedPacket, err = writeThenRead(ctx, m, readerVia(m.features.MoneyView.Lens, (*moneyview.Lens).RedPacket), func(lens *view.Lens) (_ id.ID, err error) {
		grab.Outcome, err = m.features.Packets.Grab(ctx, m.features.MoneyView.Lens(lens), target)
		return target, err
	})
	return &grab, err
}

func (s subscription) RedPacketChanged(ctx context.Context, packetID string) (<-chan *moneyview.RedPacket, error) {
	events, err := s.features.MoneyView.Lens(s.lens(ctx)).PacketChanges(ctx, id.RedPacket.Parse(packetID))
	return channel(ctx, events, err)
}
