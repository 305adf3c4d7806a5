package cache

import (
	"context"
	"errors"
	"os"

	"github.com/redis/go-redis/v9"
)

func (r *Redis) channel() string { return r.prefix + "changes" }

// Deliver implements Store.
func (r *Redis) Deliver(ctx context.Context, change Change) error {
	if len(change) == 0 {
		// A write, because a replica answers PING and cannot be invalidated.
		return r.client.Del(ctx, r.prefix).Err()
	}
	pipe := r.client.Pipeline()
	if stale := change.staleKeys(); len(stale) > 0 {
		pipe.Del(ctx, r.names(stale)...)
	}
	pipe.Publish(ctx, r.channel(), change.Encode())
	_, err := pipe.Exec(ctx)
	return err
}

// Listen implements Store. It does not let the client reconnect unnoticed, since
// the caller has to know that changes were missed.
func (r *Redis) Listen(ctx context.Context, ready func(), receive func(Change)) error {
	subscription := r.client.Subscribe(ctx, r.channel())
	defer func() { _ = subscription.Close() }()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()

	for pinged := false; ; {
		reply, err := subscription.ReceiveTimeout(ctx, redisTimeout)
		silent := errors.Is(err, os.ErrDeadlineExceeded) && !pinged
		if silent {
			err = subscription.Ping(ctx)
		}
		if err != nil {
			return err
		}
		pinged = silent
		switch reply := reply.(type) {
		case *redis.Subscription:
			ready()
		case *redis.Message:
			receive(DecodeChange(reply.Payload))
		}
	}
}
