package notification

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/notificationgroup"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// Each notification has the key of its group, and each group has a row with bounds on its notifications' numbers. With
// those rows a page finds its groups without reading past the 100,000 likes of one of them.

const (
	day = 24 * time.Hour
	// longestSpan is more than the numbers of one group can differ by, given that they count microseconds.
	longestSpan = id.ID((day + time.Hour) / time.Microsecond)
	// firstClockNumber is above the numbers of the first release, which only counted the notifications.
	firstClockNumber id.ID = 1e15
	// repostsCompared keeps one who quotes a post without end from making a page of its actors expensive.
	repostsCompared = 20

	byGroup = "notification_recipient_id_group_key_seq"
)

func dayOf(at time.Time) int64 { return at.Unix() / int64(day/time.Second) }

// groupOf returns the group that a notification belongs to, without its bounds. original is what a repost reposts.
// Rows store its key, so how that is made must not change.
func groupOf(n *ent.Notification, original id.ID) *ent.NotificationGroup {
	g := &ent.NotificationGroup{RecipientID: n.RecipientID, Slot: n.Slot, Kind: n.Kind, Day: dayOf(n.ID.Time())}
	var apart [3]id.ID
	switch {
	case n.Kind.IsLike():
		g.PostID, g.CommentID = n.PostID, n.CommentID
	case n.Kind == model.PostReposted && original != 0:
		g.PostID = original
	case n.Kind == model.Followed, n.Kind == model.CommunityJoinRequested:
		apart = [3]id.ID{n.PostID} // That is the community, if any.
	default:
		apart = [3]id.ID{n.PostID, n.CommentID, n.ActorID}
	}
	g.GroupKey = id.Hash(fmt.Sprintf("%d %s %d %d %d %d", g.RecipientID, g.Kind, g.Day, g.PostID, g.CommentID, apart))
	return g
}

// storeGroups adds the groups of new notifications, or raises their upper bounds.
func storeGroups(tx *shard.Tx, groups []*ent.NotificationGroup) {
	tx.Queue(shard.Insert(tx, groups...).OnConflict(
		entsql.ConflictColumns(ent.NotificationGroupTable.Key...),
		entsql.ResolveWith(func(row *entsql.UpdateSet) { row.SetExcluded(notificationgroup.FieldLatestSeq) })))
}

// ScanGroups returns every group of r.Owner that may have a notification from floor up to r.Below. It chooses floor so
// that they are about r.Limit. If floor is zero, there are no others below.
func (s *Service) ScanGroups(ctx context.Context, r model.Range) (groups []*model.NotificationGroup, floor id.ID, err error) {
	db := s.shards.For(r.Owner.Slot())
	for {
		ungrouped, err := s.readUngrouped(ctx, r.Owner, 1)
		if err != nil {
			return nil, 0, err
		}
		below, err := readGroups(ctx, db, selectGroups(db, r.Owner).Where(entsql.LT(notificationgroup.FieldLatestSeq, r.Below)).
			OrderExpr(entsql.Expr(notificationgroup.FieldLatestSeq+" DESC")).Limit(r.Limit))
		if err != nil {
			return nil, 0, err
		}
		isFull := len(below) == r.Limit
		if len(ungrouped) > 0 && (!isFull || dayOf(ungrouped[0].ID.Time()) >= below[len(below)-1].Day) {
			if err := s.groupOlder(ctx, r.Owner); err != nil {
				return nil, 0, err
			}
			continue
		}
		if isFull {
			floor = id.ID(below[len(below)-1].LatestSeq)
		}
		across, err := groupsAcross(ctx, db, r.Owner, r.Below)
		return slice.Map(append(across, below...), toGroup), floor, err
	}
}

