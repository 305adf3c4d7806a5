package cache

import (
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// Every client gives up early instead of retrying, because a caller can fall back to the database.
const (
	noRetries = -1
	// clusterRedirects allows for a Redis hash slot that has moved and is moving again.
	clusterRedirects = 2
	protocol         = 2
)

// connect returns the client that the URL's scheme asks for. Its errors omit the parser's error, which
// would repeat the URL and its password.
func connect(url string, primaries *primaries) (redis.UniversalClient, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	transport, topology, _ := strings.Cut(scheme, "+")
	switch topology {
	case "sentinel":
		return connectSentinel(transport+"://"+rest, primaries)
	case "cluster":
		return connectCluster(transport+"://"+rest, primaries)
	}
	o, err := redis.ParseURL(url)
	if err != nil {
		return nil, errors.New("a Redis URL looks like redis://:password@host:6379/0, or starts with redis+sentinel:// or redis+cluster://")
	}
	o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = redisTimeout, redisTimeout, redisTimeout, redisTimeout
	o.MaxRetries, o.DialerRetries, o.Protocol, o.DisableIdentity = noRetries, 1, protocol, true
	o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	o.OnConnect = primaries.onConnect(onlyPrimary)
	return redis.NewClient(o), nil
}

func connectSentinel(url string, primaries *primaries) (redis.UniversalClient, error) {
	o, err := redis.ParseFailoverURL(url)
	if err != nil || o.MasterName == "" || o.ReplicaOnly {
		return nil, errors.New("a Sentinel URL looks like redis+sentinel://host1:26379?addr=host2:26379&master_name=kith&password=secret")
	}
	o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = redisTimeout, redisTimeout, redisTimeout, redisTimeout
	o.MaxRetries, o.DialerRetries, o.Protocol, o.DisableIdentity = noRetries, 1, protocol, true
	o.RouteByLatency, o.RouteRandomly = false, false // A replica may not have received an invalidation yet.
	o.OnConnect = primaries.onConnect(onlyPrimary)
	return redis.NewFailoverClient(o), nil
}

func connectCluster(url string, primaries *primaries) (redis.UniversalClient, error) {
	o, err := redis.ParseClusterURL(url)
	if err != nil {
		return nil, errors.New("a Cluster URL looks like redis+cluster://:password@host1:6379?addr=host2:6379")
	}
	o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = redisTimeout, redisTimeout, redisTimeout, redisTimeout
	o.MaxRetries, o.DialerRetries, o.Protocol, o.DisableIdentity = noRetries, 1, protocol, true
	o.MaxRedirects = clusterRedirects
	o.ReadOnly, o.RouteByLatency, o.RouteRandomly = false, false, false
	o.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	o.NewClient = func(node *redis.Options) *redis.Client {
		node.OnConnect = primaries.onConnect(node.Addr)
		client := redis.NewClient(node)
		client.AddHook(clusterNode{primaries, node.Addr})
		return client
	}
	return redis.NewClusterClient(o), nil
}
