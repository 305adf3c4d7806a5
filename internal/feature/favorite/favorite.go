// Package favorite owns what users save: posts, and things of the app's own. It knows an item
// only by its type and id, so a favorite outlasts its post and tells nothing of it.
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
	// shelfLength is how many of a user's newest favorites are held whole.
	shelfLength int
	shelves     *cache.Table[shelf]
	sets        *cache.Table[keySet]
}

// Gate is the acting user's sight.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// VisiblePost fails with NOT_FOUND unless the viewer sees the post.
	VisiblePost(context.Context, id.ID) (*model.Post, error)
}

// New returns the service. window scales how much it keeps in process.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, window int) *Service {
	s := &Service{shards: shards, outbox: o, shelfLength: 2 * window}
	s.shelves = cache.NewTable(c, cache.Favorites, oneByOne(s.readShelf), (*shelf).bytes)
	s.sets = cache.NewTable(c, cache.Favorites, oneByOne(s.readKeySet), func(set *keySet) int { return id.Size * cap(set.keys) })
	return s
}

// Item names something that can be saved.
type Item struct{ Type, ID string }

func (i Item) key() id.ID { return id.Hash(fmt.Sprintf("%q %s", i.Type, i.ID)) }

// CheckType refuses what cannot be an item's type.
func CheckType(itemType string) error {
	return text.Characters(typeCharacters).Require("itemType", itemType)
}

func (i Item) check() error {
	return cmp.Or(CheckType(i.Type), text.Characters(idCharacters).Require("itemId", i.ID))
}

func toFavorite(row *ent.Favorite) *model.Favorite {
	return &model.Favorite{ID: row.ID, ItemType: row.ItemType, ItemID: row.ItemID, Details: row.Details}
}

func theirs(owner id.ID, item Item) predicate.Favorite {
	return favorite.And(shard.Keyed(favorite.FieldOwnerID, owner), favorite.ItemKey(item.key()))
}

// Add saves an item for the viewer. One that is saved already keeps its place, and takes the details if given.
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
			if err := tx.Favorite.Update().Where(theirs(owner, item)).SetDetails(*details).Exec(ctx); err != nil {
				return err
			}
		}
		row, err := tx.Favorite.Query().Where(theirs(owner, item), shard.Locked).Only(ctx)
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
		row, err := tx.Favorite.Query().Where(theirs(owner, item), shard.Locked).Only(ctx)
		removed = nil
		if err == nil {
			removed = toFavorite(row)
			tx.Queue(tx.SQL().Delete(favorite.Table).Where(shard.KeyedBy(favorite.FieldID, row.ID)))
		}
		return ent.MaskNotFound(err)
	})
	return removed, err
}

// Erase is a step of an erasure. It deletes the user's favorites.
func (s *Service) Erase(ctx context.Context, of, _ id.ID) (id.ID, error) {
	db := s.shards.For(of.Slot())
	rows, err := db.Favorite.Query().Where(shard.Keyed(favorite.FieldOwnerID, of)).Limit(rowsPerErasure).IDs(ctx)
	if len(rows) > 0 {
		_, err = db.Favorite.Delete().Where(shard.Keyed(favorite.FieldID, rows...)).Exec(ctx)
	}
	return id.ID(len(rows)), err
}

// invariants returns what holds of the stored favorites.
func invariants() []audit.Invariant {
	return []audit.Invariant{{Name: "favorites", Check: audit.Owned(favorite.Table, favorite.FieldOwnerID, user.Table).Check}}
}
