package app

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/feature/activity"
	"github.com/kith/kith/internal/feature/apikey"
	"github.com/kith/kith/internal/feature/audience"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/contact"
	"github.com/kith/kith/internal/feature/eventlog"
	"github.com/kith/kith/internal/feature/favorite"
	"github.com/kith/kith/internal/feature/feed"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/jobs"
	"github.com/kith/kith/internal/feature/link"
	"github.com/kith/kith/internal/feature/moderation"
	"github.com/kith/kith/internal/feature/notification"
	"github.com/kith/kith/internal/feature/poll"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/presence"
	"github.com/kith/kith/internal/feature/recommend"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/ops/archive"
	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/internal/ops/erasure"
	"github.com/kith/kith/internal/ops/push"
	"github.com/kith/kith/internal/store/webhook"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/adminview"
	"github.com/kith/kith/internal/view/audienceview"
	"github.com/kith/kith/internal/view/chatview"
	"github.com/kith/kith/internal/view/contactview"
	"github.com/kith/kith/internal/view/deviceview"
	"github.com/kith/kith/internal/view/eventview"
	"github.com/kith/kith/internal/view/favoriteview"
	"github.com/kith/kith/internal/view/linkview"
	"github.com/kith/kith/internal/view/moneyview"
	"github.com/kith/kith/internal/view/stream"
	"github.com/kith/kith/internal/view/unreadview"
	"github.com/kith/kith/resolvers"
)

