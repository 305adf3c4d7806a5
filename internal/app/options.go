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
	Data            string     `default:"./data" placeholder:"FOLDER" help:"Folder of the embedded database unless --mysql is given, and of media unless --s3 is (default: ./data)."`
	MySQL           []string   `name:"mysql" placeholder:"DSN" help:"A MySQL or MariaDB shard, as user:password@tcp(host:3306)/database. Give one for each shard, always in the same order."`
	Replicas        []string   `name:"mysql-replica" placeholder:"DSN" help:"A replica of any of those shards, for old pages of feeds, profiles and topics."`
	Connections     int        `name:"mysql-connections" placeholder:"N" help:"The most connections that this process opens to each shard and replica. By default 24, or fewer if its shards would take more than a quarter of what their server allows."`
	Redis           string     `placeholder:"URL" help:"Redis 7 or Valkey, as redis://host:6379, redis+sentinel://... or redis+cluster://... Without it the cache is in process, and only one server can run."`
	FanoutThreshold int        `default:"5000" placeholder:"N" help:"From this many followers, an author's posts are fetched by readers and not pushed to them (default: 5000)."`
	CacheMB         uint64     `name:"cache-mb" default:"160" placeholder:"N" help:"Megabytes of rows to keep in process; without --redis, half as many again for versions and inboxes (default: 160)."`
	WebhookURL      string     `name:"webhook-url" placeholder:"URL" help:"Where to POST each notification and message, signed, so that your app can push it."`
	LogFormat       string     `enum:"text,json" default:"text" placeholder:"text|json" help:"The form of the log (default: text)."`
	LogLevel        slog.Level `default:"info" placeholder:"LEVEL" help:"The least that is logged: debug, info, warn or error (default: info)."`

	AccountOptions `group:"Signing in"`
	ContentOptions `group:"Content"`
	Tuning         `kong:"-"`
}

// AccountOptions are the flags that say how users sign in.
type AccountOptions struct {
	SMS              string                 `name:"sms" default:"log" placeholder:"log|URL" help:"Where phone codes go: to the log, or by a signed POST to your gateway (default: log)."`
	WebhookSecret    string                 `placeholder:"whsec_..." help:"What Kith signs its POSTs with. By default, the one that kith webhook-secret prints."`
	RequirePhone     bool                   `help:"Signing up needs a phone number and its code."`
	PhoneRegion      string                 `placeholder:"CODE" help:"The region, such as US or CN, whose numbers may be given without a country code."`
	LoginIdle        time.Duration          `default:"2160h" placeholder:"DURATION" help:"How long a login lasts unused (default: 2160h, which is 90 days)."`
	JWKS             string                 `name:"jwks-url" placeholder:"URL" help:"The keys of your own identity provider, whose JWTs then sign in."`
	JWTIssuer        string                 `name:"jwt-issuer" placeholder:"ISS" help:"The iss that those tokens must have."`
	JWTAudience      string                 `name:"jwt-audience" placeholder:"AUD" help:"The aud that those tokens must have."`
	JWTAudienceClaim identity.AudienceClaim `name:"jwt-audience-claim" enum:"aud,client_id,azp" default:"aud" placeholder:"aud|client_id|azp" help:"The claim that must hold that value, for tokens without aud (default: aud)."`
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
	// MustExist keeps a mistyped --data or --mysql from being taken for an empty store.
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
	Listen        string         `default:"127.0.0.1:8080" placeholder:"ADDRESS" help:"Where to serve (default: 127.0.0.1:8080)."`
	PublicURL     string         `name:"public-url" placeholder:"URL" help:"How clients reach the server, for the addresses in its answers. By default, as each request did."`
	AllowOrigin   []string       `placeholder:"ORIGIN" help:"Another origin whose pages may call the API, such as http://localhost:5173 or https://*.example.com."`
	TrustedProxy  []netip.Prefix `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For is believed, such as 10.0.0.0/8."`
	CountryHeader string         `placeholder:"NAME" help:"The header in which those proxies give a visitor's country, such as CF-IPCountry."`
	CountryFile   string         `placeholder:"FILE" help:"A MaxMind database of countries, for clicks that come without that header."`
	RateLimit     string         `enum:"on,off" default:"on" placeholder:"on|off" help:"Whether to limit rates (default: on)."`
	RateUser      int            `default:"100" placeholder:"N" help:"Root fields a second for each user; ten seconds' worth may come at once (default: 100)."`
	RateAddress   int            `default:"1000" placeholder:"N" help:"The same for each client address (default: 1000)."`
	RateSignIn    int            `default:"30" placeholder:"N" help:"Attempts to sign up or in, a minute, for each client address (default: 30)."`

	PolicyOptions    `group:"Restricting clients"`
	OperatingOptions `group:"Operating"`

	// PlaygroundToken signs in whoever opens the playground.
	PlaygroundToken string `kong:"-"`
	// PlainExecutor leaves every result to gqlgen, to hold the compiled writer against.
	PlainExecutor bool             `kong:"-"`
	Timeouts      httpapi.Timeouts `kong:"-"`
}

// OperatingOptions are the flags that fit a server into a cluster, and show its inside.
type OperatingOptions struct {
	Role          outbox.Role   `enum:"all,api,worker" default:"all" placeholder:"all|api|worker" help:"Whether to answer clients, to do the background work, or both (default: all)."`
	Drain         time.Duration `placeholder:"DURATION" help:"How long to go on serving after SIGTERM, with /readyz failing. Give 3s or more behind a balancer."`
	MaxInFlight   int           `default:"64" placeholder:"N" help:"Queries that run at once; four times as many mutations do. Others wait, lose their counts and are then refused; 0 turns that off (default: 64)."`
	DebugListen   string        `placeholder:"ADDRESS" help:"Where to serve /metrics, and Go's profiles under /debug/pprof/. Keep it private."`
	LogOperations bool          `help:"Log a line for each query and mutation."`
	TraceURL      string        `name:"trace-url" placeholder:"URL" help:"Where to send OpenTelemetry traces by OTLP, such as http://collector:4318/v1/traces."`
	TraceRatio    float64       `default:"0.01" placeholder:"SHARE" help:"The share of operations that are traced, where no traceparent header decides (default: 0.01)."`
}
