package account

import (
	"context"
	"crypto/subtle"
	"strings"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	maxUserAgentBytes = 255
	maxDevices        = 1000
)

// DeviceLoggedOut is the event of a user who has push registrations, and some of whose logins have ended.
const DeviceLoggedOut outbox.Topic[id.ID] = "account.device-logged-out"

type storedLogin struct {
	hash     []byte
	lastSeen time.Time
}

func readLogins(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Login, error) {
	return db.Login.Query().Where(shard.Keyed(login.FieldID, ids...)).All(ctx)
}

func toLogin(row *ent.Login) (id.ID, *storedLogin) {
	return row.ID, &storedLogin{row.TokenHash, time.UnixMilli(row.LastSeenAt)}
}

// TouchInterval is the minimum time between two updates of a login's last_seen_at.
func (s *Service) TouchInterval() time.Duration { return min(time.Hour, s.config.LoginIdle/10) }

// Verify returns the token's user. It fails with UNAUTHENTICATED if the login has ended or the
// account is not active.
func (s *Service) Verify(ctx context.Context, snapshot *cache.Snapshot, token Token) (*model.User, error) {
	if token.Credential == model.ByLogin {
		if err := s.verifyLogin(ctx, snapshot, token); err != nil {
			return nil, err
		}
	}
	found, err := s.Users.One(ctx, snapshot, token.User)
	switch {
	case err != nil || found != nil && found.State == model.Active:
		return found, err
	case found == nil || found.State == model.Deleted:
	case token.EvenSuspended:
		active := *found
		active.State, active.Suspension = model.Active, nil
		return &active, nil
	case token.Credential == model.ByProvider || token.Credential == model.ByKey: // Such users never call logIn, so this is where they learn why.
		refusal := ErrSuspended(found.Suspension)
		refusal.Code = fault.Unauthenticated
		return nil, refusal
	}
	return nil, errInvalidToken()
}

func (s *Service) verifyLogin(ctx context.Context, snapshot *cache.Snapshot, token Token) error {
	stored, err := s.logins.One(ctx, snapshot, token.Login)
	if err != nil {
		return err
	}
	if stored == nil || token.hash != nil && subtle.ConstantTimeCompare(stored.hash, token.hash) != 1 {
		return errInvalidToken()
	}
	switch idle := s.shards.Now().Sub(stored.lastSeen); {
	case idle > s.config.LoginIdle:
		return errInvalidToken()
	case idle >= s.TouchInterval():
		// If this write fails, the request is still valid, and the next request tries again.
		_ = s.outbox.Write(ctx, token.Login.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
			tx.Stale(cache.Login.Of(token.Login))
			return tx.Login.Update().Where(shard.Keyed(login.FieldID, token.Login)).SetLastSeenAt(tx.Began.UnixMilli()).Exec(ctx)
		})
	}
	return nil
}

// LoginLasts reports whether a login has neither ended nor been idle too long. Asking does not count as using it.
func (s *Service) LoginLasts(ctx context.Context, snapshot *cache.Snapshot, of id.ID) (bool, error) {
	stored, err := s.logins.One(ctx, snapshot, of)
	return stored != nil && s.shards.Now().Sub(stored.lastSeen) <= s.config.LoginIdle, err
}

// HasEnded reports whether a token that Verify accepted earlier has since been revoked. It reads
// the database, not the cache, and returns false if the read fails. All of a server's sockets poll
// it, so concurrent calls share their SQL statements.
func (s *Service) HasEnded(ctx context.Context, token Token) bool {
	if token.Credential == model.ByLogin {
		stored, err := s.pollLogin(ctx, token.Login)
		return err == nil && stored == nil
	}
	found, err := s.pollUser(ctx, token.User)
	return err == nil && (found == nil || found.State != model.Active)
}

