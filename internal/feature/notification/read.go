package notification

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/notification"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// The indexes. byKind is on the recipient, whether it is read, the kind and the number.
const (
	inOrder = "notification_recipient_id_seq"
	byKind  = "notification_recipient_id_is_read_seq"
)

func read(ctx context.Context, db *shard.DB, query entsql.Querier) (rows []*model.Notification, err error) {
	var row ent.Notification
	err = db.Select(ctx, query, func() { rows = append(rows, toNotification(&row)) }, row.Targets()...)
	return rows, err
}

// readUnion returns the rows of all the queries, latest first.
func readUnion(ctx context.Context, db *shard.DB, queries []string) (rows []*model.Notification, err error) {
	var row ent.Notification
	err = db.SelectUnion(ctx, queries, func() { rows = append(rows, toNotification(&row)) }, row.Targets()...)
	sortNewestFirst(rows)
	return rows, err
}

func toNotification(row *ent.Notification) *model.Notification {
	n := &model.Notification{
		ID: row.ID, Recipient: row.RecipientID, Seq: id.ID(row.Seq), Kind: row.Kind, Actor: row.ActorID, Post: row.PostID, Comment: row.CommentID, Group: row.GroupKey, IsRead: row.IsRead,
	}
	if n.Comment == noSuchComment {
		n.Comment = 0
	}
	if n.Kind.IsAboutCommunity() {
		n.Community, n.Post = row.PostID, 0
	}
	return n
}

// columns is what a query must select for read.
var columns = strings.Join(ent.NotificationTable.ColumnNames(), ", ")

// selectOf returns the start of a query for the recipient's rows. The caller may append further
// conditions, each starting with AND.
func selectOf(db *shard.DB, what, index string, recipient id.ID) string {
	table, _ := db.ByIndex(notification.Table, index).Query()
	return fmt.Sprintf("SELECT %s FROM %s WHERE slot = %d AND recipient_id = %d", what, table, recipient.Slot(), recipient)
}

// Get returns those of the notifications that belong to the recipient.
func (s *Service) Get(ctx context.Context, recipient id.ID, ids []id.ID) (map[id.ID]*model.Notification, error) {
	db := s.shards.For(recipient.Slot())
	rows, err := read(ctx, db, db.SQL().SelectExpr(entsql.Expr(columns)).FromExpr(db.ByPrimaryKey(notification.Table)).
		Where(entsql.And(shard.KeyedBy(notification.FieldRecipientID, recipient), shard.Among(notification.FieldID, ids))))
	found := make(map[id.ID]*model.Notification, len(rows))
	for _, row := range rows {
		found[row.ID] = row
	}
	return found, err
}

// Scan returns up to r.Limit of r.Owner's notifications in a range of sequence numbers, and whether
// the range holds more.
func (s *Service) Scan(ctx context.Context, r model.Range, kinds Kinds) (rows []*model.Notification, more bool, err error) {
	db := s.shards.For(r.Owner.Slot())
	page := fmt.Sprintf(" AND seq > %d AND seq < %d ORDER BY seq %s LIMIT %d", r.Above, r.Below, shard.Direction(r), r.Limit+1)
	switch {
	case kinds == nil:
		rows, err = read(ctx, db, entsql.Expr(selectOf(db, columns, inOrder, r.Owner)+page))
	case len(kinds) > 0:
		// Each kind has its own index scan, so that a rare kind is not searched for among all the
		// others.
		var parts []string
		for _, kind := range kinds.each() {
			for isRead := range 2 {
				parts = append(parts, fmt.Sprintf("%s AND is_read = %d AND kind = '%s'%s", selectOf(db, columns, byKind, r.Owner), isRead, kind, page))
			}
		}
		rows, err = readUnion(ctx, db, parts)
		if r.Ascending {
			slices.Reverse(rows)
		}
	}
	return rows[:min(len(rows), r.Limit)], len(rows) > r.Limit, err
}

func sortNewestFirst(rows []*model.Notification) {
	slices.SortFunc(rows, func(a, b *model.Notification) int { return cmp.Compare(b.Seq, a.Seq) })
}

// Unread returns the recipient's unread notifications of those kinds, latest first. It looks only
// at their most recent notifications, and newest says at how many.
func (s *Service) Unread(ctx context.Context, recipient id.ID, kinds Kinds, newest int) ([]*model.Notification, error) {
	db := s.shards.For(recipient.Slot())
	tooOld, err := db.IDs(ctx, entsql.Expr(fmt.Sprint(selectOf(db, "seq", inOrder, recipient), " ORDER BY seq DESC LIMIT 1 OFFSET ", newest)))
	if err != nil {
		return nil, err
	}
	rows, err := read(ctx, db, db.SQL().SelectExpr(entsql.Expr(columns)).FromExpr(db.ByIndex(notification.Table, byKind)).Where(entsql.And(
		shard.KeyedBy(notification.FieldRecipientID, recipient), entsql.ExprP("is_read = 0"),
		entsql.In(notification.FieldKind, slice.Map(kinds.each(), func(kind model.NotificationKind) any { return string(kind) })...),
		entsql.GT(notification.FieldSeq, append(tooOld, 0)[0]))))
	sortNewestFirst(rows)
	return rows, err
}