// addFeatures is the one list of features. Each is built from those before it, and then given to
// the resolvers and registered.
func (a *App) addFeatures(events eventlog.Config) (err error) {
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
	a.Activity, a.Jobs = activity.New(a.Shards, a.Outbox), jobs.New(a.Shards, a.Outbox)
	auditLog := auditlog.New(a.Shards)
	a.Keys = apikey.New(a.Shards, a.Cache, a.Outbox)
	a.Relations = relation.New(a.Shards, a.Cache, a.Outbox, a.Accounts, pipeline.Screen, o.Window)
	audiences, contacts := audience.New(a.Shards), contact.New(a.Shards, a.Accounts)
	a.Communities = community.New(a.Shards, a.Cache, a.Outbox, pipeline)
	a.Posts = post.New(a.Shards, a.Cache, a.Outbox, pipeline, audiences, o.Window)
	a.Interactions = interaction.New(a.Shards, a.Cache, a.Outbox, pipeline, o.Window)
	a.Posts.OnErase(a.Interactions.EraseForPost)
	a.Feeds = feed.New(feed.Config{FanoutThreshold: o.FanoutThreshold, Window: o.Window}, a.Shards, a.Cache, a.Outbox, a.Posts, a.Relations, a.Communities)
	a.Recommendations = recommend.New(a.Cache, a.Posts, a.Relations, o.Now)
	if a.Search, err = a.newSearch(); err != nil {
		return err
	}
	a.Notifications = notification.New(a.Shards, a.Cache, a.Outbox, a.Communities)
	a.Polls = poll.New(a.Shards, a.Cache, a.Outbox, poll.Announcer{
		// The gate is built later, from the features.
		Readers: func(ctx context.Context, post id.ID, users []id.ID) ([]id.ID, error) {
			return a.Gate.Readers(ctx, post, users)
		},
		Notify: a.Notifications.TellPollClosed,
	}, o.Window)
	a.Posts.OnErase(a.Polls.EraseForPost)
	a.Presence = presence.New(a.Cache, a.hub, a.Relations, o.Now)
	favorites := favorite.New(a.Shards, a.Cache, a.Outbox, o.Window)
	chats := chat.New(a.Shards, a.Cache, a.Outbox, pipeline)
	a.Relations.OnBlock(chat.EndRequest)
	a.Relations.OnFriendship(chat.WaiveRequest)
	wallets := wallet.New(a.Shards)
	a.Packets = redpacket.New(a.Shards, a.Cache, a.Outbox, chats, wallets)
	a.Moderation = moderation.New(a.Shards, pipeline, a.Posts, a.Interactions, chats, a.Communities)
	if a.links, err = link.New(a.Shards, a.Cache, a.Outbox, a.Accounts); err != nil {
		return err
	}
	if o.WebhookURL != "" {
		a.webhookQueue = webhook.NewQueue(a.Shards, a.webhooks, o.WebhookURL, o.Log)
	}
	events.Webhooks = a.webhookQueue
	eventLog := eventlog.New(events, a.Shards, a.Cache, a.Outbox, eventlog.Holders{Users: a.Accounts.Users, Posts: a.Posts.Posts, Communities: a.Communities.Communities})

	a.Gate, err = view.NewGate(a.Features, a.Cache, view.Config{Secret: a.Shards.Secret(), Now: o.Now, AnonymousRead: o.AnonymousRead})
	if err != nil {
		return err
	}
	chatView := chatview.New(a.Gate, a.hub, chats)
	pushSources := push.Sources{Accounts: a.Accounts, Relations: a.Relations, Chats: chats, Gate: a.Gate, ChatView: chatView, Cache: a.Cache, Now: o.Now}
	sender, err := a.newPushSender(pushSources)
	if err != nil {
		return err
	}
	deviceview.Add(a.Gate, sender.Devices)
	a.api = resolvers.Features{
		Lens: a.Gate.Lens, Streams: stream.New(a.Gate, a.Features, a.Cache, a.hub, o.Now),
		Accounts: a.Accounts, Relations: a.Relations, Posts: a.Posts, Interactions: a.Interactions, Polls: a.Polls,
		Notifications: a.Notifications, Moderation: a.Moderation, Files: a.Files, Communities: a.Communities,
		Chats: chats, ChatView: chatView, UnreadView: unreadview.New(a.Gate, a.hub, a.Posts, chats),
		Wallets: wallets, Packets: a.Packets, MoneyView: moneyview.New(a.Gate, a.hub, chatView, wallets, a.Packets),
		Favorites: favorites, FavoriteView: favoriteview.New(a.Gate, favorites),
		Links: a.links, LinkView: linkview.New(a.Gate, a.links),
		Audiences: audiences, AudienceView: audienceview.New(a.Gate, audiences), ContactView: contactview.New(a.Gate, contacts),
		Jobs: a.Jobs, AdminView: adminview.New(a.Gate, adminview.Sources{
			Features: a.Features, AuditLog: auditLog, Wallets: wallets, Shards: a.Shards, Cache: a.Cache, Outbox: a.Outbox,
			UsesRedis: a.redis != nil, SendsWebhooks: a.webhookQueue != nil, PushQueue: a.PushQueue, HasPushService: sender.Services.Has,
		}),
		Keys: a.Keys, KeyWasValid: a.Keys.WasValid, EventView: eventview.New(eventLog),
		Devices: sender.Devices, WebPushKey: sender.Services.WebPushKey(),
	}
	a.demo = demo.Features{
		Features: a.Features, Gate: a.Gate, MoneyView: a.api.MoneyView, Types: a.Types,
		Favorites: favorites, Links: a.links, Chats: chats, Wallets: wallets, Packets: a.Packets, Audiences: audiences,
	}

	// An erasure that began under an earlier release resumes after the last step that it recorded, so the
	// order of existing features must not change. Files are erased after everything that they can be attached
	// to.
	a.Definitions = []feature.Definition{
		a.storeDefinition(),
		a.Accounts.Definition(o.Log),
		a.Relations.Definition(),
		a.Communities.Definition(),
		a.Posts.Definition(o.Log),
		a.Interactions.Definition(),
		a.Polls.Definition(),
		a.Notifications.Definition(o.NotificationRetention),
		chats.Definition(),
		favorites.Definition(),
		a.Moderation.Definition(),
		a.links.Definition(),
		a.Feeds.Definition(a.hub, o.Log),
		a.Recommendations.Definition(),
		a.Presence.Definition(),
		a.Files.Definition(a.Cache, a.Accounts.Users, o.Log),
		wallets.Definition(),
		a.Packets.Definition(o.Log),
		a.Keys.Definition(o.FlushInterval),
		audiences.Definition(),
		contacts.Definition(),
		sender.Devices.Definition(),
		sender.Register(a.Outbox, a.hub),
		a.Search.Definition(o.FlushInterval),
		eventLog.Definition(),
		auditLog.Definition(),
		a.Activity.Definition(o.FlushInterval),
		archive.Definition(a.Gate, o.Log),
	}
	if a.webhookQueue != nil {
		a.Definitions = append(a.Definitions, push.Register(a.webhookQueue, a.Outbox, pushSources))
	}
	a.Definitions = append(a.Definitions, erasure.New(a.Shards, a.Outbox, a.Definitions).Definition())
	return nil
}
