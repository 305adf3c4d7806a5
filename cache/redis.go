package cache

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"github.com/kith/kith/internal/base/batch"
)

const (
	redisTimeout = time.Second
	// tripPatience keeps a call from waiting for the timeouts of others too, in an outage.
	tripPatience = redisTimeout / 10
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
	reads, mints      batch.Asker[struct{}, []Key, []string]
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
	r.reads, r.mints = sharedReads(r.read), sharedReads(r.mint)
	r.pushes, r.deliveries = batch.New(callsPerTrip, r.pushTogether), batch.New(callsPerTrip, r.deliverTogether)
	r.mints.Patience, r.pushes.Patience, r.deliveries.Patience = tripPatience, tripPatience, tripPatience
	return r, nil
}

// sharedReads lets concurrent callers share a call of read, which returns a value for each key.
func sharedReads(read func(context.Context, []Key) ([]string, error)) batch.Asker[struct{}, []Key, []string] {
	return batch.NewAsker(callsPerTrip, func(ctx context.Context, _ struct{}, asked [][]Key) ([][]string, error) {
		values, err := read(ctx, slices.Concat(asked...))
		answers := make([][]string, len(asked))
		for n := 0; n < len(asked) && err == nil; n++ {
			answers[n], values = values[:len(asked[n])], values[len(asked[n]):]
		}
		return answers, err
	})
}

// Incarnation implements Store.
func (r *redisStore) Incarnation() uint64 { return r.primaries.incarnation() }

func (r *redisStore) name(key Key) string { return nameAfter(r.prefix, key) }

func nameAfter(prefix string, key Key) string {
	return string(appendName(make([]byte, 0, 48), prefix, key))
}

func appendName(to []byte, prefix string, key Key) []byte {
	return strconv.AppendInt(append(append(to, prefix...), key.Kind.letter()), int64(key.ID), 32)
}

// names returns the keys' names, which are parts of one string: a page needs about fifty.
func (r *redisStore) names(keys []Key) []string {
	const longestSuffix = 15
	var all strings.Builder
	all.Grow(len(keys) * (len(r.prefix) + longestSuffix))
	names, name := make([]string, len(keys)), make([]byte, 0, 48)
	for n, key := range keys {
		start := all.Len()
		all.Write(appendName(name, r.prefix, key))
		names[n] = all.String()[start:]
	}
	return names
}

// Get implements Store. Requests that read at the same time share a round trip.
func (r *redisStore) Get(ctx context.Context, keys []Key) ([]string, error) {
	return r.reads.Ask(ctx, struct{}{}, keys)
}

func (r *redisStore) read(ctx context.Context, keys []Key) ([]string, error) {
	names := r.names(keys)
	if r.clustered {
		return r.getEach(ctx, names)
	}
	args := append(make([]any, 0, 1+len(names)), "mget")
	for n := range names {
		args = append(args, &names[n]) // A string would be copied to the heap.
	}
	command := redis.NewStringSliceCmd(ctx, args...)
	err := r.client.Process(ctx, command)
	return command.Val(), err
}

// Mint implements Store. Requests that mint at the same time share a round trip.
func (r *redisStore) Mint(ctx context.Context, keys []Key) ([]string, error) {
	return r.mints.Ask(ctx, struct{}{}, keys)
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
