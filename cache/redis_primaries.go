package cache

import (
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// A Redis that has restarted, or a replica that has been promoted, may hold versions that
// were deleted and inboxes that lack a push. So the incarnation is a hash of who the
// primaries are, which all servers agree on. It is one number for a whole cluster, since an
// inbox and the version that it was built from are on different nodes.
//
// Each lease takes a census. In between, an answer from a primary that the census does not
// know makes the incarnation a random number, before that answer is used.
type primaries struct {
	latest atomic.Pointer[census]
	// onFull is called at each census that finds a primary out of memory.
	onFull func()
}

type census struct {
	// lives has what identifies each primary's data, by its address.
	lives       map[string]string
	incarnation uint64
	outdated    bool
}

// onlyPrimary is the address in a census outside a cluster.
const onlyPrimary = ""

// writeProbe fails wherever an invalidation would: on a replica, and on a primary that
// lacks its min-replicas-to-write, and so may have been replaced without knowing.
const writeProbe = "#!lua flags=allow-oom\nreturn 1"

// memoryProbe fails on a primary that is out of memory and can evict nothing.
const memoryProbe = "#!lua\nreturn 1"

var errAnonymous = errors.New("this Redis gives neither run_id nor master_replid in INFO, so Kith could not tell if it came back with old data")

// informant is a pipeline or a connection.
type informant interface {
	InfoMap(ctx context.Context, sections ...string) *redis.InfoCmd
}

func askLife(ctx context.Context, of informant) *redis.InfoCmd {
	return of.InfoMap(ctx, "server", "replication")
}

// lifeOf changes at each start and each promotion. It is empty for a sentinel, and for a
// server that does not say who it is. Hosted and compatible servers leave out some fields.
func lifeOf(info *redis.InfoCmd) string {
	if cmp.Or(info.Item("Server", "redis_mode"), info.Item("Server", "server_mode")) == "sentinel" {
		return ""
	}
	run, history := info.Item("Server", "run_id"), info.Item("Replication", "master_replid")
	if run == "" {
		return history
	}
	// master_replid is the second choice, since it also changes when a first replica attaches.
	return run + cmp.Or(info.Item("Replication", "master_replid2"), history)
}

func (p *primaries) incarnation() uint64 {
	if known := p.latest.Load(); known != nil {
		return known.incarnation
	}
	return 0
}

// survey takes a census, and fails unless every primary would take a write.
func (p *primaries) survey(ctx context.Context, client redis.UniversalClient) error {
	for {
		before := p.latest.Load()
		counted, err := p.count(ctx, client)
		if err != nil || p.latest.CompareAndSwap(before, counted) {
			return err
		}
	}
}

func (p *primaries) count(ctx context.Context, client redis.UniversalClient) (*census, error) {
	var mu sync.Mutex
	counted := &census{lives: map[string]string{}}
	add := func(ctx context.Context, address string, primary redis.Cmdable) error {
		pipe := primary.Pipeline()
		writable, info, room := pipe.Eval(ctx, writeProbe, nil), askLife(ctx, pipe), pipe.Eval(ctx, memoryProbe, nil)
		switch _, err := pipe.Exec(ctx); {
		case redis.IsOOMError(room.Err()) && writable.Err() == nil && info.Err() == nil:
			p.onFull() // Invalidations still work, so what Redis holds can be trusted.
		case err != nil:
			return err
		}
		if lifeOf(info) == "" {
			return errAnonymous
		}
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(lifeOf(info)))
		mu.Lock()
		defer mu.Unlock()
		counted.lives[address] = lifeOf(info)
		counted.incarnation += hash.Sum64()
		return nil
	}
	cluster, clustered := client.(*redis.ClusterClient)
	if !clustered {
		return counted, add(ctx, onlyPrimary, client)
	}
	idle, err := withoutSlots(ctx, cluster)
	if err != nil {
		cluster.ReloadState(ctx) // Or the client keeps a map with a hole in it for a minute.
		return nil, err
	}
	return counted, cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		if idle[node.Options().Addr] || idle[node.Options().NodeAddress] {
			return nil
		}
		return add(ctx, node.Options().Addr, node)
	})
}

// withoutSlots returns the addresses of the nodes that hold no keys. A primary that has died
// and been replaced stays listed as one of those.
func withoutSlots(ctx context.Context, cluster *redis.ClusterClient) (map[string]bool, error) {
	shards, err := cluster.ClusterShards(ctx).Result()
	idle := map[string]bool{}
	for _, shard := range shards {
		for _, node := range shard.Nodes {
			for _, port := range []int64{node.Port, node.TLSPort} {
				idle[net.JoinHostPort(node.Endpoint, strconv.FormatInt(port, 10))] = len(shard.Slots) == 0
			}
		}
	}
	return idle, err
}

// outdateIf ends the census's incarnation if it is wrong.
func (p *primaries) outdateIf(wrong func(*census) bool) {
	for {
		known := p.latest.Load()
		if known == nil || known.outdated || !wrong(known) ||
			p.latest.CompareAndSwap(known, &census{incarnation: rand.Uint64(), outdated: true}) { //nolint:gosec // It only has to differ.
			return
		}
	}
}

// greeting runs before a connection's first command. Another Redis behind an address is
// always reached by a new connection.
func (p *primaries) greeting(address string) func(context.Context, *redis.Conn) error {
	return func(ctx context.Context, conn *redis.Conn) error {
		info := askLife(ctx, conn)
		if life := lifeOf(info); life != "" {
			p.outdateIf(func(known *census) bool { return known.lives[address] != "" && known.lives[address] != life })
		}
		return info.Err()
	}
}

// clusterNode notices a promoted node, to which connections may have been open all along.
type clusterNode struct {
	primaries *primaries
	address   string
}

func (n clusterNode) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (n clusterNode) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

// ProcessPipelineHook sees every version that is read, by Get or by Mint.
func (n clusterNode) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		err := next(ctx, commands)
		if len(commands) > 0 && (commands[0].Name() == "get" || commands[0].Name() == "set") {
			n.primaries.outdateIf(func(known *census) bool { return known.lives[n.address] == "" })
		}
		return err
	}
}
