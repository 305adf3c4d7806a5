package relation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// List is one of a user's lists of other users, named by the column that orders it.
type List string

// The lists.
const (
	Following  List = relation.FieldFollowingAt
	Followers  List = relation.FieldFollowerAt
	Friends    List = relation.FieldFriendAt
	Requesters List = relation.FieldRequesterAt
	Blocked    List = relation.FieldBlockingAt
	Muted      List = relation.FieldMutingAt
	HiddenFrom List = relation.FieldHidingAt
)

const (
	// maxSearched is the length of the longest followers list that can be searched.
	maxSearched = 20_000
	// A search reads firstSearched entries. Until its page is full, each further read is
	// searchGrowth times as large as the last.
	firstSearched = 500
	searchGrowth  = 6
	// latestFriends is how many of a user's newest friends FriendsOfFriends reads.
	latestFriends = 200
)

// Scan returns ranges of users' lists from the database.
func (s *Service) Scan(ctx context.Context, list List, ranges []model.Range) ([]model.Run, error) {
	rows := shard.List{Table: relation.Table, Owner: relation.FieldOwnerID, Position: string(list), Item: relation.FieldOtherID}
	rows.Index = "relation_owner_id_" + string(list) + "_slot"
	if list == Blocked || list == Muted || list == HiddenFrom {
		// These are short, and an index for each would slow every follow.
		rows.Index, rows.Filter = "relation_owner_id_standing_slot", fmt.Sprintf("%s >= %d", relation.FieldStanding, model.Hiding)
	}
	return s.shards.Scan(ctx, rows, ranges)
}

// Search returns a range of a list, with only the users whose handle or display name contains part. If
// the searcher owns the list, their remarks match too.
func (s *Service) Search(ctx context.Context, searcher id.ID, list List, part string, r model.Range) (model.Run, error) {
	if list == Followers {
		counts, err := s.CountsNow(ctx, r.Owner)
		if err != nil {
			return model.Run{}, err
		}
		if counts.Followers > maxSearched {
			return model.Run{}, fault.TooMuch("search", maxSearched, "Only up to %d followers can be searched. Page through them, or use searchUsers.", maxSearched)
		}
	}
	var found []model.Entry
	rest := r
	for rest.Limit = firstSearched; ; rest.Limit *= searchGrowth {
		runs, err := s.Scan(ctx, list, []model.Range{rest})
		if err != nil {
			return model.Run{}, err
		}
		entries := runs[0].Entries
		matching, err := s.accounts.Matching(ctx, part, model.Items(entries))
		var remarks map[id.ID]string
		if err == nil && searcher == r.Owner {
			remarks, err = s.remarksContaining(ctx, searcher, model.Items(entries), part)
		}
		for _, entry := range entries {
			if matching[entry.Item] || remarks[entry.Item] != "" {
				found = append(found, entry)
			}
		}
		if err != nil || !runs[0].More || len(found) > r.Limit {
			return shard.Cut(r, found), err
		}
		rest = rest.Past(entries[len(entries)-1].Position)
	}
}

// FriendsOfFriends returns friends of the user's friends. It reads the user's newest friends, filters them
// with keep, and reads the newest friends of each one that is left. Users with the most mutual
// friends come first, and newer accounts win a tie.
func (s *Service) FriendsOfFriends(ctx context.Context, of id.ID, keep func([]id.ID) ([]id.ID, error)) ([]id.ID, error) {
	own, err := s.Scan(ctx, Friends, []model.Range{model.Newest(of, latestFriends)})
	if err != nil {
		return nil, err
	}
	friends, err := keep(model.Items(own[0].Entries))
	if err != nil {
		return nil, err
	}
	theirs, err := s.Scan(ctx, Friends, slice.Map(friends, func(friend id.ID) model.Range { return model.Newest(friend, latestFriends) }))
	shared := map[id.ID]int{}
	for _, run := range theirs {
		for _, entry := range run.Entries {
			shared[entry.Item]++
		}
	}
	type candidate struct {
		user    id.ID
		mutuals int
	}
	ranked := make([]candidate, 0, len(shared))
	for user, mutuals := range shared {
		ranked = append(ranked, candidate{user, mutuals})
	}
	slices.SortFunc(ranked, func(a, b candidate) int { return cmp.Or(b.mutuals-a.mutuals, cmp.Compare(b.user, a.user)) })
	return slice.Map(ranked, func(c candidate) id.ID { return c.user }), err
}
