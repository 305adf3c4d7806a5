package stores

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// Cache is one Redis, or a Group.
type Cache interface {
	// URL is what --redis takes.
	URL() string
	Flush() error
	// Primaries returns the running servers that take writes.
	Primaries() []*Redis
	Close() error
}

// Group is a set of Redis servers with failover, under Sentinel or as a cluster.
type Group struct {
	url              string
	nodes, sentinels []*Redis
}

const (
	masterName = "kith"
	// failoverMillis is how long a primary has to be silent to be replaced.
	failoverMillis = "4000"
	clusterShards  = 3
	clusterSlots   = 16384
)

// StartCache starts the setup's Redis servers, and returns once they are ready to fail over.
func StartCache(setup Setup) (Cache, error) {
	form := map[Setup]func(*Group) error{Sentinel: (*Group).formSentinel, Cluster: (*Group).formCluster}[setup]
	if form == nil {
		return StartRedis()
	}
	g := &Group{}
	if err := form(g); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

// URL implements Cache.
func (g *Group) URL() string { return g.url }

// Primaries implements Cache.
func (g *Group) Primaries() []*Redis {
	return slices.DeleteFunc(slices.Clone(g.nodes), func(r *Redis) bool { return !r.replyContains("role:master", "INFO", "replication") })
}

// Flush implements Cache.
func (g *Group) Flush() (err error) {
	for _, primary := range g.Primaries() {
		err = errors.Join(err, primary.Flush())
	}
	return err
}

// Close implements Cache.
func (g *Group) Close() (err error) {
	for _, r := range slices.Concat(g.sentinels, g.nodes) {
		err = errors.Join(err, r.Close())
	}
	return err
}

func (g *Group) addNode(args ...string) (*Redis, error) {
	r, err := startRedis(&Redis{args: append(args, "--repl-diskless-sync-delay", "0")})
	if err == nil {
		g.nodes = append(g.nodes, r)
	}
	return r, err
}

// formSentinel starts a primary, two replicas and three sentinels, as docs/operations.md
// recommends.
func (g *Group) formSentinel() error {
	guarded := []string{"--min-replicas-to-write", "1", "--min-replicas-max-lag", "2"}
	primary, err := g.addNode(guarded...)
	for n := 0; n < 2 && err == nil; n++ {
		var replica *Redis
		replica, err = g.addNode(slices.Concat(guarded, []string{"--replicaof", loopback, primary.port})...)
		if err == nil {
			err = replica.await("master_link_status:up", "INFO", "replication")
		}
	}
	for n := 0; n < 3 && err == nil; n++ {
		var sentinel *Redis
		sentinel, err = startRedis(&Redis{sentinel: true})
		if err == nil {
			g.sentinels = append(g.sentinels, sentinel)
			err = errors.Join(sentinel.Do("SENTINEL", "MONITOR", masterName, loopback, primary.port, 2),
				sentinel.Do("SENTINEL", "SET", masterName, "down-after-milliseconds", failoverMillis, "failover-timeout", 10000))
		}
	}
	for n := 0; n < len(g.sentinels) && err == nil; n++ {
		err = g.sentinels[n].await("slaves=2,sentinels=3", "INFO", "sentinel")
	}
	g.url = urlOf("redis+sentinel", g.sentinels) + "&master_name=" + masterName
	return err
}

// formCluster gives each of three primaries one replica.
func (g *Group) formCluster() error {
	for n := range 2 * clusterShards {
		bus, err := FreePort()
		if err != nil {
			return err
		}
		node, err := g.addNode("--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", failoverMillis)
		if err == nil && n < clusterShards {
			err = node.Do("CLUSTER", "ADDSLOTSRANGE", n*clusterSlots/clusterShards, (n+1)*clusterSlots/clusterShards-1)
		}
		for earlier := 0; earlier < n && err == nil; earlier++ {
			err = g.nodes[earlier].Do("CLUSTER", "MEET", loopback, node.port, bus)
		}
		if err != nil {
			return err
		}
	}
	g.url = urlOf("redis+cluster", g.nodes)
	for n, replica := range g.nodes[clusterShards:] {
		primary, err := g.nodes[n].ask("CLUSTER", "MYID")
		if err == nil {
			err = errors.Join(replica.await(primary, "CLUSTER", "NODES"), replica.Do("CLUSTER", "REPLICATE", primary))
		}
		if err != nil {
			return err
		}
	}
	return g.awaitCluster()
}

func (g *Group) awaitCluster() error {
	for _, replica := range g.nodes[clusterShards:] {
		err := replica.await("master_link_status:up", "INFO", "replication")
		name, _ := replica.ask("CLUSTER", "MYID") // If this fails, the commands below report it.
		for n := 0; n < len(g.nodes) && err == nil; n++ {
			// A primary votes for a replica in a failover only if it knows that the node is a replica.
			// And a node that does not know yet tells clients that it is a primary.
			err = g.nodes[n].awaitThat(func(nodes string) bool {
				_, line, _ := strings.Cut(nodes, name+" "+loopback)
				line, _, _ = strings.Cut(line, "\n")
				return strings.Contains(line, "slave ")
			}, "CLUSTER", "NODES")
		}
		if err != nil {
			return err
		}
	}
	var err error
	for n := 0; n < len(g.nodes) && err == nil; n++ {
		err = g.nodes[n].await("cluster_state:ok", "CLUSTER", "INFO")
	}
	return err
}

func urlOf(scheme string, servers []*Redis) string {
	url, separator := scheme+"://", "?addr="
	for n, r := range servers {
		if n > 0 {
			url, separator = url+separator, "&addr="
		}
		url += r.Addr()
	}
	return url
}

// Do runs a command.
func (r *Redis) Do(command ...any) error {
	_, err := r.ask(command...)
	return err
}

func (r *Redis) ask(command ...any) (answer string, err error) {
	err = r.withClient(func(c *redis.Client) error {
		reply, err := c.Do(context.Background(), command...).Result()
		answer = fmt.Sprint(reply)
		return err
	})
	return answer, err
}

func (r *Redis) replyContains(text string, command ...any) bool {
	if _, err := r.ProcessID(); err != nil {
		return false
	}
	answer, _ := r.ask(command...) // A failed command counts as no match.
	return strings.Contains(answer, text)
}

func (r *Redis) await(text string, command ...any) error {
	return r.awaitThat(func(answer string) bool { return strings.Contains(answer, text) }, command...)
}

func (r *Redis) awaitThat(holds func(answer string) bool, command ...any) error {
	for deadline := time.Now().Add(startTimeout); ; time.Sleep(probePause) {
		answer, err := r.ask(command...)
		if holds(answer) {
			return nil
		}
		if err != nil || time.Now().After(deadline) {
			return errors.Join(err, fmt.Errorf("%v on %s still gives %s", command, r.Addr(), answer))
		}
	}
}

// CutReplicasOff disconnects a primary's replicas and keeps them from reconnecting. The primary
// still accepts writes, which never reach them.
func (r *Redis) CutReplicasOff() error {
	return errors.Join(r.Do("CONFIG", "SET", "min-replicas-to-write", 0),
		r.Do("ACL", "SETUSER", "default", "-psync", "-sync"), r.Do("CLIENT", "KILL", "TYPE", "replica"))
}
