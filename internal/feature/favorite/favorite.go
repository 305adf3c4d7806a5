// Package favorite owns what users save: posts, and items that the operator's app defines. It stores only an
// item's type and id, so a favorite survives the deletion of its post and reveals none of its content.
package favorite

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/favorite"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	typeCharacters = 32
	idCharacters   = 64
	detailsBytes   = 4 << 10
	rowsPerErasure = 1000
)

// Service reads and changes favorites.
type Service struct {
	shards *shard.Set
	outbox *outbox.Outbox
	// newestLength is how many of a user's newest favorites are cached as full rows.
	newestLength int
	newestRows   *cache.Table[newestFavorites]
	sets         *cache.Table[keySet]
}

// Gate tells the service who the acting user is and what they may see.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// VisiblePost fails with NOT_FOUND unless the viewer sees the post.
	VisiblePost(context.Context, id.ID) (*model.Post, error)
}

// New returns the service. It caches up to 2*window of each user's newest favorites in the process.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, window int) *Service {
	s := &Service{shards: shards, outbox: o, newestLength: 2 * window}
	s.newestRows = cache.NewTable(c, cache.Favorites, oneByOne(s.readNewest), (*newestFavorites).bytes)
	s.sets = cache.NewTable(c, cache.Favorites, oneByOne(s.readKeySet), func(set *keySet) int { return id.Size * cap(set.keys) })
	return s
}

// Item names something that can be saved.
type Item struct{ Type, ID string }

func (i Item) key() id.ID { return id.Hash(fmt.Sprintf("%q %s", i.Type, i.ID)) }

// CheckType fails if itemType is not a valid item type.
func CheckType(itemType string) error {
	return text.Characters(typeCharacters).Require("itemType", itemType)
}

func (i Item) check() error {
	return cmp.Or(CheckType(i.Type), text.Characters(idCharacters).Require("itemId", i.ID))
}

func toFavorite(row *ent.Favorite) *model.Favorite {
	return &model.Favorite{ID: row.ID, ItemType: row.ItemType, ItemID: row.ItemID, Details: row.Details}
}

func savedBy(owner id.ID, item Item) predicate.Favorite {
	return favorite.And(shard.Keyed(favorite.FieldOwnerID, owner), favorite.ItemKey(item.key()))
}

// Add saves an item for the viewer. An item that is saved already keeps its position in the list, and its
// details are replaced if new ones are given.
func (s *Service) Add(ctx context.Context, gate Gate, item Item, details *string) (saved *model.Favorite, err error) {
	owner, err := gate.ViewerID(ctx)
	if err == nil && item.Type == model.PostItem {
		_, err = gate.VisiblePost(ctx, id.Post.Parse(item.ID))
	}
	if err = cmp.Or(err, item.check(), text.Limit{Characters: detailsBytes, Bytes: detailsBytes}.Check("details", *cmp.Or(details, new("")))); err != nil {
		return nil, err
	}
	err = s.outbox.Write(ctx, owner.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Favorites.Of(owner))
		tx.Queue(shard.OnlyNew(shard.Insert(tx.Tx, &ent.Favorite{
			ID: tx.NewID(), OwnerID: owner, TypeKey: id.Hash(item.Type), ItemKey: item.key(), ItemType: item.Type, ItemID: item.ID, Details: details,
		})))
		if details != nil {
			if err := tx.Favorite.Update().Where(savedBy(owner, item)).SetDetails(*details).Exec(ctx); err != nil {
				return err
			}
		}
		row, err := tx.Favorite.Query().Where(savedBy(owner, item), shard.Locked).Only(ctx)
		if err == nil {
			saved = toFavorite(row)
		}
		return err
	})
	return saved, err
}

// Remove returns the favorite that it removed, or nil if there was none.
func (s *Service) Remove(ctx context.Context, gate Gate, item Item) (removed *model.Favorite, err error) {
	owner, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, item.check()); err != nil {
		return nil, err
	}
	err = s.outbox.Write(ctx, owner.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Favorites.Of(owner))
		row, err := tx.Favorite.Query().Where(savedBy(owner, item), shard.Locked).Only(ctx)
		removed = nil
		if err == nil {
			removed = toFavorite(row)
			tx.Queue(tx.SQL().Delete(favorite.Table).Where(shard.KeyedBy(favorite.FieldID, row.ID)))
		}
		return ent.MaskNotFound(err)
	})
	return removed, err
}

// Erase is an erasure step. It deletes the user's favorites.
func (s *Service) Erase(ctx context.Context, userID, _ id.ID) (id.ID, error) {
	db := s.shards.For(userID.Slot())
	rows, err := db.Favorite.Query().Where(shard.Keyed(favorite.FieldOwnerID, userID)).Limit(rowsPerErasure).IDs(ctx)
	if len(rows) > 0 {
		_, err = db.Favorite.Delete().Where(shard.Keyed(favorite.FieldID, rows...)).Exec(ctx)
	}
	return id.ID(len(rows)), err
}

// invariants returns the consistency checks for stored favorites.
func invariants() []audit.Invariant {
	return []audit.Invariant{{Name: "favorites", Check: audit.Owned(favorite.Table, favorite.FieldOwnerID, user.Table).Check}}
}
