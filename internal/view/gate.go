// Package view is the gate: ids go in, and what one viewer may see comes out.
//
// Every read has the same steps: get ids, load rows and relations in batches, apply package privacy, and build
// a result. The results' fields are unexported, so no other package can build a Post, Comment or User, and a
// new resolver cannot forget the check. Privacy decisions are never cached, and an error denies access.
//
// The subpackages do the same for the results of their own features. They get users, posts and files from this
// package, through an Access.
package view

import (
	"maps"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/sign"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/activity"
	"github.com/kith/kith/internal/feature/apikey"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/feed"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/feature/moderation"
	"github.com/kith/kith/internal/feature/notification"
	"github.com/kith/kith/internal/feature/poll"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/presence"
	"github.com/kith/kith/internal/feature/recommend"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/feature/search"
)

// Features are the owners of the rows that this package reads.
type Features struct {
	Accounts        *account.Service
	Activity        *activity.Service
	Keys            *apikey.Service
	Relations       *relation.Service
	Communities     *community.Service
	Posts           *post.Service
	Interactions    *interaction.Service
	Polls           *poll.Service
	Feeds           *feed.Service
	Notifications   *notification.Service
	Presence        *presence.Service
	Moderation      *moderation.Service
	Files           *media.Service
	Recommendations *recommend.Service
	Search          *search.Service
}

// Gate creates lenses.
type Gate struct {
	features        Features
	cache           *cache.Cache
	cursors         *cursor.Codec
	archiveKey      sign.Key
	now             func() time.Time
	anonymousRead   bool
	showExternalIDs bool
	// These come from Add, and do not change after start-up.
	finders      map[id.Kind]NodeFinder
	archiveFiles []ArchiveFile
}

// Config is what the gate needs beside the features.
type Config struct {
	// Secret is the deployment's secret. The keys for cursors and archive URLs are derived from it.
	Secret []byte
	Now    func() time.Time
	// AnonymousRead shows a caller without a token what a stranger would see of posts, topics and profiles.
	AnonymousRead bool
}

// NewGate returns the gate.
func NewGate(features Features, c *cache.Cache, config Config) (*Gate, error) {
	cursors, err := cursor.NewCodec(config.Secret)
	g := &Gate{
		features: features, cache: c, cursors: cursors, archiveKey: sign.Derive(config.Secret, "archive"),
		now: config.Now, anonymousRead: config.AnonymousRead, finders: map[id.Kind]NodeFinder{},
	}
	g.Add(Part{Nodes: coreNodes(), Archive: coreArchive()})
	return g, err
}

// Part is what a feature adds to the gate.
type Part struct {
	// Nodes has a finder for each kind of result that the node and nodes fields can fetch.
	Nodes map[id.Kind]NodeFinder
	// Archive lists the feature's files in a user's archive.
	Archive []ArchiveFile
}

// Add registers a part. Call it at start-up, before the first lens is made.
func (g *Gate) Add(part Part) {
	maps.Copy(g.finders, part.Nodes)
	g.archiveFiles = append(g.archiveFiles, part.Archive...)
}
