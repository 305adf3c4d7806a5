package audience

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/audiencelist"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/shard"
)

const nameCharacters = 50

func checkName(name string) error { return text.Characters(nameCharacters).RequireName("name", name) }

// asMembers returns the users sorted and without duplicates, or an error about field if they are too many.
func asMembers(field string, users []id.ID) ([]id.ID, error) {
	users = slices.Compact(slices.Sorted(slices.Values(users)))
	if len(users) > maxMembers {
		return nil, fault.TooMuch(field, maxMembers, "An audience list holds at most %d users.", maxMembers)
	}
	return users, nil
}

// Create stores a list and returns its id. Whether the users exist is not checked, since the answer would tell
// the owner who blocks them.
func (s *Service) Create(ctx context.Context, owner id.ID, name string, users []id.ID, idempotencyKey *string) (created id.ID, err error) {
	members, err := asMembers("userIds", users)
	if err = cmp.Or(checkName(name), err); err != nil {
		return 0, err
	}
	attempt := idempotency.Attempt{Key: idempotencyKey, User: owner, Within: idempotency.AudienceLists, Input: idempotency.Encode(name, members)}
	err = s.shards.Tx(ctx, owner.Slot(), func(ctx context.Context, tx *shard.Tx) (err error) {
		// The lock on the owner keeps concurrent calls from passing the limit together.
		if _, err := tx.User.Query().Where(shard.Keyed(user.FieldID, owner), shard.Locked).IDs(ctx); err != nil {
			return err
		}
		created, err = idempotency.Once(ctx, tx, attempt, func(fresh id.ID) error {
			count, err := tx.AudienceList.Query().Where(shard.Keyed(audiencelist.FieldOwnerID, owner), audiencelist.Deleted(false)).Count(ctx)
			if err != nil {
				return err
			}
			if count >= MaxLists {
				return fault.TooMuch("", MaxLists, "You have %d audience lists, which is the most. Delete one first.", MaxLists)
			}
			return tx.Create(ctx, &ent.AudienceList{ID: fresh, OwnerID: owner, Name: name, Members: id.Pack(members)})
		})
		return err
	})
	return created, err
}

// Edit is a change to a list. A nil Name is left unchanged.
type Edit struct {
	List        id.ID
	Name        *string
	Add, Remove []id.ID
}

// Update changes one of the owner's lists. A user who is both added and removed is removed.
func (s *Service) Update(ctx context.Context, owner id.ID, edit Edit) error {
	if edit.Name != nil {
		if err := checkName(*edit.Name); err != nil {
			return err
		}
	}
	removed := slices.Sorted(slices.Values(edit.Remove))
	return s.changeOwn(ctx, owner, edit.List, func(row *ent.AudienceList) error {
		if row.Deleted {
			return errMissing()
		}
		members, err := asMembers("add", slices.DeleteFunc(append(id.Unpack(row.Members), edit.Add...), func(member id.ID) bool {
			_, isRemoved := slices.BinarySearch(removed, member)
			return isRemoved
		}))
		row.Name, row.Members = *cmp.Or(edit.Name, &row.Name), id.Pack(members)
		return err
	})
}

// Delete deletes one of the owner's lists. Deleting it again succeeds.
func (s *Service) Delete(ctx context.Context, owner, list id.ID) error {
	return s.changeOwn(ctx, owner, list, func(row *ent.AudienceList) error {
		row.Name, row.Members, row.Deleted = "", []byte{}, true
		return nil
	})
}

// changeOwn locks one of the owner's lists, lets edit alter it, and stores the result.
func (s *Service) changeOwn(ctx context.Context, owner, list id.ID, edit func(*ent.AudienceList) error) error {
	return s.shards.Tx(ctx, owner.Slot(), func(ctx context.Context, tx *shard.Tx) error {
		row, err := tx.AudienceList.Query().Where(shard.Keyed(audiencelist.FieldOwnerID, owner), audiencelist.ID(list), shard.Locked).Only(ctx)
		if err != nil {
			return cmp.Or(ent.MaskNotFound(err), errMissing())
		}
		if err := edit(row); err != nil {
			return err
		}
		tx.Queue(shard.Upsert(tx, row))
		return nil
	})
}

func errMissing() error { return fault.Missing("audience list") }
