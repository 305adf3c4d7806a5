package test

import (
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

// askToBeFriends inserts a friend request from each sender, and the recipient's notification of it.
func (s *skew) askToBeFriends(recipient id.ID, senders []id.ID) {
	ofPair := func(n int, row kit.Row) kit.Row {
		low, high := min(recipient, senders[n]), max(recipient, senders[n])
		row["slot"], row["low_id"], row["high_id"] = id.SlotOf(id.Pack([]id.ID{low, high})), low, high
		return row
	}
	// The sender's id serves as the time of the request.
	s.Insert("pairs", len(senders), func(n int) kit.Row {
		return ofPair(n, kit.Row{"version": 1, "low_acts": 0, "high_acts": 0, "low_followed_at": senders[n], "high_followed_at": senders[n]})
	})
	s.Insert("friend_requests", len(senders), func(n int) kit.Row {
		return ofPair(n, kit.Row{"sender_id": senders[n], "made_at": senders[n], "greeting": "hi", "declined": false, "low_mark": senders[n], "high_mark": senders[n]})
	})
	s.owned("received_requests", recipient.Slot(), len(senders), func(n int) kit.Row {
		return kit.Row{"owner_id": recipient, "sender_id": senders[n], "made_at": senders[n]}
	})
	s.owned("notifications", recipient.Slot(), len(senders), func(n int) kit.Row {
		return kit.Row{"recipient_id": recipient, "seq": s.minted, "kind": "FRIEND_REQUESTED", "actor_id": senders[n], "post_id": 0, "comment_id": 1}
	})
}

// remarkAndList inserts, for each of the others, the owner's remark, a deleted audience list and an old lookup
// of contacts.
func (s *skew) remarkAndList(owner id.ID, others []id.ID) {
	s.Insert("remarks", len(others), func(n int) kit.Row {
		return kit.Row{"slot": owner.Slot(), "owner_id": owner, "other_id": others[n], "text": "chum", "search_key": []byte("chum")}
	})
	s.owned("audience_lists", owner.Slot(), len(others), func(int) kit.Row { return kit.Row{"owner_id": owner, "name": "", "deleted": true} })
	s.owned("contact_lookups", owner.Slot(), len(others), func(int) kit.Row { return kit.Row{"owner_id": owner, "numbers": 1} })
}
