package app

import (
	"log/slog"
	"net/netip"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/feature/account/identity"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Options are the flags of every command.
type Options struct {
	Data            string     `default:"./data" placeholder:"FOLDER" help:"Folder for the embedded database and media files. With --mysql the database is not kept here, and with --s3 the files are not (default: ./data)."`
	MySQL           []string   `name:"mysql" placeholder:"DSN" help:"Use this MySQL or MariaDB database as a shard, written as user:password@tcp(host:3306)/database. Repeat the flag for each shard, always in the same order."`
	Replicas        []string   `name:"mysql-replica" placeholder:"DSN" help:"A read replica of one of the --mysql shards; Kith detects which. Replicas serve the older pages of feeds, profiles and topics."`
	Connections     int        `name:"mysql-connections" placeholder:"N" help:"Maximum connections from this process to each shard and replica. By default 24, or fewer if the shards would together use more than a quarter of their database server's limit."`
	Redis           string     `placeholder:"URL" help:"Redis 7 or Valkey, as redis://host:6379, redis+sentinel://... or redis+cluster://... Without it the cache is in process, and only one server can run."`
	FanoutThreshold int        `default:"5000" placeholder:"N" help:"When an author has at least this many followers, their posts are fetched as feeds are read, instead of being pushed to each follower's feed (default: 5000)."`
	CacheMB         uint64     `name:"cache-mb" default:"160" placeholder:"N" help:"Megabytes of memory for caching rows in this process. Without --redis, another 50% is used for what Redis would hold: cache versions and feed inboxes (default: 160)."`
	WebhookURL      string     `name:"webhook-url" placeholder:"URL" help:"Send each notification and chat message to this URL as a signed POST, for e-mail or a push service of your own."`
	LogFormat       string     `enum:"text,json" default:"text" placeholder:"text|json" help:"Log format (default: text)."`
	LogLevel        slog.Level `default:"info" placeholder:"LEVEL" help:"Lowest level to log: debug, info, warn or error (default: info)."`

	AccountOptions `group:"Signing in"`
	ContentOptions `group:"Content"`
	SearchOptions  `group:"Search"`
	PushOptions    `group:"Push"`
	BackendOptions `group:"Your backend"`
	Tuning         `kong:"-"`
}

// AccountOptions are the flags that say how users sign in.
type AccountOptions struct {
	SMS              string                 `name:"sms" default:"log" placeholder:"log|URL" help:"How to deliver phone verification codes: write them to the log, or send them to your SMS gateway's URL as a signed POST (default: log)."`
	WebhookSecret    string                 `placeholder:"whsec_..." help:"Secret for signing the POSTs to --webhook-url, --sms and --content-hook. By default Kith generates one, which kith webhook-secret prints."`
	RequirePhone     bool                   `help:"Require a phone number and its verification code to sign up."`
	PhoneRegion      string                 `placeholder:"CODE" help:"Default region, such as US or CN, for phone numbers that are given without a country code."`
	LoginIdle        time.Duration          `default:"2160h" placeholder:"DURATION" help:"End a login after it has been unused for this long (default: 2160h, which is 90 days)."`
	JWKS             string                 `name:"jwks-url" placeholder:"URL" help:"URL of your identity provider's public keys (JWKS). Users can then sign in with its JWTs. Needs --jwt-issuer and --jwt-audience."`
	JWTIssuer        string                 `name:"jwt-issuer" placeholder:"ISS" help:"The issuer (iss claim) that the identity provider's JWTs must have."`
	JWTAudience      string                 `name:"jwt-audience" placeholder:"AUD" help:"The audience (aud claim) that the identity provider's JWTs must have."`
	JWTAudienceClaim identity.AudienceClaim `name:"jwt-audience-claim" enum:"aud,client_id,azp" default:"aud" placeholder:"aud|client_id|azp" help:"The claim to compare with --jwt-audience. Change it if your provider's JWTs have no aud claim (default: aud)."`
}

// Tuning is what commands and tests set, and operators do not. A zero field takes
// its default.
type Tuning struct {
	Log *slog.Logger
	Now func() time.Time
	// Window is how many posts an inbox holds. Other cached lists scale with it.
	Window int
	// PasswordMemory is the cost of a password hash, in KiB.
	PasswordMemory uint32
	// StoreTimeout is how long a database may take to answer.
	StoreTimeout time.Duration
	// FlushInterval is how often a server stores its daily totals and the last uses of keys.
	FlushInterval time.Duration
	// MustExist makes Open fail if the store holds no data, so that a mistyped --data or --mysql does not
	// create an empty one.
	MustExist bool
	// ShareStore, if set, is given the store that the flags name, and returns the
	// one to use. It lets servers in one process share a store without Redis.
	ShareStore func(cache.Store) cache.Store
	Observe    func(shard.Statement)
	// Consume, if set, adds more consumers of events.
	Consume func(*outbox.Outbox)
}

// ServeOptions are the flags of a server.
type ServeOptions struct {
	Listen        string         `default:"127.0.0.1:8080" placeholder:"ADDRESS" help:"Host and port to listen on (default: 127.0.0.1:8080)."`
	PublicURL     string         `name:"public-url" placeholder:"URL" help:"The URL at which clients reach the server. It is the base of the media, archive and short link URLs in responses. By default, the scheme and host of each request."`
	AllowOrigin   []string       `placeholder:"ORIGIN" help:"Let web pages from this origin call the API (CORS), such as http://localhost:5173 or https://*.example.com."`
	TrustedProxy  []netip.Prefix `placeholder:"CIDR" help:"Trust X-Forwarded-For from proxies in this address range, such as 10.0.0.0/8."`
	CountryHeader string         `placeholder:"NAME" help:"The header in which a --trusted-proxy gives the visitor's country, such as CF-IPCountry. It is used for short link statistics."`
	CountryFile   string         `placeholder:"FILE" help:"A MaxMind country database, for short link clicks that arrive without --country-header."`
	Console       string         `enum:"on,off" default:"on" placeholder:"on|off" help:"Whether to serve the admin console at /admin/. The API's fields for admins work either way (default: on)."`
	RateLimit     string         `enum:"on,off" default:"on" placeholder:"on|off" help:"Turn all rate limits on or off (default: on)."`
	RateUser      int            `default:"100" placeholder:"N" help:"Rate limit for each user, in top-level GraphQL fields per second. A burst may use ten seconds' worth at once (default: 100)."`
	RateKey       int            `default:"5000" placeholder:"N" help:"Rate limit for each key, counted in the same way as --rate-user. It also covers what the key does for users, and replaces --rate-address (default: 5000)."`
	RateAddress   int            `default:"1000" placeholder:"N" help:"Rate limit for each client IP address, counted in the same way as --rate-user (default: 1000)."`
	RateSignIn    int            `default:"30" placeholder:"N" help:"Rate limit for each client IP address, in sign-up and sign-in attempts per minute (default: 30)."`

	BackendServeOptions `group:"Your backend"`
	PolicyOptions       `group:"Restricting clients"`
	OperatingOptions    `group:"Operating"`

	// PlaygroundToken and ConsoleToken sign in whoever opens those pages.
	PlaygroundToken, ConsoleToken string `kong:"-"`
	// PlainExecutor turns the compiled writer off, so that its output can be compared with gqlgen's.
	PlainExecutor bool             `kong:"-"`
	Timeouts      httpapi.Timeouts `kong:"-"`
}

// OperatingOptions are the flags for running a server in a cluster, and for monitoring it.
type OperatingOptions struct {
	Role          outbox.Role   `enum:"all,api,worker" default:"all" placeholder:"all|api|worker" help:"What this process does: api answers clients, worker does the background work, and all does both. The api and worker roles need --redis (default: all)."`
	Drain         time.Duration `placeholder:"DURATION" help:"After SIGTERM, keep serving for this long while /readyz fails, so that a load balancer can move traffic away. Use 3s or more behind a load balancer."`
	MaxInFlight   int           `default:"64" placeholder:"N" help:"Maximum queries that run at once; four times as many mutations may run. Others wait in a queue. After a short wait they are answered without like, comment and repost counts, and after a longer one they are refused. 0 means no limit (default: 64)."`
	DebugListen   string        `placeholder:"ADDRESS" help:"Host and port for /metrics, and for Go's profiles under /debug/pprof/. Do not expose it to the public."`
	LogOperations bool          `help:"Log a line for each query and mutation."`
	TraceURL      string        `name:"trace-url" placeholder:"URL" help:"Where to send OpenTelemetry traces by OTLP, such as http://collector:4318/v1/traces."`
	TraceRatio    float64       `default:"0.01" placeholder:"SHARE" help:"Fraction of operations to trace, from 0 to 1. A request's traceparent header overrides it (default: 0.01)."`
}
