// Package account owns users, their handles, passwords and logins. A handle has
// one owner whatever races or crashes, and no password or token is stored.
package account

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/shard"
)

// Service reads and changes accounts.
type Service struct {
	shards    *shard.Set
	outbox    *outbox.Outbox
	passwords *Passwords
	logins    *cache.Table[storedLogin]

	// Users holds the profiles.
	Users *cache.Table[model.User]
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, passwords *Passwords) *Service {
	return &Service{
		shards: shards, outbox: o, passwords: passwords,
		logins: cache.NewTable(c, cache.Login, shard.ByID(shards, readLogins, toLogin), func(*storedLogin) int { return 64 }),
		Users:  cache.NewTable(c, cache.User, shard.ByID(shards, readUsers, toUser), userBytes),
	}
}

func readUsers(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.User, error) {
	return db.User.Query().Where(shard.Keyed(user.FieldID, ids...)).All(ctx)
}

func toUser(row *ent.User) (id.ID, *model.User) {
	u := &model.User{
		ID: row.ID, Handle: row.Handle, DisplayName: row.Handle, IsAdmin: row.IsAdmin,
		Bio: row.Bio, Gender: row.Gender, Area: row.Area, BirthYear: row.BirthYear,
	}
	if row.DisplayName != nil {
		u.DisplayName = *row.DisplayName
	}
	return row.ID, u
}

func userBytes(u *model.User) int {
	bytes := 96 + len(u.Handle) + len(u.DisplayName)
	for _, optional := range []*string{u.Bio, u.Gender, u.Area} {
		if optional != nil {
			bytes += 16 + len(*optional)
		}
	}
	return bytes
}

// row returns nil if there is no such user.
func (s *Service) row(ctx context.Context, of id.ID) (*ent.User, error) {
	row, err := s.shards.For(of.Slot()).User.Query().Where(shard.Keyed(user.FieldID, of)).Only(ctx)
	return row, ent.MaskNotFound(err)
}

// Registration is what a new user gives.
type Registration struct {
	Handle      string
	DisplayName *string
	Password    string
	UserAgent   string
}

// Register makes an account and returns a token for it. It fails with CONFLICT if
// the handle is taken.
func (s *Service) Register(ctx context.Context, r Registration) (token string, err error) {
	profile := ProfileChange{
		Handle:      model.Change[string]{Set: true, Value: &r.Handle},
		DisplayName: model.Change[string]{Value: r.DisplayName},
	}
	if err := profile.check(s.shards.Now()); err != nil {
		return "", err
	}
	hash, err := s.passwords.hash(ctx, "password", r.Password)
	if err != nil {
		return "", err
	}
	// The user takes the slot of their first handle, so that account, claim and
	// login commit together.
	handle := handleClaim(r.Handle)
	err = retryClaimRaces(func() error {
		stale, err := s.free(ctx, handle, 0)
		if err != nil {
			return err
		}
		return s.outbox.Write(ctx, handle.slot, func(ctx context.Context, tx *outbox.Tx) error {
			newcomer := tx.NewID()
			tx.Stale(cache.User.Of(newcomer), cache.FollowCounts.Of(newcomer))
			if err := handle.take(ctx, tx.Tx, stale, newcomer, 0); err != nil {
				return err
			}
			err := tx.User.Create().SetID(newcomer).SetSlot(tx.Slot).
				SetHandle(r.Handle).SetNillableDisplayName(r.DisplayName).SetPasswordHash(hash).Exec(ctx)
			if err == nil {
				token, err = createLogin(ctx, tx.Tx, newcomer, r.UserAgent)
			}
			return err
		})
	})
	return token, err
}

// SetAdmin grants or revokes the admin role.
func (s *Service) SetAdmin(ctx context.Context, of id.ID, admin bool) error {
	return s.outbox.Write(ctx, of.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.User.Of(of))
		return tx.User.Update().Where(shard.Keyed(user.FieldID, of)).SetIsAdmin(admin).Exec(ctx)
	})
}

// Each calls visit with every user, a page at a time, until it fails.
func (s *Service) Each(ctx context.Context, visit func([]*model.User) error) error {
	const pageSize = 20_000
	for _, db := range s.shards.All() {
		for after := id.ID(0); ; {
			rows, err := db.User.Query().Where(user.IDGT(after)).Order(user.ByID()).Limit(pageSize).All(ctx)
			if err != nil {
				return err
			}
			if len(rows) == 0 {
				break
			}
			page := make([]*model.User, len(rows))
			for n, row := range rows {
				after, page[n] = toUser(row)
			}
			if err := visit(page); err != nil {
				return err
			}
		}
	}
	return nil
}

func errDeadToken() error {
	return fault.New(fault.Unauthenticated, "The token is not valid, or its login has ended. Log in again.")
}
