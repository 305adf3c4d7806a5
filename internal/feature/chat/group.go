package chat

import (
	"cmp"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/ent/member"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	maxMembers      = 10_000
	maxGroups       = 500
	titleCharacters = 100
	// membersPerInsert keeps a statement within SQLite's limit on parameters.
	membersPerInsert = 1000
)

// join adds users who read from that message on. peers is nil for a group.
func join(tx *outbox.Tx, in id.ID, firstSeq int, peers map[id.ID]id.ID, users []id.ID) {
	for chunk := range slices.Chunk(users, membersPerInsert) {
		members := slice.Map(chunk, func(user id.ID) *ent.Member {
			return &ent.Member{ID: tx.NewID(), ConversationID: in, UserID: user, PeerID: peers[user], FirstSeq: firstSeq, ReadSeq: firstSeq - 1}
		})
		tx.Queue(shard.Insert(tx.Tx, members...))
	}
	moved(tx, in, users, 1)
}

// moved counts users in or out, and tells them and the others.
func moved(tx *outbox.Tx, in id.ID, users []id.ID, direction int) {
	tx.Queue(change(tx.Tx, in).Add(conversation.FieldMemberCount, direction*len(users)))
	tx.Stale(cache.Roster.Of(in))
	tx.Signal(cache.ChatChanged.Of(in), in)
	for _, user := range users {
		tx.Signal(cache.ChatJoined.Of(user), in)
	}
}

// others returns each user but the viewer once, in the order given.
func others(field string, viewer id.ID, users []id.ID) ([]id.ID, error) {
	seen := map[id.ID]bool{viewer: true}
	users = slices.DeleteFunc(slices.Clone(users), func(user id.ID) (repeated bool) {
		repeated, seen[user] = seen[user], true
		return repeated
	})
	return users, checkSize(field, len(seen))
}

func checkSize(field string, members int) error {
	if members > maxMembers {
		return fault.TooMuch(field, maxMembers, "A group has at most %d members.", maxMembers)
	}
	return nil
}

// checkJoining asks first what is cheap, so that nobody can have strangers' groups counted.
func (s *Service) checkJoining(ctx context.Context, gate Gate, field string, friends []id.ID, also ...id.ID) error {
	if err := gate.Befriends(ctx, friends); err != nil {
		return err
	}
	return s.checkRoom(ctx, field, slices.Concat(friends, also))
}

// checkRoom counts before the write, so joins that race may pass the limit by a few.
func (s *Service) checkRoom(ctx context.Context, field string, users []id.ID) error {
	type tally struct {
		user   id.ID
		groups int
	}
	tallies, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) (found []tally, err error) {
		query := db.SQL().Select(member.FieldUserID, entsql.Count("*")).From(entsql.Table(member.Table)).
			Where(entsql.And(shard.Among(member.FieldUserID, users), entsql.EQ(member.FieldPeerID, 0))).GroupBy(member.FieldUserID)
		var t tally
		err = db.Select(ctx, query, func() { found = append(found, t) }, (*int64)(&t.user), &t.groups)
		return found, err
	})
	groups := map[id.ID]int{}
	for _, t := range tallies {
		groups[t.user] += t.groups
		if groups[t.user] >= maxGroups {
			return fault.TooMuch(field, maxGroups, "%s is in %d groups, which is the most. They have to leave one first.", id.Global{Kind: id.User, ID: t.user}, maxGroups)
		}
	}
	return err
}

func checkTitle(title string) error { return text.Characters(titleCharacters).Require("title", title) }

func (s *Service) screenTitle(ctx context.Context, author id.ID, title string) error {
	return s.pipeline.Screen.Check(ctx, screen.Write("group", author, map[string]*string{"title": &title}))
}

// CreateGroup makes a group of the viewer, who owns it, and some of their friends.
func (s *Service) CreateGroup(ctx context.Context, gate Gate, title string, friends []id.ID, idempotencyKey *string) (created id.ID, err error) {
	const field = "memberIds"
	owner, err := gate.ViewerID(ctx)
	friends, tooMany := others(field, owner, friends)
	if err = cmp.Or(err, checkTitle(title), tooMany); err != nil {
		return 0, err
	}
	members := append([]id.ID{owner}, friends...)
	refusal := s.checkJoining(ctx, gate, field, friends, owner) // It waits for the receipt.
	if refusal == nil {
		refusal = s.screenTitle(ctx, owner, title)
	}
	attempt := idempotency.Attempt{Key: idempotencyKey, User: owner, Within: idempotency.Groups, Input: idempotency.Spell(title, slices.Sorted(slices.Values(friends)))}
	err = s.outbox.Write(ctx, owner.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		created, err = idempotency.Once(ctx, tx.Tx, attempt, func(fresh id.ID) error {
			if refusal == nil {
				tx.Queue(shard.Insert(tx.Tx, &ent.Conversation{ID: fresh, OwnerID: owner, Title: &title, LowID: fresh, UpdatedAt: fresh}))
				join(tx, fresh, 1, nil, members)
			}
			return refusal
		})
		return err
	})
	return created, err
}

