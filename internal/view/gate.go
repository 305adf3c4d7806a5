// Package view is the gate: ids go in, and what one viewer may see comes out.
//
// Every read has the same steps: ids, then rows and relation facts in batches,
// then package privacy, then a result. The results' fields are unexported, so no
// other package can build a Post, Comment or User, and a new resolver cannot
// forget the check. Verdicts are never kept, and an error denies.
package view

import (
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/sign"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/favorite"
	"github.com/kith/kith/internal/feature/feed"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/link"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/feature/moderation"
	"github.com/kith/kith/internal/feature/notification"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/presence"
	"github.com/kith/kith/internal/feature/recommend"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/store/pubsub"
)

// Features are the owners of the facts that the gate reads.
type Features struct {
	Accounts        *account.Service
	Relations       *relation.Service
	Posts           *post.Service
	Interactions    *interaction.Service
	Feeds           *feed.Service
	Notifications   *notification.Service
	Presence        *presence.Service
	Moderation      *moderation.Service
	Links           *link.Service
	Files           *media.Service
	Favorites       *favorite.Service
	Recommendations *recommend.Service
	Chats           *chat.Service
	Wallets         *wallet.Service
	Packets         *redpacket.Service
}

// Gate hands out lenses.
type Gate struct {
	features Features
	cache    *cache.Cache
	hub      *pubsub.Hub
	cursors  *cursor.Codec
	archives sign.Key
	now      func() time.Time
	open     bool
}

// Config is what the gate needs beside the facts.
type Config struct {
	// Secret is the deployment's.
	Secret []byte
	Now    func() time.Time
	// AnonymousRead shows a caller without a token what a stranger would see of posts, topics and profiles.
	AnonymousRead bool
}

// NewGate returns the gate.
func NewGate(features Features, c *cache.Cache, hub *pubsub.Hub, config Config) (*Gate, error) {
	cursors, err := cursor.NewCodec(config.Secret)
	return &Gate{
		features: features, cache: c, hub: hub, cursors: cursors, archives: sign.Derive(config.Secret, "archive"), now: config.Now, open: config.AnonymousRead,
	}, err
}
