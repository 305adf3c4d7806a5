package stores

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/redis/go-redis/v9"
)

// Redis is a throwaway Redis server. It saves only when Snapshot asks, so
// after Kill and Start it holds the last snapshot, or nothing.
type Redis struct {
	server
	program string
	// args are extra command-line arguments. A sentinel ignores them, and uses its configuration
	// file.
	args     []string
	sentinel bool
}

// StartRedis starts an empty server and returns once it answers.
func StartRedis() (*Redis, error) { return startRedis(&Redis{}) }

func startRedis(r *Redis) (_ *Redis, err error) {
	if r.program, err = findRedis(); err != nil {
		return nil, err
	}
	r.command, r.probe = r.serve, r.ping
	if r.dir, err = os.MkdirTemp("", "kith-redis-"); err != nil {
		return nil, err
	}
	if err := r.startOnFreePort(); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// URL returns the server's redis:// address.
func (r *Redis) URL() string {
	return "redis://" + r.Addr()
}

// Primaries implements Cache.
func (r *Redis) Primaries() []*Redis { return []*Redis{r} }

// Flush deletes every key of every database.
func (r *Redis) Flush() error {
	return r.withClient(func(c *redis.Client) error { return c.FlushAll(context.Background()).Err() })
}

// Snapshot saves the present data, which a later Kill and Start bring back.
func (r *Redis) Snapshot() error {
	return r.withClient(func(c *redis.Client) error { return c.Save(context.Background()).Err() })
}

func (r *Redis) serve() *exec.Cmd {
	place := []string{"--bind", loopback, "--port", r.port, "--dir", r.dir}
	if r.sentinel {
		file := filepath.Join(r.dir, "sentinel.conf")
		_ = os.WriteFile(file, nil, 0o600) // If this fails, the sentinel fails to start and says why.
		return exec.Command(r.program, slices.Concat([]string{file, "--sentinel"}, place)...)
	}
	return exec.Command(r.program, slices.Concat(place, []string{"--save", "", "--appendonly", "no"}, r.args)...)
}

func (r *Redis) ping(ctx context.Context) error {
	// go-redis logs each failed dial, so it is used only once the port is open.
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", r.Addr())
	if err != nil {
		return err
	}
	if err := conn.Close(); err != nil {
		return err
	}
	return r.withClient(func(c *redis.Client) error {
		if r.sentinel {
			return c.Do(ctx, "SENTINEL", "MYID").Err()
		}
		config, err := c.ConfigGet(ctx, "dir").Result()
		if err != nil {
			return err
		}
		// Unlike CONFIG, PING fails while a snapshot is still loading.
		return errors.Join(sameDir(config["dir"], r.dir), c.Ping(ctx).Err())
	})
}

func (r *Redis) withClient(do func(*redis.Client) error) error {
	client := redis.NewClient(&redis.Options{Addr: r.Addr(), MaxRetries: -1, ContextTimeoutEnabled: true})
	err := do(client)
	return errors.Join(err, client.Close())
}
