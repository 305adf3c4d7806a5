package cache

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/redis/go-redis/v9"
)

var (
	errFailedOver   = errors.New("a Redis primary has been replaced")
	errChannelMoved = errors.New("the channel's slot has moved to another node")
)

func (r *redisStore) channel() string { return r.prefix + "changes" }

// Deliver implements Store. Changes that are delivered at the same time share a round trip and a message.
func (r *redisStore) Deliver(ctx context.Context, change Change) error {
	if len(change) == 0 {
		return r.primaries.refresh(ctx, r.client)
	}
	return r.deliveries.Do(ctx, struct{}{}, change)
}

func (r *redisStore) deliverTogether(ctx context.Context, _ struct{}, changes []Change) error {
	change, pipe := slices.Concat(changes...), r.client.Pipeline()
	keys, parts := change.stale()
	r.queueAdvance(ctx, pipe, parts)
	if r.clustered {
		// Invalidate in a separate round trip. Otherwise a listener could receive the change before
		// another node has deleted its keys.
		for _, key := range keys {
			pipe.Del(ctx, r.name(key))
		}
		if _, err := pipe.Exec(ctx); err != nil {
			return err
		}
	} else if len(keys) > 0 {
		pipe.Del(ctx, r.names(keys)...)
	}
	publish := pipe.Publish
	if r.clustered {
		// Sharded pub/sub sends every message through one node, which keeps them in order. Plain PUBLISH
		// goes to the nodes in turn, so messages would arrive out of order.
		publish = pipe.SPublish
	}
	publish(ctx, r.channel(), change.Encode())
	_, err := pipe.Exec(ctx)
	return err
}

// Listen implements Store. It does not let the client reconnect unnoticed, since
// the caller has to know that changes were missed.
func (r *redisStore) Listen(ctx context.Context, ready func(), receive func(Change)) error {
	subscribe := r.client.Subscribe
	if r.clustered {
		subscribe = r.client.SSubscribe
	}
	subscription := subscribe(ctx, r.channel())
	defer func() { _ = subscription.Close() }()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()

	since := r.Incarnation()
	for pinged := false; ; {
		reply, err := subscription.ReceiveTimeout(ctx, redisTimeout)
		silent := errors.Is(err, os.ErrDeadlineExceeded) && !pinged
		if silent {
			err = subscription.Ping(ctx)
		}
		if err != nil {
			return err
		}
		// What was published on a primary that has been replaced may never arrive here.
		since = cmp.Or(since, r.Incarnation())
		if since != r.Incarnation() {
			return errFailedOver
		}
		pinged = silent
		switch reply := reply.(type) {
		case *redis.Subscription:
			if reply.Count == 0 {
				return errChannelMoved
			}
			ready()
		case *redis.Message:
			receive(DecodeChange(reply.Payload))
		}
	}
}
