package cache

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/internal/base/slice"
)

// In a cluster, two keys may be on different nodes, so no command here names more than one key. A pipeline
// of single-key commands is used instead. That is still one round trip to each node, and lets the keys
// spread evenly over the nodes.

func (r *redisStore) getEach(ctx context.Context, names []string) ([]string, error) {
	pipe := r.client.Pipeline()
	commands := slice.Map(names, func(name string) *redis.StringCmd { return pipe.Get(ctx, name) })
	_, _ = pipe.Exec(ctx) // Each command holds its own error.
	for _, command := range commands {
		if err := command.Err(); err != nil && !errors.Is(err, redis.Nil) {
			return nil, err
		}
	}
	return slice.Map(commands, (*redis.StringCmd).Val), nil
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
