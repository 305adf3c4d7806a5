package moneyview

import (
	"context"
	"iter"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/view/stream"
)

// packetState is the part of a packet that can change.
type packetState struct {
	claims   int
	closed   bool
	greeting string
}

// PacketChanges streams a red packet after it is grabbed or closed. If the packet is or becomes hidden from the
// viewer, the stream yields nil and ends.
func (l *Lens) PacketChanges(ctx context.Context, target id.ID) (iter.Seq2[*RedPacket, error], error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	listener := l.view.hub.Listen(ctx, cache.Packet.Of(target), cache.ChatJoined.Of(l.access.Viewer()))
	differs := func(now, earlier packetState) bool { return now != earlier }
	return stream.Changes(ctx, listener, stream.BurstPause, differs, func() (*RedPacket, packetState, error) {
		current, err := l.view.Lens(l.access.Lens().Renewed()).RedPacket(ctx, target)
		if current == nil {
			return nil, packetState{}, err
		}
		return current, packetState{len(current.row.Claims), current.row.Closed, current.row.Greeting}, err
	})
}
