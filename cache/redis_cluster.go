package cache

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// In a cluster, two keys may be on different nodes, so no command here names more than one key. A pipeline
// of single-key commands is used instead. That is still one round trip to each node, and lets the keys
// spread evenly over the nodes.

func (r *redisStore) getEach(ctx context.Context, reads []*redisRead) error {
	pipe := r.client.Pipeline()
	var commands []*redis.StringCmd
	for _, read := range reads {
		for _, name := range read.names {
			commands = append(commands, pipe.Get(ctx, name))
		}
	}
	_, _ = pipe.Exec(ctx) // Each command holds its own error.
	for _, read := range reads {
		read.values = make([]string, len(read.names))
		for n := range read.values {
			value, err := commands[n].Result()
			if err != nil && !errors.Is(err, redis.Nil) {
				return err
			}
			read.values[n] = value
		}
		commands = commands[len(read.names):]
	}
	return nil
}

func (r *redisStore) runOnEach(ctx context.Context, script *redis.Script, keys []Key, args ...any) error {
	pipe := r.client.Pipeline()
	commands := make([]*redis.Cmd, len(keys))
	for n, key := range keys {
		commands[n] = script.EvalSha(ctx, pipe, []string{r.name(key)}, args...)
	}
	_, _ = pipe.Exec(ctx)
	for n, command := range commands {
		if redis.HasErrorPrefix(command.Err(), "NOSCRIPT") {
			script.Eval(ctx, pipe, []string{r.name(keys[n])}, args...)
		} else if command.Err() != nil {
			return command.Err()
		}
	}
	_, err := pipe.Exec(ctx)
	return err
}
