// Package moneyview is the gate's part for money: wallets, their ledgers, and red packets.
package moneyview

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/chatview"
	"github.com/kith/kith/internal/view/paging"
)

// View makes the lenses of this package.
type View struct {
	gate    *view.Gate
	hub     *pubsub.Hub
	chat    *chatview.View
	wallets *wallet.Service
	packets *redpacket.Service
}

// New returns the view, and adds its nodes and archive files to the gate.
func New(gate *view.Gate, hub *pubsub.Hub, chat *chatview.View, wallets *wallet.Service, packets *redpacket.Service) *View {
	v := &View{gate, hub, chat, wallets, packets}
	gate.Add(view.Part{
		Nodes: map[id.Kind]view.NodeFinder{
			id.Wallet:    view.Finder(v.Lens, (*Lens).ownWallets, nil),
			id.RedPacket: view.Finder(v.Lens, (*Lens).packets, view.FormBatch[RedPacket]),
		},
		Archive: []view.ArchiveFile{view.ArchiveList("wallet", v.Lens, (*Lens).ledger, entryRecord)},
	})
	return v
}

// Lens reads money through a view.Lens.
type Lens struct {
	view   *View
	access view.Access
}

// Lens returns a lens that reads wallets and red packets through l.
func (v *View) Lens(l *view.Lens) *Lens { return &Lens{v, v.gate.Access(l)} }

// ViewerID returns the id of the signed-in user.
func (l *Lens) ViewerID(ctx context.Context) (id.ID, error) { return l.access.Lens().ViewerID(ctx) }

// The connections and edges of the API.
type (
	// WalletEntryConnection is a page of ledger entries.
	WalletEntryConnection = paging.Connection[WalletEntry]
	// WalletEntryEdge is an item of such a page.
	WalletEntryEdge = paging.Edge[WalletEntry]
	// RedPacketClaimConnection is a page of claims.
	RedPacketClaimConnection = paging.Connection[RedPacketClaim]
	// RedPacketClaimEdge is an item of such a page.
	RedPacketClaimEdge = paging.Edge[RedPacketClaim]
)
