// Package device owns push registrations. One is live only while its login lasts and its user is the last to have
// registered its token. Both are checked for each push, so a registration that a crash, a race or an older server has left
// behind gets none.
//
// A user's row lists their registrations. Whoever queues a push reads that row anyway, so learning that someone has no
// device costs nothing more.
package device

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pushclaim"
	"github.com/kith/kith/ent/pushregistration"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/sign"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/pushservice"
	"github.com/kith/kith/internal/store/shard"
)

// Service adds, finds and removes registrations.
type Service struct {
	shards   *shard.Set
	cache    *cache.Cache
	outbox   *outbox.Outbox
	accounts *account.Service
	services *pushservice.Client
	claimKey sign.Key
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, accounts *account.Service, services *pushservice.Client) *Service {
	s := &Service{shards, c, o, accounts, services, sign.Derive(shards.Secret(), "push token")}
	account.DeviceLoggedOut.Background(o, "registrations", s.removeLoggedOut)
	return s
}

func rowsOf(ctx context.Context, db *shard.DB, user id.ID) ([]*ent.PushRegistration, error) {
	return db.PushRegistration.Query().Where(shard.Keyed(pushregistration.FieldUserID, user)).All(ctx)
}

func toRegistration(row *ent.PushRegistration) *model.PushRegistration {
	return &model.PushRegistration{
		ID: row.ID, User: row.UserID, Login: row.LoginID, Locale: row.Locale,
		Address: model.PushAddress{Provider: row.Provider, Token: row.Token, PublicKey: row.PublicKey, AuthSecret: row.AuthSecret},
	}
}

// All returns the user's registrations as stored.
func (s *Service) All(ctx context.Context, user id.ID) ([]*model.PushRegistration, error) {
	rows, err := rowsOf(ctx, s.shards.For(user.Slot()), user)
	return slice.Map(rows, toRegistration), err
}

// Live is a registration that may be pushed to.
type Live struct {
	*model.PushRegistration
	row *ent.PushRegistration
}

// Live returns nil unless the registration is live. If it is stored but has ended, Live removes it.
func (s *Service) Live(ctx context.Context, registration id.ID) (*Live, error) {
	row, err := s.shards.For(registration.Slot()).PushRegistration.Query().Where(shard.Keyed(pushregistration.FieldID, registration)).Only(ctx)
	if err != nil {
		return nil, ent.MaskNotFound(err)
	}
	loggedIn, err := s.isLoggedIn(ctx, row)
	if err != nil {
		return nil, err
	}
	owns, err := s.shards.For(row.ClaimID.Slot()).PushClaim.Query().Where(shard.Keyed(pushclaim.FieldID, row.ClaimID), pushclaim.UserID(row.UserID)).Exist(ctx)
	if err != nil {
		return nil, err
	}
	if !loggedIn || !owns {
		return nil, s.removeAsRead(ctx, row)
	}
	return &Live{toRegistration(row), row}, nil
}

func (s *Service) isLoggedIn(ctx context.Context, row *ent.PushRegistration) (bool, error) {
	if row.LoginID == 0 {
		return true, nil
	}
	return s.accounts.LoginLasts(ctx, s.cache.Snapshot(), row.LoginID)
}

// Drop removes a registration whose token the push service no longer knows.
func (s *Service) Drop(ctx context.Context, gone *Live) error { return s.removeAsRead(ctx, gone.row) }
