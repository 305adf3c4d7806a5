// Package cursor encrypts a position in a list. A plain position would reveal the time of a post that the
// viewer may not see. Cursors depend only on the deployment's secret, so they stay valid across servers
// and restarts.
package cursor

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"

	"github.com/kith/kith/internal/base/id"
)

// Kind is a sort of list. Clients keep cursors, so the values must not change.
type Kind byte

// The sorts of list. Posts have one order everywhere, and so one kind.
const (
	Posts Kind = iota + 1
	Comments
	Likers
	Following
	Followers
	Friends
	Audience
	Notifications
	Search
	Requesters
	Blocked
	Muted
	HiddenFrom
	Moves
	Own
	Trash
	Reports
	ShortLinks
	Favorites
	Recommended
	Conversations
	Members
	Messages
	Recalls
	Ledger
	Claims
	// MessageIDs cursors hold a message's id. Messages cursors, which hold its sequence number, are still
	// accepted.
	MessageIDs
	Events
	Communities
	CommunityInvitations
	CommunityMembers
	FriendRequests
	Accounts
	ReportQueue
	AllCommunities
	AuditLog
	Notices
	Jobs
	MessageChanges
	MessageRequests
	GroupActors
	CommunitySearch
)

// Codec makes and reads one deployment's cursors.
type Codec struct{ block cipher.Block }

// NewCodec derives the cursors' key from the deployment's secret.
func NewCodec(secret []byte) (*Codec, error) {
	key, err := hkdf.Key(sha256.New, secret, nil, "cursor", aes.BlockSize)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	return &Codec{block}, err
}

// List encodes and decodes the cursors of one list.
type List struct {
	block cipher.Block
	tag   id.ID
}

// List returns the encoder and decoder for the owner's list of that kind.
func (c *Codec) List(kind Kind, owner id.ID) List {
	if kind == Posts {
		owner = 0
	}
	return List{c.block, owner ^ id.ID(kind)<<56}
}

// Append adds a position's cursor, which needs no escaping in JSON. It is one AES
// block, of the position and the list's tag: a block that was altered, or belongs
// to another list, decrypts to the wrong tag.
func (l List) Append(to []byte, position id.ID) []byte {
	block := l.tag.Append(position.Append(make([]byte, 0, aes.BlockSize)))
	l.block.Encrypt(block, block)
	return base64.RawURLEncoding.AppendEncode(to, block)
}

// Encode returns a position's cursor.
func (l List) Encode(position id.ID) string { return string(l.Append(nil, position)) }

// Decode returns the position in a cursor of this list.
func (l List) Decode(cursor string) (position id.ID, ok bool) {
	if len(cursor) != base64.RawURLEncoding.EncodedLen(aes.BlockSize) {
		return 0, false
	}
	block, err := base64.RawURLEncoding.Strict().DecodeString(cursor)
	if err != nil || len(block) != aes.BlockSize {
		return 0, false
	}
	l.block.Decrypt(block, block)
	return id.Read(block), id.Read(block[id.Size:]) == l.tag
}
