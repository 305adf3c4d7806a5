package cache

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"github.com/kith/kith/internal/base/batch"
)

const (
	redisTimeout = time.Second
	// callsPerTrip and keysPerScript bound how long one command occupies Redis.
	callsPerTrip  = 64
	keysPerScript = 250
)

// redisStore is the Store that any number of servers share. It works with a single Redis or Valkey, with
// Sentinel, and with a cluster.
type redisStore struct {
	client            redis.UniversalClient
	clustered         bool
	prefix            string
	channelPrefix     string
	hasEarlierServers func() bool
	inboxScript       *redis.Script
	takeScript        *redis.Script
	attendScript      *redis.Script
	primaries         primaries
	reads             *batch.Group[struct{}, *redisRead]
	mints             *batch.Group[struct{}, *redisMint]
	pushes            *batch.Group[struct{}, redisPush]
	lonePushes        chan struct{}
	deliveries        *batch.Group[struct{}, Change]
}

// Remote is a Store in another process.
type Remote interface {
	Store
	// Connections counts the connections in the pool.
	Connections() (used, idle int)
}

// NewRedis returns a store whose keys and channels start with the deployment's name. It connects
// when first used. hasEarlierServers reports whether a server of the first release may be listening.
//
// It returns an interface and is not inlined, which keeps the client's types out of this package's
// export data. Each package that can reach them takes seconds longer to compile.
//
//go:noinline
func NewRedis(url, deployment string, hasEarlierServers func() bool, log *slog.Logger) (_ Remote, err error) {
	r := &redisStore{prefix: deployment + ":", inboxScript: redis.NewScript(inboxLua), takeScript: redis.NewScript(takeLua), attendScript: redis.NewScript(attendLua)}
	r.channelPrefix, r.hasEarlierServers = "{"+r.commonChannel()+"}", hasEarlierServers
	warnings := &rate.Sometimes{Interval: time.Minute}
	r.primaries.onFull = func() {
		warnings.Do(func() {
			log.Warn("Redis is out of memory, so more reads go to the database; raise its maxmemory, or set maxmemory-policy allkeys-lru")
		})
	}
	r.client, err = connect(url, &r.primaries)
	if err != nil {
		return nil, err
	}
	_, r.clustered = r.client.(*redis.ClusterClient)
	r.lonePushes = make(chan struct{}, mostLonePushes)
	r.reads = batch.New(callsPerTrip, r.readTogether)
	r.mints, r.pushes, r.deliveries = sharedTrips(r.mintTogether), sharedTrips(r.pushTogether), sharedTrips(r.deliverTogether)
	return r, nil
}

func sharedTrips[Call any](run func(context.Context, struct{}, []Call) error) *batch.Group[struct{}, Call] {
	trips := batch.New(callsPerTrip, run)
	trips.Patience = redisTimeout / 10 // In an outage, nobody waits for the timeouts of others too.
	return trips
}

// Incarnation implements Store.
func (r *redisStore) Incarnation() uint64 { return r.primaries.incarnation() }

func (r *redisStore) name(key Key) string { return nameAfter(r.prefix, key) }

func nameAfter(prefix string, key Key) string {
	name := append(append(make([]byte, 0, 40), prefix...), byte(key.Kind))
	return string(strconv.AppendInt(name, int64(key.ID), 32))
}

func (r *redisStore) names(keys []Key) []string {
	names := make([]string, len(keys))
	for n, key := range keys {
		names[n] = r.name(key)
	}
	return names
}

type redisRead struct {
	names  []string
	values []string
}

// Get implements Store. Requests that read at the same time share a round trip.
func (r *redisStore) Get(ctx context.Context, keys []Key) ([]string, error) {
	read := &redisRead{names: r.names(keys)}
	if err := r.reads.Do(ctx, struct{}{}, read); err != nil {
		return nil, err
	}
	return read.values, nil
}

func (r *redisStore) readTogether(ctx context.Context, _ struct{}, reads []*redisRead) error {
	if r.clustered {
		return r.getEach(ctx, reads)
	}
	args := []any{"mget"}
	for _, read := range reads {
		for n := range read.names {
			args = append(args, &read.names[n])
		}
	}
	command := redis.NewStringSliceCmd(ctx, args...)
	if err := r.client.Process(ctx, command); err != nil {
		return err
	}
	values := command.Val()
	for _, read := range reads {
		read.values, values = values[:len(read.names)], values[len(read.names):]
	}
	return nil
}

type redisMint struct {
	keys   []Key
	values []string
}

// Mint implements Store. Requests that mint at the same time share a round trip.
func (r *redisStore) Mint(ctx context.Context, keys []Key) ([]string, error) {
	mint := &redisMint{keys: keys}
	if err := r.mints.Do(ctx, struct{}{}, mint); err != nil {
		return nil, err
	}
	return mint.values, nil
}

func (r *redisStore) mintTogether(ctx context.Context, _ struct{}, mints []*redisMint) error {
	var keys []Key
	for _, mint := range mints {
		keys = append(keys, mint.keys...)
	}
	values, err := r.mint(ctx, keys)
	for n := 0; n < len(mints) && err == nil; n++ {
		count := len(mints[n].keys)
		mints[n].values, values = values[:count], values[count:]
	}
	return err
}

func (r *redisStore) mint(ctx context.Context, keys []Key) ([]string, error) {
	pipe := r.client.Pipeline()
	values := make([]string, len(keys))
	earlier := make([]*redis.StatusCmd, len(keys))
	for n, key := range keys {
		values[n] = newToken(key.Kind)
		earlier[n] = pipe.SetArgs(ctx, r.name(key), values[n], redis.SetArgs{Mode: "NX", Get: true, TTL: jittered(lifetime).Truncate(time.Second)})
	}
	_, _ = pipe.Exec(ctx) // Each command holds its own error.
	for n, command := range earlier {
		if value, err := command.Result(); err == nil {
			values[n] = value
		} else if !errors.Is(err, redis.Nil) {
			return nil, err
		}
	}
	return values, nil
}

// Expire implements Store.
func (r *redisStore) Expire(ctx context.Context, keys []Key, after time.Duration) error {
	pipe := r.client.Pipeline()
	for _, key := range keys {
		pipe.PExpire(ctx, r.name(key), after)
	}
	_, err := pipe.Exec(ctx)
	return err
}

// runOn runs a script on the keys. The script must treat each key independently, since the keys may be
// split over several calls.
func (r *redisStore) runOn(ctx context.Context, script *redis.Script, keys []Key, args ...any) error {
	if r.clustered {
		return r.runOnEach(ctx, script, keys, args...)
	}
	for chunk := range slices.Chunk(keys, keysPerScript) {
		if err := script.Run(ctx, r.client, r.names(chunk), args...).Err(); err != nil {
			return err
		}
	}
	return nil
}

// Close implements Store.
func (r *redisStore) Close() error { return r.client.Close() }

// Connections implements Remote.
func (r *redisStore) Connections() (used, idle int) {
	pool := r.client.PoolStats()
	return int(pool.TotalConns) - int(pool.IdleConns), int(pool.IdleConns)
}
