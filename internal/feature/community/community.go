// Package community owns communities and their memberships. Both are in the community's slot, and every change
// of them holds the lock of the community's row. So a change is judged by the roles as they are when it commits,
// and the count of members never drifts. Package post keeps the community's posts.
package community

import (
	"cmp"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/community"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// MaxJoined is how many communities one user may be a member of. Concurrent joins may exceed it by a few.
const MaxJoined = 500

// Service reads and changes communities.
type Service struct {
	shards   *shard.Set
	cache    *cache.Cache
	outbox   *outbox.Outbox
	pipeline content.Pipeline
	changes  *batch.Group[id.ID, *change]

	// Communities holds the communities, deleted ones too.
	Communities *cache.Table[model.Community]
	// MemberCounts is apart from Communities, so that a join does not make every reader load the community again.
	MemberCounts *cache.Table[int]
	// Memberships holds all the memberships of each user. To load them takes every shard.
	Memberships *cache.Table[model.Memberships]
}

// Gate tells the service who the viewer is, and how they stand with other users.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// Account returns a user as stored, even one who blocks the viewer, or nil.
	Account(ctx context.Context, user id.ID) (*model.User, error)
	Circle(context.Context) (model.Circle, error)
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, pipeline content.Pipeline) *Service {
	s := &Service{shards: shards, cache: c, outbox: o, pipeline: pipeline}
	s.changes = batch.New(changesPerCommit, s.commitChanges)
	s.Communities = cache.NewTable(c, cache.Community, shard.ByID(shards, readCommunities, toCommunity), func(c *model.Community) int {
		return 144 + len(c.Name) + len(*cmp.Or(c.Description, new(""))) + len(c.Custom) + len(c.ExternalID)
	})
	s.MemberCounts = cache.NewTable(c, cache.MemberCount, shard.ByID(shards, readCounts, func(row *ent.Community) (id.ID, *int) {
		return row.ID, new(row.MemberCount)
	}), func(*int) int { return 8 })
	s.Memberships = cache.NewTable(c, cache.Memberships, shard.SharingScattered(s.readMemberships), func(m *model.Memberships) int { return 48 + 32*len(*m) })
	pictured.Inline(o, func(ctx context.Context, p picture) error {
		return pipeline.Files.Bind(ctx, []id.ID{p.File}, id.Community.Of(p.Community))
	})
	dissolving.Background(o, "memberships", s.dissolve)
	return s
}

func readCommunities(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Community, error) {
	return db.Community.Query().Where(shard.Keyed(community.FieldID, ids...)).All(ctx)
}

func readCounts(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Community, error) {
	return db.Community.Query().Where(shard.Keyed(community.FieldID, ids...)).Select(community.FieldID, community.FieldMemberCount).All(ctx)
}

func toCommunity(row *ent.Community) (id.ID, *model.Community) {
	return row.ID, &model.Community{
		ID: row.ID, Owner: row.OwnerID, Name: row.Name, Description: row.Description, Avatar: row.AvatarID,
		Access: row.Access, Posting: row.Posting, Custom: custom.Data(row.Custom), ExternalID: string(row.ExternalID), Deleted: row.Deleted,
	}
}

// Stored returns the communities from the database.
func (s *Service) Stored(ctx context.Context, ids []id.ID) (map[id.ID]*model.Community, error) {
	return shard.ByID(s.shards, readCommunities, toCommunity)(ctx, ids)
}

// slotOfExternal returns the slot of the community that has an external id. With all of them in one place, a unique
// index keeps two communities from taking the same id.
func slotOfExternal(externalID string) id.Slot { return id.SlotOf([]byte("community " + externalID)) }

// ByExternalIDs reads the communities that have the external ids from the database.
func (s *Service) ByExternalIDs(ctx context.Context, externalIDs []string) (map[string]*model.Community, error) {
	distinct := slices.Compact(slices.Sorted(slices.Values(externalIDs)))
	rows, err := shard.GatherBy(ctx, s.shards, distinct, slotOfExternal, lookupsPerRead, func(ctx context.Context, db *shard.DB, names []string) ([]*ent.Community, error) {
		return db.Community.Query().Where(
			community.SlotIn(slice.Map(names, slotOfExternal)...),
			entsql.FieldIn(community.FieldExternalID, slice.Map(names, func(name string) []byte { return []byte(name) })...),
		).All(ctx)
	})
	found := make(map[string]*model.Community, len(rows))
	for _, row := range rows {
		_, found[string(row.ExternalID)] = toCommunity(row)
	}
	return found, err
}

func errMissing() error { return fault.Missing("community") }
