package stores

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// Subscribers counts the listeners to each of the server's shard channels.
func (r *Redis) Subscribers() (counts map[string]int64, err error) {
	err = r.withClient(func(c *redis.Client) error {
		channels, err := c.PubSubShardChannels(context.Background(), "*").Result()
		if err == nil {
			counts, err = c.PubSubShardNumSub(context.Background(), channels...).Result()
		}
		return err
	})
	return counts, err
}

// MoveSlot moves the Redis Cluster hash slot of a key or channel from one primary to another, as
// resharding does.
func MoveSlot(ofKey string, from, to *Redis) error {
	slot, slotErr := from.ask("CLUSTER", "KEYSLOT", ofKey)
	source, sourceErr := from.ask("CLUSTER", "MYID")
	target, targetErr := to.ask("CLUSTER", "MYID")
	if err := errors.Join(slotErr, sourceErr, targetErr,
		to.Do("CLUSTER", "SETSLOT", slot, "IMPORTING", source), from.Do("CLUSTER", "SETSLOT", slot, "MIGRATING", target)); err != nil {
		return err
	}
	return errors.Join(from.withClient(func(c *redis.Client) error {
		keys, err := c.Do(context.Background(), "CLUSTER", "GETKEYSINSLOT", slot, clusterSlots).StringSlice()
		for _, key := range keys {
			err = errors.Join(err, from.Do("MIGRATE", loopback, to.port, key, 0, startTimeout.Milliseconds()))
		}
		return err
	}), to.Do("CLUSTER", "SETSLOT", slot, "NODE", target), from.Do("CLUSTER", "SETSLOT", slot, "NODE", target))
}
