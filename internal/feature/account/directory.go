package account

import (
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// This file finds accounts for officials, whatever their settings.

// ByHandle returns the account that has the handle, suspended or not, or nil.
func (s *Service) ByHandle(ctx context.Context, handle string) (*model.User, error) {
	row, err := s.byHandle(ctx, handle)
	if row == nil {
		return nil, err
	}
	_, found := toUser(row)
	return found, nil
}

// HolderOfPhone is FindByPhone that ignores findableByPhone.
func (s *Service) HolderOfPhone(ctx context.Context, written string) (id.ID, error) {
	found, err := s.byPhone(ctx, written)
	if found == nil {
		return 0, err
	}
	return found.ID, nil
}

// Named returns the ids of those whom a text names exactly: by id, by external id or by phone number.
func (s *Service) Named(ctx context.Context, search string) ([]id.ID, error) {
	byPhone, err := s.HolderOfPhone(ctx, search)
	if err != nil && !fault.Is(err, fault.BadUserInput) {
		return nil, err
	}
	named := []id.ID{byPhone, id.User.Parse(text.AsMeant(search))}
	if text.CheckExternalID("search", search) == nil {
		found, err := s.FindByExternalIDs(ctx, []string{search})
		if err != nil {
			return nil, err
		}
		named = append(named, found[search])
	}
	return slices.DeleteFunc(named, func(user id.ID) bool { return user == 0 }), nil
}

// Listing says which accounts to list.
type Listing struct {
	// Prefix, unless it is empty, starts their handle, or a word of their display name.
	Prefix string
	// Named are listed even without that prefix.
	Named []id.ID
	// State, if set, narrows the scan where an index allows. The caller must still check it.
	State *model.State
}

// Scan returns a range of the accounts of a listing. It may include deleted ones.
func (s *Service) Scan(ctx context.Context, listing Listing, r model.Range) (run model.Run, err error) {
	// Few accounts are suspended, so it is cheaper to read those than all that have the prefix.
	if listing.Prefix != "" && (listing.State == nil || *listing.State != model.Suspended) {
		run, err = s.Search(ctx, listing.Prefix, r)
	} else {
		run, err = s.shards.ScanIDs(ctx, user.Table, r, listing.plan)
	}
	return shard.Including(run, r, listing.Named...), err
}

func (l Listing) plan() (conditions []*entsql.Predicate, index string) {
	if l.State == nil {
		return nil, ""
	}
	conditions = []*entsql.Predicate{entsql.EQ(user.FieldState, int(*l.State))}
	if l.Prefix != "" {
		conditions = append(conditions, searchCondition(l.Prefix))
	}
	return conditions, "user_state"
}
