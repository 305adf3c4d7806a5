package loaders

import (
	"context"

	"github.com/kith/kith/internal/view"
)

// chatLoaders are the fields of conversations, messages and red packets.
type chatLoaders struct {
	owner, peer  field[view.Conversation, noArgs, *view.User]
	lastMessage  field[view.Conversation, noArgs, *view.Message]
	members      field[view.Conversation, view.Paging, *view.MemberConnection]
	messages     field[view.Conversation, view.History, *view.MessageConnection]
	recalls      field[view.Conversation, view.Paging, *view.MessageConnection]
	sender       field[view.Message, noArgs, *view.User]
	packet       field[view.Message, noArgs, *view.RedPacket]
	packetSender field[view.RedPacket, noArgs, *view.User]
	claims       field[view.RedPacket, view.Paging, *view.RedPacketClaimConnection]
}

// Owner loads a group's owner.
func (l *Loaders) Owner(ctx context.Context, c *view.Conversation) (*view.User, error) {
	return l.owner.load(ctx, withoutArgs(view.Owners), c, c.Seat(), noArgs{})
}

// Peer loads the other user of a direct conversation.
func (l *Loaders) Peer(ctx context.Context, c *view.Conversation) (*view.User, error) {
	return l.peer.load(ctx, withoutArgs(view.Peers), c, c.Seat(), noArgs{})
}

// LastMessage loads a conversation's last message.
func (l *Loaders) LastMessage(ctx context.Context, c *view.Conversation) (*view.Message, error) {
	return l.lastMessage.load(ctx, withoutArgs(view.LastMessages), c, c.Seat(), noArgs{})
}

// Members loads a page of a conversation's members.
func (l *Loaders) Members(ctx context.Context, c *view.Conversation, paging view.Paging) (*view.MemberConnection, error) {
	return l.members.load(ctx, view.Members, c, c.Seat(), paging)
}

// Messages loads a page of a conversation's messages.
func (l *Loaders) Messages(ctx context.Context, c *view.Conversation, history view.History) (*view.MessageConnection, error) {
	return l.messages.load(ctx, view.Histories, c, c.Seat(), history)
}

// Recalls loads a page of a conversation's recalled messages.
func (l *Loaders) Recalls(ctx context.Context, c *view.Conversation, paging view.Paging) (*view.MessageConnection, error) {
	return l.recalls.load(ctx, view.Recalls, c, c.Seat(), paging)
}

// Sender loads who sent a message.
func (l *Loaders) Sender(ctx context.Context, m *view.Message) (*view.User, error) {
	return l.sender.load(ctx, withoutArgs(view.Senders), m, m.Seat(), noArgs{})
}

// RedPacket loads the packet that a message carries.
func (l *Loaders) RedPacket(ctx context.Context, m *view.Message) (*view.RedPacket, error) {
	if !m.HasPacket() {
		return nil, nil
	}
	return l.packet.load(ctx, withoutArgs(view.CarriedPackets), m, m.Seat(), noArgs{})
}

// PacketSender loads who sent a red packet.
func (l *Loaders) PacketSender(ctx context.Context, p *view.RedPacket) (*view.User, error) {
	return l.packetSender.load(ctx, withoutArgs(view.PacketSenders), p, p.Seat(), noArgs{})
}

// Claims loads a page of a red packet's claims.
func (l *Loaders) Claims(ctx context.Context, p *view.RedPacket, paging view.Paging) (*view.RedPacketClaimConnection, error) {
	return l.claims.load(ctx, view.Claims, p, p.Seat(), paging)
}
