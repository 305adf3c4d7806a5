// Package apikey owns the keys with which the operator's own backend calls the API. A key is stored only as a
// hash, and revoking it holds at once on every server.
package apikey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/apikey"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

var validName = regexp.MustCompile(`^[\w.-]{1,64}$`)

// Service creates, revokes and verifies keys.
type Service struct {
	shards *shard.Set
	outbox *outbox.Outbox
	keys   *cache.Table[ent.APIKey]

	mu sync.Mutex
	// used has the last use of each key, in Unix milliseconds, until it is stored.
	used map[id.ID]int64
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox) *Service {
	read := shard.ByID(shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.APIKey, error) {
		return db.APIKey.Query().Where(shard.Keyed(apikey.FieldID, ids...)).All(ctx)
	}, func(row *ent.APIKey) (id.ID, *ent.APIKey) { return row.ID, row })
	return &Service{shards: shards, outbox: o, keys: cache.NewTable(c, cache.APIKey, read, func(*ent.APIKey) int { return 192 }), used: map[id.ID]int64{}}
}

// Definition registers the feature. The keys' last uses are stored at that interval.
func (s *Service) Definition(interval time.Duration) feature.Definition {
	return feature.Definition{
		Loops:      []feature.Loop{feature.Flushing(interval, s.FlushUses)},
		Retained:   map[string]string{apikey.Table: "A key belongs to no user."},
		Invariants: []audit.Invariant{{Name: "keys", Check: audit.Rows{Table: audit.ByID(apikey.Table)}.Check}},
	}
}

// Create stores a new key, and returns its bearer token, which cannot be read again.
func (s *Service) Create(ctx context.Context, name string, scopes model.Scopes) (string, error) {
	switch {
	case !validName.MatchString(name):
		return "", fmt.Errorf("a key's name is 1 to 64 ASCII letters, digits, dots, dashes or underscores, not %q", name)
	case scopes == 0:
		return "", errors.New("a key needs at least one scope")
	}
	slot := id.SlotOf([]byte(name))
	bearer, token := newToken(slot)
	return bearer, s.outbox.Write(ctx, slot, func(ctx context.Context, tx *outbox.Tx) error {
		added, err := tx.InsertNew(ctx, shard.Insert(tx.Tx, &ent.APIKey{
			ID: token.Key, Name: name, TokenHash: token.hash[:], Scopes: scopes, CreatedAt: tx.Began.UnixMilli(),
		}))
		if err == nil && added == 0 {
			return fmt.Errorf("there is a key named %q already; choose another name, or revoke that one", name)
		}
		auditlog.Write(tx.Tx, model.ByCommand(), model.Deed{Action: model.CreatedKey, Subject: id.Key.Of(token.Key), Detail: name + " (" + scopes.String() + ")"})
		return err
	})
}

// Revoke deletes a key, ends its subscriptions, and returns its id. It fails with NOT_FOUND if there is none.
func (s *Service) Revoke(ctx context.Context, order model.Order, name string) (key id.ID, err error) {
	slot := id.SlotOf([]byte(name))
	err = s.outbox.Write(ctx, slot, func(ctx context.Context, tx *outbox.Tx) (err error) {
		key, err = tx.APIKey.Query().Where(apikey.Slot(slot), apikey.Name(name), shard.Locked).OnlyID(ctx)
		if ent.IsNotFound(err) {
			return fault.New(fault.NotFound, "No key has that name.")
		} else if err != nil {
			return err
		}
		tx.Stale(cache.APIKey.Of(key))
		auditlog.Write(tx.Tx, order, model.Deed{Action: model.RevokedKey, Subject: id.Key.Of(key), Detail: name})
		_, err = tx.APIKey.Delete().Where(shard.Keyed(apikey.FieldID, key)).Exec(ctx)
		return err
	})
	return key, err
}

// Key describes a key without its secret.
type Key struct {
	ID        id.ID
	Name      string
	Scopes    model.Scopes
	CreatedAt time.Time
	// LastUsedAt is nil if it has never been used.
	LastUsedAt *time.Time
}

// List returns all keys in the order of their names.
func (s *Service) List(ctx context.Context) ([]Key, error) {
	rows, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*ent.APIKey, error) { return db.APIKey.Query().All(ctx) })
	slices.SortFunc(rows, func(a, b *ent.APIKey) int { return cmp.Compare(a.Name, b.Name) })
	return slice.Map(rows, func(row *ent.APIKey) Key {
		key := Key{ID: row.ID, Name: row.Name, Scopes: row.Scopes, CreatedAt: time.UnixMilli(row.CreatedAt).UTC()}
		if row.LastUsedAt != 0 {
			key.LastUsedAt = new(time.UnixMilli(row.LastUsedAt).UTC())
		}
		return key
	}), err
}