// IssueTokens creates a login for each user and returns the tokens. It checks no credentials.
func (s *Service) IssueTokens(ctx context.Context, order model.Order, users []id.ID, userAgent string) (map[id.ID]string, error) {
	bySlot := map[id.Slot][]id.ID{}
	for _, u := range users {
		bySlot[u.Slot()] = append(bySlot[u.Slot()], u)
	}
	tokens := make(map[id.ID]string, len(users))
	for slot, users := range bySlot {
		err := s.shards.Tx(ctx, slot, func(ctx context.Context, tx *shard.Tx) (err error) {
			auditlog.Write(tx, order, slice.Map(users, loginDeed)...)
			for _, u := range users {
				if tokens[u], err = createLogin(ctx, tx, u, userAgent); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return tokens, nil
}

func loginDeed(of id.ID) model.Deed {
	return model.Deed{Action: model.CreatedLogin, Subject: id.User.Of(of)}
}

func createLogin(ctx context.Context, tx *shard.Tx, of id.ID, userAgent string) (string, error) {
	return storeLogin(ctx, tx, &ent.Login{UserID: of, UserAgent: userAgent})
}

// storeLogin gives the row a new token, and returns that.
func storeLogin(ctx context.Context, tx *shard.Tx, row *ent.Login) (string, error) {
	bearer, token := newToken(row.UserID)
	row.ID, row.TokenHash, row.LastSeenAt = token.Login, token.hash, tx.Began.UnixMilli()
	row.UserAgent = strings.ToValidUTF8(row.UserAgent[:min(len(row.UserAgent), maxUserAgentBytes)], "")
	return bearer, tx.Create(ctx, row)
}

// Devices returns the user's unexpired logins, the most recently used first.
func (s *Service) Devices(ctx context.Context, of id.ID) ([]*model.Device, error) {
	rows, err := s.shards.For(of.Slot()).Login.Query().
		Where(shard.Keyed(login.FieldUserID, of), login.LastSeenAtGTE(s.shards.Now().Add(-s.config.LoginIdle).UnixMilli())).
		Order(ent.Desc(login.FieldLastSeenAt, login.FieldID)).Limit(maxDevices).All(ctx)
	return slice.Map(rows, func(row *ent.Login) *model.Device {
		return &model.Device{ID: row.ID, UserAgent: nilIfEmpty(row.UserAgent), LastSeenAt: time.UnixMilli(row.LastSeenAt)}
	}), err
}

// LogOut ends one of the user's logins, and with it its subscriptions. It fails
// with NOT_FOUND if the user has no such login.
func (s *Service) LogOut(ctx context.Context, of, ending id.ID) error {
	if ending.Slot() != of.Slot() {
		return fault.Missing("device")
	}
	var deleted int
	err := s.outbox.Write(ctx, of.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		tx.Stale(cache.Login.Of(ending))
		deleted, err = tx.Login.Delete().Where(shard.Keyed(login.FieldID, ending), login.UserID(of)).Exec(ctx)
		if deleted == 0 {
			return err
		}
		return announceLogOut(ctx, tx, of)
	})
	if err == nil && deleted == 0 {
		return fault.Missing("device")
	}
	return err
}

// endLogins runs the update of the user, and ends all their logins except keep. It raises
// login_epoch, so that a sign-in that is still in progress fails too.
func endLogins(ctx context.Context, tx *outbox.Tx, of, keep id.ID, update *ent.UserUpdate) error {
	if err := update.AddLoginEpoch(1).Exec(ctx); err != nil {
		return err
	}
	return deleteLogins(ctx, tx, of, login.IDNEQ(keep))
}

func deleteLogins(ctx context.Context, tx *outbox.Tx, of id.ID, which predicate.Login) error {
	ending, err := tx.Login.Query().Where(shard.Keyed(login.FieldUserID, of), which).IDs(ctx)
	if len(ending) == 0 {
		return err
	}
	tx.Stale(cache.Login.OfEach(ending)...)
	if _, err = tx.Login.Delete().Where(shard.Keyed(login.FieldID, ending...)).Exec(ctx); err != nil {
		return err
	}
	return announceLogOut(ctx, tx, of)
}

func announceLogOut(ctx context.Context, tx *outbox.Tx, of id.ID) error {
	hasDevices, err := tx.User.Query().Where(shard.Keyed(user.FieldID, of), user.PushDevicesNotNil()).Exist(ctx)
	if hasDevices {
		DeviceLoggedOut.Emit(tx, of)
	}
	return err
}

func nilIfEmpty(field string) *string {
	if field == "" {
		return nil
	}
	return &field
}