// groupsAcross returns the groups whose bounds are on both sides of a number. One of them stands below that number if
// its newer notifications are hidden.
func groupsAcross(ctx context.Context, db *shard.DB, recipient, number id.ID) ([]*ent.NotificationGroup, error) {
	if number == id.Max {
		return nil, nil
	}
	query := selectGroups(db, recipient).Where(entsql.And(entsql.GTE(notificationgroup.FieldLatestSeq, number), entsql.LT(notificationgroup.FieldFirstSeq, number)))
	if number >= firstClockNumber {
		query.Where(entsql.LT(notificationgroup.FieldLatestSeq, number+longestSpan))
	}
	return readGroups(ctx, db, query)
}

func selectGroups(db *shard.DB, recipient id.ID) *entsql.Selector {
	return selectGroupsBy(db, "notificationgroup_recipient_id_latest_seq", recipient)
}

func selectGroupsBy(db *shard.DB, index string, recipient id.ID) *entsql.Selector {
	return db.SQL().Select(ent.NotificationGroupTable.ColumnNames()...).FromExpr(db.ByIndex(notificationgroup.Table, index)).
		Where(shard.KeyedBy(notificationgroup.FieldRecipientID, recipient))
}

func readGroups(ctx context.Context, db *shard.DB, query entsql.Querier) (groups []*ent.NotificationGroup, err error) {
	var row ent.NotificationGroup
	err = db.Select(ctx, query, func() { groups = append(groups, new(row)) }, row.Targets()...)
	return groups, err
}

func groupsByKey(ctx context.Context, db *shard.DB, recipient id.ID, keys []id.ID) ([]*ent.NotificationGroup, error) {
	return readGroups(ctx, db, selectGroupsBy(db, "", recipient).Where(shard.Among(notificationgroup.FieldGroupKey, keys)))
}

func toGroup(row *ent.NotificationGroup) *model.NotificationGroup {
	return &model.NotificationGroup{Key: row.GroupKey, Kind: row.Kind, Post: row.PostID, Comment: row.CommentID, Latest: id.ID(row.LatestSeq)}
}

// Groups returns those of the recipient's groups that exist, in no particular order.
func (s *Service) Groups(ctx context.Context, recipient id.ID, keys []id.ID) ([]*model.NotificationGroup, error) {
	rows, err := groupsByKey(ctx, s.shards.For(recipient.Slot()), recipient, keys)
	return slice.Map(rows, toGroup), err
}

// ScanMembers returns the notifications in ranges of the recipient's groups, latest first. The owner of a range is a
// group's key. It returns one more than a range's limit if there is one.
func (s *Service) ScanMembers(ctx context.Context, recipient id.ID, ranges []model.Range) (map[id.ID][]*model.Notification, error) {
	db, members := s.shards.For(recipient.Slot()), make(map[id.ID][]*model.Notification, len(ranges))
	rows, err := readUnion(ctx, db, slice.Map(ranges, func(r model.Range) string {
		return fmt.Sprintf("%s AND group_key = %d AND seq > %d AND seq < %d ORDER BY seq DESC LIMIT %d", selectOf(db, columns, byGroup, recipient), r.Owner, r.Above, r.Below, r.Limit+1)
	}))
	for _, row := range rows {
		members[row.Group] = append(members[row.Group], row)
	}
	return members, err
}

// ActorInGroup is one of the users in a group of reposts.
type ActorInGroup struct{ Actor, Group id.ID }

// RepostsFrom returns, for each actor, up to repostsCompared of their notifications in the group that have at least the
// given number.
func (s *Service) RepostsFrom(ctx context.Context, recipient id.ID, from map[ActorInGroup]id.ID) ([]*model.Notification, error) {
	db := s.shards.For(recipient.Slot())
	return readUnion(ctx, db, slice.Map(slices.Collect(maps.Keys(from)), func(of ActorInGroup) string {
		return fmt.Sprintf("%s AND actor_id = %d AND kind = '%s' AND group_key = %d AND seq >= %d LIMIT %d",
			selectOf(db, columns, "notification_cause", recipient), of.Actor, model.PostReposted, of.Group, from[of], repostsCompared)
	}))
}
