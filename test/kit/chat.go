package kit

import (
	"crypto/rand"

	"github.com/tidwall/gjson"
)

// The chat and money mutations that several packages send.
const (
	CreateGroup   = `mutation($ids: [ID!]!, $title: String! = "the group", $key: String) { createGroup(input: {title: $title, memberIds: $ids, idempotencyKey: $key}) { id } }`
	SendMessage   = `mutation($in: ID!, $text: String, $media: [ID!], $key: String!) { sendMessage(input: {conversationId: $in, text: $text, mediaIds: $media, idempotencyKey: $key}) { id seq } }`
	AdjustWallet  = `mutation($id: ID!, $amount: Amount!, $key: String!) { adjustWallet(userId: $id, amount: $amount, idempotencyKey: $key) { balance } }`
	GrabRedPacket = `mutation($id: ID!) { grabRedPacket(id: $id) { outcome amount } }`
	SendRedPacket = `mutation($in: ID!, $total: Amount!, $shares: Int!, $greeting: String, $key: String!) {
		sendRedPacket(input: {conversationId: $in, total: $total, shareCount: $shares, greeting: $greeting, idempotencyKey: $key}) { id seq redPacket { id } } }`
	ReadBalance = `{ viewer { wallet { balance } } }`
)

// Direct makes the two users friends, and returns the id of their direct conversation.
func (u *User) Direct(peer *User) string {
	u.world.t.Helper()
	u.Befriend(peer)
	return u.Must(`mutation($id: ID!) { openDirectConversation(userId: $id) { id } }`, Vars{"id": peer.ID}).Get("openDirectConversation.id").Str
}

// Group makes friends with the others, and returns the id of a new group of them all.
func (u *User) Group(others ...*User) string {
	u.world.t.Helper()
	u.Befriend(others...)
	ids := []string{}
	for _, other := range others {
		ids = append(ids, other.ID)
	}
	return u.Must(CreateGroup, Vars{"ids": ids}).Get("createGroup.id").Str
}

// Say sends a message to a conversation and returns its id. The text is also the idempotency key,
// so sending the same text again is a retry.
func (u *User) Say(in, text string) string {
	u.world.t.Helper()
	return u.Must(SendMessage, Vars{"in": in, "text": text, "key": text}).Get("sendMessage.id").Str
}

// Chat returns the selected fields of a conversation.
func (u *User) Chat(in, selection string) gjson.Result {
	u.world.t.Helper()
	return u.Must(`query($id: ID!) { conversation(id: $id) `+selection+` }`, Vars{"id": in}).Get("conversation")
}

// Fund adds the amount to the owner's wallet. u must be an admin.
func (u *User) Fund(owner *User, amount int) {
	u.world.t.Helper()
	u.Must(AdjustWallet, Vars{"id": owner.ID, "amount": amount, "key": rand.Text()})
}

// Packet sends a red packet and returns its id.
func (u *User) Packet(in string, total, shares int) string {
	u.world.t.Helper()
	return u.Must(SendRedPacket, Vars{"in": in, "total": total, "shares": shares, "key": rand.Text()}).Get("sendRedPacket.redPacket.id").Str
}

// Grab tries to win a share of a red packet. It returns the outcome, and the amount that the user
// has won from that packet.
func (u *User) Grab(packet string) (outcome string, amount int) {
	u.world.t.Helper()
	grab := u.Must(GrabRedPacket, Vars{"id": packet}).Get("grabRedPacket")
	return grab.Get("outcome").Str, int(grab.Get("amount").Int())
}

// Balance returns what the user's wallet holds.
func (u *User) Balance() int {
	u.world.t.Helper()
	return int(u.Must(ReadBalance, nil).Get("viewer.wallet.balance").Int())
}
