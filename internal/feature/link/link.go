// Package link owns short links. A link's code is its id, encrypted with enough redundancy to detect made-up
// codes. So codes cannot be enumerated, and almost no made-up code causes a lookup.
package link

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/click"
	"github.com/kith/kith/ent/shortlink"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/memo"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/link/code"
	"github.com/kith/kith/internal/feature/link/visitor"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// Path is the URL path of short links. The code follows it.
	Path            = "/s/"
	maxTargetBytes  = 4096
	linksPerErasure = 500
)

// Service makes, finds and counts short links.
type Service struct {
	countries *visitor.Countries
	shards    *shard.Set
	cache     *cache.Cache
	outbox    *outbox.Outbox
	accounts  *account.Service
	codes     *code.Codec
	recent    memo.Cache[id.ID, recentLink]
	tally     tally

	// Links caches the links. A deleted link is there too, with an empty Target.
	Links *cache.Table[model.ShortLink]
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, accounts *account.Service) (*Service, error) {
	codes, err := code.NewCodec(shards.Secret())
	return &Service{
		shards: shards, cache: c, outbox: o, accounts: accounts, codes: codes,
		recent: memo.New(memo.Options[id.ID, recentLink]{Capacity: hotLinks, InCaller: true}),
		Links:  cache.NewTable(c, cache.Link, shard.ByID(shards, readLinks, toLink), func(l *model.ShortLink) int { return 64 + len(l.Target) }),
	}, err
}

func readLinks(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.ShortLink, error) {
	return db.ShortLink.Query().Where(shard.Keyed(shortlink.FieldID, ids...)).All(ctx)
}

func toLink(row *ent.ShortLink) (id.ID, *model.ShortLink) {
	l := &model.ShortLink{ID: row.ID, Owner: row.OwnerID, Target: row.Target}
	if row.ExpiresAt != 0 {
		l.ExpiresAt = new(time.UnixMilli(row.ExpiresAt))
	}
	return row.ID, l
}

// Code returns what follows Path in a link's address.
func (s *Service) Code(link id.ID) string { return s.codes.Encode(link) }

func checkTarget(target string) error {
	if len(target) > maxTargetBytes {
		return fault.TooMuch("url", maxTargetBytes, "url is larger than %d bytes.", maxTargetBytes)
	}
	// The target is stored unchanged, so it must be valid in a Location header without escaping.
	if strings.ContainsFunc(target, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return fault.BadInput("url", "url must not hold spaces or control characters.")
	}
	if !text.IsWebAddress(target) {
		return fault.BadInput("url", "url must start with http:// or https:// and a valid host.")
	}
	return nil
}

// Create stores a link under a new code, and returns its id.
func (s *Service) Create(ctx context.Context, owner id.ID, target string, expiresAt *time.Time, idempotencyKey *string) (created id.ID, err error) {
	if err := checkTarget(target); err != nil {
		return 0, err
	}
	var expires int64
	if expiresAt != nil {
		expires = expiresAt.UnixMilli()
	}
	attempt := idempotency.Attempt{Key: idempotencyKey, User: owner, Within: idempotency.Links, Input: idempotency.Encode(expires, target)}
	err = s.outbox.Write(ctx, owner.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		created, err = idempotency.Once(ctx, tx.Tx, attempt, func(fresh id.ID) error {
			if expiresAt != nil && !expiresAt.After(tx.Began) {
				return fault.BadInput("expiresAt", "expiresAt must be in the future.")
			}
			return tx.Create(ctx, &ent.ShortLink{ID: fresh, OwnerID: owner, Target: target, ExpiresAt: expires})
		})
		tx.Stale(cache.Link.Of(created))
		return err
	})
	return created, err
}

// Delete disables one of the owner's links and deletes its clicks. It is idempotent.
func (s *Service) Delete(ctx context.Context, owner, target id.ID) error {
	return s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		if own, err := tx.ShortLink.Query().Where(shard.Keyed(shortlink.FieldID, target), shortlink.OwnerID(owner), shard.Locked).Exist(ctx); !own {
			return cmp.Or[error](err, fault.Missing("short link"))
		}
		tx.Stale(cache.Link.Of(target))
		tx.Queue(tx.SQL().Delete(click.Table).Where(shard.KeyedBy(click.FieldLinkID, target)))
		return tx.ShortLink.Update().Where(shard.Keyed(shortlink.FieldID, target)).SetTarget("").Exec(ctx)
	})
}

// Scan reads ranges of users' links.
func (s *Service) Scan(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{
		Table: shortlink.Table, Owner: shortlink.FieldOwnerID, Position: shortlink.FieldID, Item: shortlink.FieldID, Filter: shortlink.FieldTarget + " <> ''",
		Index: "shortlink_owner_id_id",
	}, ranges)
}

// Erase is an erasure step. It deletes the user's links and their clicks.
func (s *Service) Erase(ctx context.Context, userID, _ id.ID) (id.ID, error) {
	var ids []id.ID
	err := s.outbox.Write(ctx, userID.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		ids, err = tx.ShortLink.Query().Where(shard.Keyed(shortlink.FieldOwnerID, userID), shard.Locked).Limit(linksPerErasure).IDs(ctx)
		if len(ids) > 0 {
			tx.Stale(cache.Link.OfEach(ids)...)
			tx.Queue(tx.SQL().Delete(click.Table).Where(shard.KeyedBy(click.FieldLinkID, ids...)))
			tx.Queue(tx.SQL().Delete(shortlink.Table).Where(shard.KeyedBy(shortlink.FieldID, ids...)))
		}
		return err
	})
	return id.ID(len(ids)), err
}

// invariants returns the consistency checks for stored links and clicks.
func invariants() []audit.Invariant {
	return []audit.Invariant{
		{Name: "short links", Check: audit.Owned(shortlink.Table, shortlink.FieldOwnerID, user.Table).Check},
		{Name: "clicks", Check: audit.Owned(click.Table, click.FieldLinkID, shortlink.Table).Check},
	}
}
