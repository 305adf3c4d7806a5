package resolvers

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/audience"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/audienceview"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

type audienceWrites interface {
	Create(ctx context.Context, owner id.ID, name string, users []id.ID, idempotencyKey *string) (created id.ID, err error)
	Update(ctx context.Context, owner id.ID, edit audience.Edit) error
	Delete(ctx context.Context, owner, list id.ID) error
}

type audienceListResolver struct{}

func (*Root) AudienceList() graph.AudienceListResolver { return audienceListResolver{} }

func (audienceListResolver) Members(ctx context.Context, list *audienceview.AudienceList, first *int, after *string) (*view.UserConnection, error) {
	return withNodeErrors[view.User](ctx)(loaders.LoadWith(ctx, "members", list, paging.Forwards(first, after), audienceview.Members))
}

func (r viewerResolver) AudienceLists(ctx context.Context, v *view.Viewer) ([]*audienceview.AudienceList, error) {
	return r.features.AudienceView.Lens(v.Lens()).Lists(ctx)
}

func (m mutation) audienceListReader() reader[audienceview.AudienceList] {
	return readerVia(m.features.AudienceView.Lens, (*audienceview.Lens).List)
}

func (m mutation) CreateAudienceList(ctx context.Context, name string, userIDs []string, idempotencyKey *string) (*audienceview.AudienceList, error) {
	return create(ctx, m, m.audienceListReader(), func(owner id.ID) (id.ID, error) {
		users, err := parseUsers("userIds", userIDs)
		if err != nil {
			return 0, err
		}
		return m.features.Audiences.Create(ctx, owner, name, users, idempotencyKey)
	})
}

func (m mutation) UpdateAudienceList(ctx context.Context, listID string, name *string, add, remove []string) (*audienceview.AudienceList, error) {
	return create(ctx, m, m.audienceListReader(), func(owner id.ID) (id.ID, error) {
		added, addErr := parseUsers("add", add)
		removed, removeErr := parseUsers("remove", remove)
		if err := cmp.Or(addErr, removeErr); err != nil {
			return 0, err
		}
		edit := audience.Edit{List: id.AudienceList.Parse(listID), Name: name, Add: added, Remove: removed}
		return edit.List, m.features.Audiences.Update(ctx, owner, edit)
	})
}

func (m mutation) DeleteAudienceList(ctx context.Context, listID string) (*string, error) {
	owner, err := m.lens(ctx).ViewerID(ctx)
	if err != nil {
		return nil, err
	}
	return &listID, m.features.Audiences.Delete(ctx, owner, id.AudienceList.Parse(listID))
}

// parseUsers parses a list of users' ids, which the input field holds.
func parseUsers(field string, userIDs []string) ([]id.ID, error) {
	users := slice.Map(userIDs, id.User.Parse)
	if at := slices.Index(users, 0); at >= 0 {
		return nil, fault.BadInput(field, "Item %d of %s is not a user's id.", at+1, field)
	}
	return users, nil
}

// parseAudienceLists parses audienceListIds. It returns nil only if they were omitted.
func parseAudienceLists(listIDs []string) []id.ID {
	if listIDs == nil {
		return nil
	}
	return slice.Map(listIDs, id.AudienceList.Parse)
}
