package cache

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/internal/base/slice"
)

// Each key has a channel of its own, so a server gets only the signals that its listeners want. Servers of the first
// release know only the common channel. All servers listen to that too, and use nothing else while one of those may run.

var (
	errFailedOver   = errors.New("a Redis primary has been replaced")
	errChannelMoved = errors.New("the channels' slot has moved to another node")
	errNotTuned     = errors.New("a subscription was not confirmed in time")
)

// tunedPing is sent after a change of channels. Its answer shows that Redis has made the change.
const tunedPing = "tuned"

func (r *redisStore) commonChannel() string { return r.prefix + "changes" }

// channelOf puts every channel in the common channel's hash slot. In a cluster all signals then pass through one
// node, which keeps them in order.
func (r *redisStore) channelOf(key Key) string { return nameAfter(r.channelPrefix, key) }

// Deliver implements Store. Changes that are delivered at the same time share a round trip.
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
	r.queuePublish(ctx, pipe, change)
	_, err := pipe.Exec(ctx)
	return err
}

func (r *redisStore) queuePublish(ctx context.Context, pipe redis.Pipeliner, change Change) {
	publish := pipe.Publish
	if r.clustered {
		publish = pipe.SPublish // Plain PUBLISH goes to the nodes in turn, so messages would arrive out of order.
	}
	encoded := change.Encode()
	if r.hasEarlierServers() {
		publish(ctx, r.commonChannel(), encoded)
		return
	}
	for n, signal := range change {
		if signal.Key.Kind != partMarker {
			publish(ctx, r.channelOf(signal.Key), encoded[n*signalSize:][:signalSize])
		}
	}
}

// subscription is one connection to the bus.
type subscription struct {
	*redis.PubSub
	store *redisStore
	// tuned gets a value for each answer to tunedPing.
	tuned chan struct{}
}

// Listen implements Store. It does not let the client reconnect unnoticed, since
// the caller has to know that changes were missed.
func (r *redisStore) Listen(ctx context.Context, ready func(Tune), receive func(Change)) error {
	subscribe := r.client.Subscribe
	if r.clustered {
		subscribe = r.client.SSubscribe
	}
	s := subscription{subscribe(ctx, r.commonChannel()), r, make(chan struct{}, 1)}
	defer func() { _ = s.Close() }()
	defer context.AfterFunc(ctx, func() { _ = s.Close() })()

	since := r.Incarnation()
	for pinged := false; ; {
		reply, err := s.ReceiveTimeout(ctx, redisTimeout)
		silent := errors.Is(err, os.ErrDeadlineExceeded) && !pinged
		if silent {
			err = s.Ping(ctx)
		}
		if err != nil && !mayNotUnsubscribe(err) {
			return err
		}
		// What was published on a primary that has been replaced may never arrive here.
		since = cmp.Or(since, r.Incarnation())
		if since != r.Incarnation() {
			return errFailedOver
		}
		pinged = silent
		switch reply := reply.(type) {
		case *redis.Message:
			receive(DecodeChange(reply.Payload))
		case *redis.Pong:
			if reply.Payload == tunedPing {
				s.tuned <- struct{}{}
			}
		case *redis.Subscription:
			if reply.Channel != r.commonChannel() {
				continue
			}
			if strings.HasSuffix(reply.Kind, "unsubscribe") {
				return errChannelMoved
			}
			ready(s.tune)
		}
	}
}

// mayNotUnsubscribe recognises the refusal of an ACL that was written for the first release. The server then goes on
// hearing channels that it no longer needs, which is harmless.
func mayNotUnsubscribe(err error) bool {
	return redis.HasErrorPrefix(err, "NOPERM") && strings.Contains(err.Error(), "unsubscribe")
}

func (s subscription) tune(ctx context.Context, add, drop []Key) (err error) {
	subscribe, unsubscribe := s.Subscribe, s.Unsubscribe
	if s.store.clustered {
		subscribe, unsubscribe = s.SSubscribe, s.SUnsubscribe
	}
	if len(drop) > 0 { // Without channels, it would end all.
		err = unsubscribe(ctx, slice.Map(drop, s.store.channelOf)...)
	}
	if len(add) == 0 || err != nil {
		return err
	}
	if err := errors.Join(subscribe(ctx, slice.Map(add, s.store.channelOf)...), s.Ping(ctx, tunedPing)); err != nil {
		return err
	}
	select {
	case <-s.tuned:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(2 * redisTimeout):
		return errNotTuned
	}
}
