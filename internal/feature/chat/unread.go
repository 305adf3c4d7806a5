package chat

import (
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/ent/message"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/memo"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// recalledCacheBytes bounds the lists of recalled messages that a server holds.
	recalledCacheBytes = 16 << 20
	// Up to fewUnread unread messages are read to find the recalled ones among them. Of more, the conversation's
	// recalled messages are read instead, since those are usually fewer.
	fewUnread = 500
)

// Unread counts the user's unread messages, in the conversations that they have not muted.
func (s *Service) Unread(ctx context.Context, user id.ID) (unread int, err error) {
	behind, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*model.ChatMembership, error) {
		return s.readWithUnread(ctx, db, fmt.Sprintf("m.user_id = %d AND c.last_seq > m.read_seq AND m.muted_until <= %d AND c.requester_id IN (0, %[1]d)", user, s.shards.Now().UnixMilli()))
	})
	for _, own := range behind {
		unread += own.Unread()
	}
	return unread, err
}

// recalledSeqs lists a conversation's messages that were recalled up to one recall. That list never changes, so it
// needs no invalidation. A count in each member's row would make one recall write 10,000 rows.
type recalledSeqs struct {
	lastRecall int
	// seqs has those numbered above after, in ascending order.
	after int
	seqs  []int
	// known is the last recall of an earlier list, whose numbers seqs begins with. Only later recalls are then read.
	known int
}

func newRecalledCache() memo.Cache[id.ID, *recalledSeqs] {
	return memo.New(memo.Options[id.ID, *recalledSeqs]{Capacity: recalledCacheBytes, InCaller: true, Weigh: func(_ id.ID, r *recalledSeqs) uint32 {
		return uint32(min(128+8*len(r.seqs), recalledCacheBytes)) //nolint:gosec // It is at most recalledCacheBytes.
	}})
}

// countRecalledUnread sets RecalledUnread of memberships that one statement has read from db.
func (s *Service) countRecalledUnread(ctx context.Context, db *shard.DB, all []*model.ChatMembership) error {
	lists := map[id.ID]*recalledSeqs{}
	for _, own := range all {
		if own.Head.Recall == 0 || own.Marks.Read == own.Head.Seq {
			continue
		}
		after := own.Marks.Read
		if own.Head.Seq-after > fewUnread {
			after = 0
		}
		if lists[own.ID] == nil || after < lists[own.ID].after {
			lists[own.ID] = &recalledSeqs{lastRecall: own.Head.Recall, after: after}
		}
	}
	var missing []id.ID
	for in, wanted := range lists {
		switch held, found := s.recalled.GetIfPresent(in); {
		case !found || held.after > wanted.after || held.lastRecall > wanted.lastRecall,
			wanted.lastRecall-held.lastRecall > fewUnread: // Catching up could read more than starting again.
			missing = append(missing, in)
		case held.lastRecall == wanted.lastRecall:
			lists[in] = held
		default:
			wanted.after, wanted.seqs, wanted.known = held.after, slices.Clone(held.seqs), held.lastRecall
			missing = append(missing, in)
		}
	}
	if err := s.readRecalled(ctx, db, missing, lists); err != nil {
		return err
	}
	for _, own := range all {
		if list := lists[own.ID]; list != nil {
			read, _ := slices.BinarySearch(list.seqs, own.Marks.Read+1)
			own.RecalledUnread = len(list.seqs) - read
		}
	}
	return nil
}

// readRecalled completes the conversations' lists, and caches them.
func (s *Service) readRecalled(ctx context.Context, db *shard.DB, conversations []id.ID, lists map[id.ID]*recalledSeqs) error {
	selects := slice.Map(conversations, func(in id.ID) string {
		list, index := lists[in], seqIndex
		if list.after == 0 || list.known > 0 {
			index = recallIndex
		}
		table, _ := db.ByIndex(message.Table, index).Query()
		return fmt.Sprintf("SELECT conversation_id, seq FROM %s WHERE slot = %d AND conversation_id = %d AND seq > %d AND recall_seq BETWEEN %d AND %d",
			table, in.Slot(), in, list.after, list.known+1, list.lastRecall)
	})
	var in id.ID
	var seq int
	if err := db.SelectUnion(ctx, selects, func() { lists[in].seqs = append(lists[in].seqs, seq) }, (*int64)(&in), &seq); err != nil {
		return err
	}
	for _, in := range conversations {
		slices.Sort(lists[in].seqs)
		s.recalled.Set(in, lists[in])
	}
	return nil
}
