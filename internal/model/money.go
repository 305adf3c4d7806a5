package model

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
)

// Amount is a whole number of a currency's smallest unit.
type Amount int64

// MaxAmount bounds an amount and a balance, so that two of them add up without overflow.
const MaxAmount Amount = 1e18

// MarshalGQL writes a string, since JavaScript's numbers would round it.
func (a Amount) MarshalGQL(w io.Writer) { _, _ = fmt.Fprintf(w, `"%d"`, a) }

// UnmarshalGQL reads a string or an integer. One that is too large for an Amount becomes the
// largest, so that Check can name its field.
func (a *Amount) UnmarshalGQL(value any) error {
	number, err := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	*a = Amount(number)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return fault.BadInput("", `An Amount is a whole number, such as "1500".`)
	}
	return nil
}

// Check refuses an amount above MaxAmount or below -MaxAmount.
func (a Amount) Check(field string) error {
	if a > MaxAmount || a < -MaxAmount {
		return fault.TooMuch(field, int(MaxAmount), "%s may be at most 10^18.", field)
	}
	return nil
}

// WalletEntry is one movement of money into or out of a wallet.
type WalletEntry struct {
	Owner id.ID
	Kind  WalletEntryKind
	// Cause is what the money moved for. No cause has two entries.
	Cause  id.ID
	Amount Amount
}

// WalletEntryKind says why money moved.
type WalletEntryKind string

// The kinds, as the API and the database spell them.
const (
	Adjustment     WalletEntryKind = "ADJUSTMENT"
	PacketSent     WalletEntryKind = "PACKET_SENT"
	PacketWon      WalletEntryKind = "PACKET_WON"
	PacketRefunded WalletEntryKind = "PACKET_REFUNDED"
)

// MarshalGQL writes the value.
func (k WalletEntryKind) MarshalGQL(w io.Writer) { writeEnum(w, k) }

// UnmarshalGQL reads the value.
func (k *WalletEntryKind) UnmarshalGQL(value any) error {
	return readEnum(k, "kind", value, Adjustment, PacketSent, PacketWon, PacketRefunded)
}

// RedPacket is a packet with its claims, and without the shares that are left.
type RedPacket struct {
	ID, Conversation, Sender id.ID
	// Seq is the sequence number of the packet's message.
	Seq             int
	Greeting        string
	Total           Amount
	ShareCount      int
	ExpiresAt       time.Time
	Closed, InGroup bool
	// Claims are earliest first.
	Claims []Claim
}

// Claim is a share that was won.
type Claim struct {
	ID, User id.ID
	Amount   Amount
}

// WonBy returns what a user has won, or nil.
func (p *RedPacket) WonBy(user id.ID) *Amount {
	if at := slices.IndexFunc(p.Claims, func(c Claim) bool { return c.User == user }); at >= 0 {
		return &p.Claims[at].Amount
	}
	return nil
}

// RedPacketSplit says how a total is divided.
type RedPacketSplit string

// The ways.
const (
	SplitAtRandom RedPacketSplit = "RANDOM"
	SplitEqually  RedPacketSplit = "EQUAL"
)

// MarshalGQL writes the value.
func (s RedPacketSplit) MarshalGQL(w io.Writer) { writeEnum(w, s) }

// UnmarshalGQL reads the value.
func (s *RedPacketSplit) UnmarshalGQL(value any) error {
	return readEnum(s, "split", value, SplitAtRandom, SplitEqually)
}

// GrabOutcome says how a grab ended.
type GrabOutcome string

// The outcomes.
const (
	Won        GrabOutcome = "WON"
	AlreadyWon GrabOutcome = "ALREADY_WON"
	Empty      GrabOutcome = "EMPTY"
	Expired    GrabOutcome = "EXPIRED"
)

// MarshalGQL writes the value.
func (o GrabOutcome) MarshalGQL(w io.Writer) { writeEnum(w, o) }

// UnmarshalGQL reads the value.
func (o *GrabOutcome) UnmarshalGQL(value any) error {
	return readEnum(o, "outcome", value, Won, AlreadyWon, Empty, Expired)
}