// inGroup runs work under the lock of one of the viewer's groups.
func (s *Service) inGroup(ctx context.Context, gate Gate, group id.ID, work func(context.Context, *outbox.Tx, *model.Membership) error) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	return s.outbox.Write(ctx, group.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		own, err := Lock(ctx, tx.Tx, group, viewer)
		if err != nil {
			return err
		}
		if !own.IsGroup() {
			return errNotGroup()
		}
		return work(ctx, tx, own)
	})
}

func errNotGroup() error {
	return fault.New(fault.Forbidden, "A direct conversation has no title, and its two members stay.")
}

func checkOwner(own *model.Membership) error {
	if own.Owner != own.User {
		return fault.New(fault.Forbidden, "Only a group's owner may rename it or remove a member.")
	}
	return nil
}

// Rename is for a group's owner.
func (s *Service) Rename(ctx context.Context, gate Gate, group id.ID, title string) error {
	own, err := s.own(ctx, gate, group)
	if err = cmp.Or(err, checkTitle(title)); err != nil {
		return err
	}
	refusal := s.screenTitle(ctx, own.User, title)
	return s.inGroup(ctx, gate, group, func(_ context.Context, tx *outbox.Tx, own *model.Membership) error {
		if err := cmp.Or(checkOwner(own), refusal); err != nil || title == *own.Title {
			return err
		}
		tx.Queue(change(tx.Tx, group).Set(conversation.FieldTitle, title).Set(conversation.FieldUpdatedAt, touched(tx.Tx, own)))
		tx.Signal(cache.ChatChanged.Of(group), group)
		return nil
	})
}

// outsiders returns those of the users who are not in a conversation.
func outsiders(ctx context.Context, db *shard.DB, in id.ID, users []id.ID) ([]id.ID, error) {
	inside, err := db.IDs(ctx, db.SQL().Select(member.FieldUserID).From(entsql.Table(member.Table)).
		Where(entsql.And(shard.KeyedBy(member.FieldConversationID, in), shard.Among(member.FieldUserID, users))).OrderBy(member.FieldUserID))
	return slices.DeleteFunc(slices.Clone(users), func(user id.ID) bool {
		_, found := slices.BinarySearch(inside, user)
		return found
	}), err
}

// AddMembers adds friends of the viewer's, who read from the next message on. Members stay as they are.
func (s *Service) AddMembers(ctx context.Context, gate Gate, group id.ID, users []id.ID) error {
	const field = "userIds"
	own, err := s.own(ctx, gate, group)
	if err != nil {
		return err
	}
	if !own.IsGroup() {
		return errNotGroup()
	}
	if users, err = others(field, own.User, users); err != nil {
		return err
	}
	users, err = outsiders(ctx, s.shards.For(group.Slot()), group, users)
	if err = cmp.Or(err, checkSize(field, own.MemberCount+len(users))); err != nil {
		return err
	}
	if err := s.checkJoining(ctx, gate, field, users); err != nil {
		return err
	}
	return s.inGroup(ctx, gate, group, func(ctx context.Context, tx *outbox.Tx, own *model.Membership) error {
		joining, err := outsiders(ctx, tx.DB, group, users)
		tx.Stale(cache.Roster.Of(group))
		if len(joining) > 0 {
			join(tx, group, own.Head.Seq+1, nil, joining)
		}
		return cmp.Or(err, checkSize(field, own.MemberCount+len(joining)))
	})
}

// RemoveMember is for a group's owner, and may be repeated.
func (s *Service) RemoveMember(ctx context.Context, gate Gate, group, user id.ID) error {
	return s.inGroup(ctx, gate, group, func(ctx context.Context, tx *outbox.Tx, own *model.Membership) error {
		switch err := checkOwner(own); {
		case err != nil:
			return err
		case user == 0:
			return fault.Missing("user")
		case user == own.User:
			return fault.BadInput("userId", "The owner cannot remove themselves. Use leaveGroup.")
		}
		return remove(ctx, tx, group, user)
	})
}

func remove(ctx context.Context, tx *outbox.Tx, in, user id.ID) error {
	removed, err := tx.Member.Delete().Where(shard.Keyed(member.FieldConversationID, in), member.UserID(user)).Exec(ctx)
	tx.Stale(cache.Roster.Of(in))
	if removed > 0 {
		moved(tx, in, []id.ID{user}, -1)
	}
	return err
}

// Leave takes the viewer out of a group.
func (s *Service) Leave(ctx context.Context, gate Gate, group id.ID) error {
	return s.inGroup(ctx, gate, group, leave)
}

// leave hands an owner's group to its longest-standing member. The last to go takes the title along.
func leave(ctx context.Context, tx *outbox.Tx, own *model.Membership) error {
	if err := remove(ctx, tx, own.ID, own.User); err != nil || own.Owner != own.User {
		return err
	}
	heirs, err := tx.Member.Query().Where(shard.Keyed(member.FieldConversationID, own.ID)).Order(ent.Asc(member.FieldID)).Limit(1).All(ctx)
	if len(heirs) > 0 {
		tx.Queue(change(tx.Tx, own.ID).Set(conversation.FieldOwnerID, heirs[0].UserID))
	} else {
		tx.Queue(change(tx.Tx, own.ID).Set(conversation.FieldOwnerID, 0).SetNull(conversation.FieldTitle))
	}
	return err
}
