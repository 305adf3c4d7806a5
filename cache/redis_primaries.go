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

// primaries tracks which Redis processes are the primaries, and derives the store's incarnation from that.
//
// A Redis that has restarted, or a replica that has been promoted, may hold versions that were deleted and
// inboxes that lack a push. So the incarnation is a hash of the primaries' identities, and is the same on
// all servers. There is one number for a whole cluster, since an inbox and the version that it was built
// from may be on different nodes.
//
// Each renewal of the lease records the primaries in a primarySet. If an unknown primary answers between
// renewals, the incarnation becomes a random number before that answer is used.
type primaries struct {
	latest atomic.Pointer[primarySet]
	// onFull is called each time that a refresh finds a primary out of memory.
	onFull func()
}

// primarySet is the primaries as they were at one refresh.
type primarySet struct {
	// identities maps each primary's address to its identityOf.
	identities  map[string]string
	incarnation uint64
	outdated    bool
}

// onlyPrimary is the address under which a primarySet lists the primary when there is no cluster.
const onlyPrimary = ""

// writeProbe is a script that fails wherever an invalidation would. It fails on a replica. It also fails
// on a primary with fewer replicas than min-replicas-to-write, which may have been replaced without
// knowing it.
const writeProbe = "#!lua flags=allow-oom\nreturn 1"

// memoryProbe fails on a primary that is out of memory and can evict nothing.
const memoryProbe = "#!lua\nreturn 1"

var errNoIdentity = errors.New("this Redis gives neither run_id nor master_replid in INFO, so Kith could not tell if it came back with old data")

// infoSource is a pipeline or a connection.
type infoSource interface {
	InfoMap(ctx context.Context, sections ...string) *redis.InfoCmd
}

func askIdentity(ctx context.Context, of infoSource) *redis.InfoCmd {
	return of.InfoMap(ctx, "server", "replication")
}

// identityOf returns a text that changes each time the Redis server starts or is promoted. It is empty for
// a sentinel, and for a server that does not identify itself. Hosted and Redis-compatible servers leave
// out some of the INFO fields.
func identityOf(info *redis.InfoCmd) string {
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

// refresh records the current primaries. It fails unless every primary would accept a write.
func (p *primaries) refresh(ctx context.Context, client redis.UniversalClient) error {
	for {
		before := p.latest.Load()
		found, err := p.identify(ctx, client)
		if err != nil || p.latest.CompareAndSwap(before, found) {
			return err
		}
	}
}

func (p *primaries) identify(ctx context.Context, client redis.UniversalClient) (*primarySet, error) {
	var mu sync.Mutex
	found := &primarySet{identities: map[string]string{}}
	add := func(ctx context.Context, address string, primary redis.Cmdable) error {
		pipe := primary.Pipeline()
		writable, info, room := pipe.Eval(ctx, writeProbe, nil), askIdentity(ctx, pipe), pipe.Eval(ctx, memoryProbe, nil)
		_, err := pipe.Exec(ctx)
		switch {
		case redis.IsOOMError(room.Err()) && writable.Err() == nil && info.Err() == nil:
			p.onFull() // Invalidations still work, so what Redis holds can be trusted.
		case err != nil:
			return err
		}
		if identityOf(info) == "" {
			return errNoIdentity
		}
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(identityOf(info)))
		mu.Lock()
		defer mu.Unlock()
		found.identities[address] = identityOf(info)
		found.incarnation += hash.Sum64()
		return nil
	}
	cluster, clustered := client.(*redis.ClusterClient)
	if !clustered {
		return found, add(ctx, onlyPrimary, client)
	}
	idle, err := withoutSlots(ctx, cluster)
	if err != nil {
		cluster.ReloadState(ctx) // Otherwise the client keeps an incomplete map of hash slots for a minute.
		return nil, err
	}
	return found, cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		if idle[node.Options().Addr] || idle[node.Options().NodeAddress] {
			return nil
		}
		return add(ctx, node.Options().Addr, node)
	})
}

// withoutSlots returns the addresses of the nodes that serve no hash slots. A primary that has died and
// been replaced stays listed as such a node.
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

// outdateIf replaces the incarnation with a random number if wrong returns true for the recorded
// primaries.
func (p *primaries) outdateIf(wrong func(*primarySet) bool) {
	for {
		known := p.latest.Load()
		if known == nil || known.outdated || !wrong(known) ||
			p.latest.CompareAndSwap(known, &primarySet{incarnation: rand.Uint64(), outdated: true}) { //nolint:gosec // It only has to differ.
			return
		}
	}
}

// onConnect returns the hook that checks a primary's identity before a connection's first command. If
// another Redis takes over an address, it can only be reached by a new connection, so the hook notices it.
func (p *primaries) onConnect(address string) func(context.Context, *redis.Conn) error {
	return func(ctx context.Context, conn *redis.Conn) error {
		info := askIdentity(ctx, conn)
		if identity := identityOf(info); identity != "" {
			p.outdateIf(func(known *primarySet) bool {
				return known.identities[address] != "" && known.identities[address] != identity
			})
		}
		return info.Err()
	}
}

// clusterNode is a hook that notices when a replica has been promoted. onConnect cannot, because
// connections to that node may have been open before the promotion.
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
			n.primaries.outdateIf(func(known *primarySet) bool { return known.identities[n.address] == "" })
		}
		return err
	}
}
