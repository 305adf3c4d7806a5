package cache

import (
	"context"
	_ "embed" // For inbox.lua.

	"github.com/redis/go-redis/v9"
)

//go:embed inbox.lua
var inboxLua string

// BeginInbox implements Store.
func (r *redisStore) BeginInbox(ctx context.Context, key Key, draft string) error {
	return r.client.Set(ctx, r.name(key), draft, draftLifetime).Err()
}

// FinishInbox implements Store.
func (r *redisStore) FinishInbox(ctx context.Context, key Key, tag, inbox string) error {
	seconds := int(jittered(lifetime).Seconds())
	return r.inboxScript.Run(ctx, r.client, []string{r.name(key)}, "finish", tag, inbox, seconds).Err()
}

// mostLonePushes is how many pushes may each have a connection, so that some are left for reads.
const mostLonePushes = 8

type redisPush struct {
	keys  []Key
	entry string
}

// Push implements Store. Small pushes at the same time share a round trip.
func (r *redisStore) Push(ctx context.Context, keys []Key, entry string) error {
	if r.clustered || len(keys) > keysPerScript {
		r.lonePushes <- struct{}{}
		defer func() { <-r.lonePushes }()
		return r.runOn(ctx, r.inboxScript, keys, "push", entry)
	}
	return r.pushes.Do(ctx, struct{}{}, redisPush{keys, entry})
}

func (r *redisStore) pushTogether(ctx context.Context, _ struct{}, pushes []redisPush) error {
	send := func(eval func(context.Context, redis.Scripter, []string, ...any) *redis.Cmd) error {
		pipe := r.client.Pipeline()
		for _, push := range pushes {
			eval(ctx, pipe, r.names(push.keys), "push", push.entry)
		}
		_, err := pipe.Exec(ctx)
		return err
	}
	if err := send(r.inboxScript.EvalSha); !redis.HasErrorPrefix(err, "NOSCRIPT") {
		return err
	}
	return send(r.inboxScript.Eval)
}
