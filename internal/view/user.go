package view

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// User is a user whom the viewer may see.
type User struct {
	row  *model.User
	lens *Lens
	Batched[User]
}

func (u *User) ID() id.Global       { return id.Global{Kind: id.User, ID: u.row.ID} }
func (u *User) Handle() string      { return u.row.Handle }
func (u *User) DisplayName() string { return u.row.DisplayName }
func (u *User) Bio() *string        { return u.row.Bio }
func (u *User) Gender() *string     { return u.row.Gender }
func (u *User) BirthYear() *int     { return u.row.BirthYear }
func (u *User) Area() *string       { return u.row.Area }
func (u *User) IsPrivate() bool     { return u.row.IsPrivate }

func (u *User) TakesMessageRequests() bool { return u.row.MessagePolicy == model.FromAnyone }

func (u *User) Badges() []string        { return u.row.Badges }
func (u *User) Custom() *custom.JSON    { return u.row.Custom.JSON() }
func (u *User) CustomData() custom.Data { return u.row.Custom }
func (u *User) CreatedAt() time.Time    { return u.row.ID.Time() }

func (u *User) AvatarURL(ctx context.Context) *string {
	if u.row.Avatar == 0 {
		return nil
	}
	return new(caller.From(ctx).Origin + u.lens.gate.features.Files.AvatarAddress(u.row))
}

func userID(u *User) id.ID { return u.row.ID }

func rowsByID(users []*User) map[id.ID]*model.User {
	rows := make(map[id.ID]*model.User, len(users))
	for _, u := range users {
		rows[u.row.ID] = u.row
	}
	return rows
}

// User returns nil if the user is absent or hidden from the viewer.
func (l *Lens) User(ctx context.Context, target id.ID) (*User, error) {
	if err := l.authenticateForUsers(ctx, fetching(cache.User.Of(target))); err != nil {
		return nil, err
	}
	return slice.Only(l.users(ctx, []id.ID{target}, privacy.FindsUser))
}

// UserByHandle is like User, but takes a handle.
func (l *Lens) UserByHandle(ctx context.Context, handle string) (*User, error) {
	return l.userBy(ctx, l.authenticateForUsers(ctx, nil), l.gate.features.Accounts.Find, handle)
}

// UserByPhone is like User, but takes a phone number. It finds only users who allow that.
func (l *Lens) UserByPhone(ctx context.Context, phone string) (*User, error) {
	return l.userBy(ctx, l.authenticateAny(ctx, nil), l.gate.features.Accounts.FindByPhone, phone)
}

func (l *Lens) userBy(ctx context.Context, authErr error, find func(context.Context, string) (id.ID, error), name string) (*User, error) {
	if authErr != nil {
		return nil, authErr
	}
	found, err := find(ctx, name)
	if found == 0 {
		return nil, err
	}
	return l.User(ctx, found)
}

// UserDespiteBlock is like User, but also returns a user who is suspended or blocks the viewer. It reads the
// results of setSuspended, block and unblock. Two users may block each other, and each must still be able to
// undo their own block.
func (l *Lens) UserDespiteBlock(ctx context.Context, target id.ID) (*User, error) {
	return slice.Only(l.UsersDespiteBlock(ctx, []id.ID{target}))
}

// UsersDespiteBlock is UserDespiteBlock for several users, such as the results of upsertUsers.
func (l *Lens) UsersDespiteBlock(ctx context.Context, targets []id.ID) ([]*User, error) {
	if err := l.authenticateAny(ctx, fetching(cache.User.OfEach(targets)...)); err != nil {
		return nil, err
	}
	users, err := l.usersEvenSuspended(ctx, targets, anyStanding)
	FormBatch(slice.Present(users))
	return users, err
}

func (l *Lens) usersByID(ctx context.Context, ids []id.ID) ([]*User, error) {
	return l.users(ctx, ids, privacy.FindsUser)
}

func anyStanding(model.Standing) bool { return true }

// users returns each user, or nil if they are absent, deleted or suspended, or if passes rejects the viewer's
// standing with them.
func (l *Lens) users(ctx context.Context, ids []id.ID, passes func(model.Standing) bool) ([]*User, error) {
	users, err := l.usersEvenSuspended(ctx, ids, passes)
	for n, u := range users {
		if u != nil && !privacy.Present(u.row) {
			users[n] = nil
		}
	}
	return users, err
}

// usersEvenSuspended is like users, but includes suspended ones. It loads only the users who pass, so an
// outage of a hidden user's shard cannot change the response.
func (l *Lens) usersEvenSuspended(ctx context.Context, ids []id.ID, passes func(model.Standing) bool) ([]*User, error) {
	rows, err := slice.WhereKept(ids, func(user id.ID) bool { return user != 0 && passes(l.facts.Circle[user]) }, func(ids []id.ID) ([]*model.User, error) {
		return l.userRows(ctx, ids)
	})
	if err != nil {
		return nil, err
	}
	users, storage := make([]*User, len(ids)), make([]User, len(ids))
	for n, row := range rows {
		if row != nil && row.State != model.Deleted {
			storage[n] = User{row: row, lens: l}
			users[n] = &storage[n]
		}
	}
	return users, nil
}

// userRows loads users. For the archive of a suspended user, their own row is the active copy that the lens holds.
func (l *Lens) userRows(ctx context.Context, ids []id.ID) ([]*model.User, error) {
	rows, err := l.gate.features.Accounts.Users.Get(ctx, l.snapshot, ids)
	if !l.caller.EvenSuspended {
		return rows, err
	}
	return slice.Map(rows, func(row *model.User) *model.User {
		if row != nil && row.ID == l.viewer.ID {
			return l.viewer
		}
		return row
	}), err
}

func (l *Lens) userList(kind cursor.Kind, scan paging.Scan) paging.List[User] {
	return paging.List[User]{Kind: kind, Scan: scan, Batch: FormBatch[User],
		Admit: func(ctx context.Context, entries []model.Entry) ([]*User, error) {
			return l.users(ctx, model.Items(entries), privacy.ListsUser)
		},
	}
}
