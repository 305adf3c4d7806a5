package app

import (
	"net/http"
	"path/filepath"
	"time"

	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/favorite"
	"github.com/kith/kith/internal/feature/feed"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/link"
	"github.com/kith/kith/internal/feature/link/visitor"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/feature/media/blob"
	"github.com/kith/kith/internal/feature/moderation"
	"github.com/kith/kith/internal/feature/notification"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/presence"
	"github.com/kith/kith/internal/feature/recommend"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/ops/archive"
	"github.com/kith/kith/internal/ops/erasure"
	"github.com/kith/kith/internal/store/webhook"
	"github.com/kith/kith/internal/view"
)

// ContentOptions are the flags that say what users may write, where their files go, and who may read.
type ContentOptions struct {
	S3                 string        `name:"s3" env:"KITH_S_3,KITH_S3" placeholder:"URL" help:"Keep media behind an S3 API, as https://KEY:SECRET@host/bucket?region=name, and not in the data folder."`
	UserStorageMB      uint32        `name:"user-storage-mb" placeholder:"N" help:"Megabytes of photos and video that one user may store. By default there is no limit."`
	AnonymousRead      bool          `help:"Open PUBLIC posts, their topics and profiles to readers without a token."`
	BlockedWords       string        `placeholder:"FILE" help:"Words and phrases that nothing a user writes may hold, one on each line."`
	ContentHook        string        `placeholder:"URL" help:"Your own check, which gets each text by a signed POST."`
	ContentHookTimeout time.Duration `default:"2s" placeholder:"DURATION" help:"How long it may take (default: 2s)."`
	ContentHookFails   string        `enum:"closed,open" default:"closed" placeholder:"closed|open" help:"Whether a text is refused or stored when the hook gives no verdict (default: closed)."`
}

func (a *App) addFeatures() (err error) {
	o := a.options
	if a.webhooks, err = webhook.New(a.WebhookSecret()); err != nil {
		return err
	}
	a.closers = append(a.closers, a.webhooks.Close)
	pipeline, err := a.newPipeline()
	if err != nil {
		return err
	}
	a.Accounts, a.Files = pipeline.Accounts, pipeline.Files
	a.Relations = relation.New(a.Shards, a.Cache, a.Outbox, a.Accounts, o.Window)
	a.Posts = post.New(a.Shards, a.Cache, a.Outbox, pipeline, o.Window)
	a.Interactions = interaction.New(a.Shards, a.Cache, a.Outbox, pipeline, o.Window)
	a.Favorites = favorite.New(a.Shards, a.Cache, a.Outbox, o.Window)
	a.Feeds = feed.New(feed.Config{FanoutThreshold: o.FanoutThreshold, Window: o.Window}, a.Shards, a.Cache, a.Outbox, a.Posts, a.Relations)
	a.Recommendations = recommend.New(a.Cache, a.Posts, a.Relations, o.Now)
	a.Notifications = notification.New(a.Shards, a.Cache, a.Outbox)
	a.Presence = presence.New(a.Cache, a.hub, a.Relations, o.Now)
	a.Chats, a.Wallets = chat.New(a.Shards, a.Cache, a.Outbox, pipeline), wallet.New(a.Shards)
	a.Packets = redpacket.New(a.Shards, a.Cache, a.Outbox, a.Chats, a.Wallets)
	a.Moderation = moderation.New(a.Shards, pipeline, a.Posts, a.Interactions, a.Chats)
	if a.Links, err = link.New(a.Shards, a.Cache, a.Outbox, a.Accounts); err != nil {
		return err
	}
	a.addErasure()
	a.Gate, err = view.NewGate(a.Features, a.Cache, a.hub, view.Config{Secret: a.Shards.Secret(), Now: o.Now, AnonymousRead: o.AnonymousRead})
	return err
}

func (a *App) newPipeline() (pipeline content.Pipeline, err error) {
	o := a.options
	pipeline.Outbox = a.Outbox
	pipeline.Screen, err = screen.New(screen.Config{
		WordsFile: o.BlockedWords, HookURL: o.ContentHook, HookTimeout: o.ContentHookTimeout, FailOpen: o.ContentHookFails == "open",
		Post: a.webhooks.Post, Log: o.Log,
	})
	if err != nil {
		return pipeline, err
	}
	blobs, err := blob.Open(filepath.Join(o.Data, "media"), o.S3, o.Log)
	if err != nil {
		return pipeline, err
	}
	a.closers = append(a.closers, func() { _ = blobs.Close() }) // It only drops idle connections.
	pipeline.Files = media.New(a.Shards, a.Cache, a.Outbox, blobs, pipeline.Screen, int64(o.UserStorageMB)<<20)
	pipeline.Accounts = account.New(a.accountConfig(pipeline.Screen), a.Shards, a.Cache, a.Outbox)
	return pipeline, nil
}

// addErasure lists all that holds rows of a user's.
func (a *App) addErasure() {
	a.Posts.OnErase(a.Interactions.EraseOn)
	a.erasures = erasure.New(a.Shards, a.Outbox,
		erasure.Step{Name: "claims", Run: a.Accounts.Erase},
		erasure.Step{Name: "relations", Run: a.Relations.Erase},
		erasure.Step{Name: "likes", Run: a.Interactions.EraseLikes},
		erasure.Step{Name: "comments", Run: a.Interactions.EraseComments},
		erasure.Step{Name: "posts", Run: a.Posts.Erase},
		erasure.Step{Name: "notifications", Run: a.Notifications.Erase},
		erasure.Step{Name: "memberships", Run: a.Chats.EraseMemberships},
		erasure.Step{Name: "messages", Run: a.Chats.EraseMessages},
		erasure.Step{Name: "favorites", Run: a.Favorites.Erase},
		erasure.Step{Name: "reports", Run: a.Moderation.Erase},
		erasure.Step{Name: "links", Run: a.Links.Erase},
		erasure.Step{Name: "feed", Run: a.Feeds.Erase},
		erasure.Step{Name: "recommendations", Run: a.Recommendations.Erase},
		erasure.Step{Name: "files", Run: a.Files.Erase},
	)
}

// addRoutes mounts what features serve beside GraphQL.
func (a *App) addRoutes(routes *http.ServeMux, countries *visitor.Countries) {
	routes.Handle("GET "+view.ArchivePath, archive.Handler(a.Gate, a.options.Log))
	routes.Handle("GET "+link.Path, a.Links.Handler(countries))
	routes.Handle(media.Path, a.Files.Handler(a.Cache, a.Accounts.Users, a.options.Log))
}
