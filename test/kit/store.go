package kit

import (
	"context"
	"errors"
	"time"

	"github.com/kith/kith/cache"
)

var errCutOff = errors.New("the test has cut this server off from the cache")

// CutOff makes the server's calls to the shared cache fail until reconnect is called. The cache
// keeps its data. reconnect returns once the server uses the cache again.
func (s *Server) CutOff() (reconnect func()) {
	s.cutOff.Store(true)
	return func() {
		s.world.t.Helper()
		s.cutOff.Store(false)
		s.world.must(s.App.Cache.Renew(s.world.t.Context()))
	}
}

// watchedStore wraps the real cache store. It reports each call to the server's watchers, and fails
// the call while the server is cut off.
type watchedStore struct {
	cache.Store
	server *Server
	owned  bool
}

func (w *watchedStore) before(method string) error {
	w.server.announce(Step{Text: "cache " + method, Shard: -1})
	if w.server.cutOff.Load() {
		return errCutOff
	}
	return nil
}

func (w *watchedStore) Get(ctx context.Context, keys []cache.Key) ([]string, error) {
	method := "Get"
	if keys[0] == cache.Online.Of(0) {
		method = "Ping" // Background traffic, like the renewal of the lease, so Record leaves it out.
	}
	if err := w.before(method); err != nil {
		return nil, err
	}
	return w.Store.Get(ctx, keys)
}

func (w *watchedStore) Mint(ctx context.Context, keys []cache.Key) ([]string, error) {
	if err := w.before("Mint"); err != nil {
		return nil, err
	}
	return w.Store.Mint(ctx, keys)
}

func (w *watchedStore) Deliver(ctx context.Context, change cache.Change) error {
	method := "Deliver"
	if len(change) == 0 {
		method = "Ping"
	}
	if err := w.before(method); err != nil {
		return err
	}
	return w.Store.Deliver(ctx, change)
}

func (w *watchedStore) BeginInbox(ctx context.Context, key cache.Key, draft string) error {
	if err := w.before("BeginInbox"); err != nil {
		return err
	}
	return w.Store.BeginInbox(ctx, key, draft)
}

func (w *watchedStore) FinishInbox(ctx context.Context, key cache.Key, tag, inbox string) error {
	if err := w.before("FinishInbox"); err != nil {
		return err
	}
	return w.Store.FinishInbox(ctx, key, tag, inbox)
}

func (w *watchedStore) Push(ctx context.Context, keys []cache.Key, entry string) error {
	if err := w.before("Push"); err != nil {
		return err
	}
	return w.Store.Push(ctx, keys, entry)
}

func (w *watchedStore) Attend(ctx context.Context, keys []cache.Key, entry string, now time.Time) error {
	if err := w.before("Attend"); err != nil {
		return err
	}
	return w.Store.Attend(ctx, keys, entry, now)
}

func (w *watchedStore) Take(ctx context.Context, key cache.Key, rate cache.Rate, need, want int) (int, time.Duration, error) {
	if err := w.before("Take"); err != nil {
		return 0, 0, err
	}
	return w.Store.Take(ctx, key, rate, need, want)
}

func (w *watchedStore) Close() error {
	if w.owned {
		return w.Store.Close()
	}
	return nil
}
