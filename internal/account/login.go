package account

import (
	"context"
	"crypto/subtle"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/shard"
	"github.com/kith/kith/internal/text"
)

const maxUserAgentBytes = 255

type storedLogin struct{ hash []byte }

func readLogins(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Login, error) {
	return db.Login.Query().Where(shard.Keyed(login.FieldID, ids...)).All(ctx)
}

func toLogin(row *ent.Login) (id.ID, *storedLogin) { return row.ID, &storedLogin{row.TokenHash} }

// Verify fails with UNAUTHENTICATED unless the token belongs to a live login.
func (s *Service) Verify(ctx context.Context, snapshot *cache.Snapshot, token Token) error {
	stored, err := s.logins.One(ctx, snapshot, token.Login)
	if err == nil && (stored == nil || subtle.ConstantTimeCompare(stored.hash, token.hash[:]) != 1) {
		return errDeadToken()
	}
	return err
}

// LogIn returns a new token. It fails alike, and as slowly, for a wrong password
// and for an account that does not exist.
func (s *Service) LogIn(ctx context.Context, handle, password, userAgent string) (string, error) {
	if err := text.Characters(longestPassword).Check("password", password); err != nil {
		return "", err
	}
	found, err := s.byHandle(ctx, handle)
	if err != nil {
		return "", err
	}
	if found == nil {
		found = &ent.User{}
	}
	matched, err := s.passwords.matches(ctx, password, found.PasswordHash)
	if err != nil {
		return "", err
	}
	if !matched {
		return "", fault.New(fault.InvalidCredentials, "The handle or the password is wrong.")
	}
	tokens, err := s.IssueTokens(ctx, []id.ID{found.ID}, userAgent)
	return tokens[found.ID], err
}

// IssueTokens signs the users in without asking for proof.
func (s *Service) IssueTokens(ctx context.Context, users []id.ID, userAgent string) (map[id.ID]string, error) {
	bySlot := map[id.Slot][]id.ID{}
	for _, u := range users {
		bySlot[u.Slot()] = append(bySlot[u.Slot()], u)
	}
	tokens := make(map[id.ID]string, len(users))
	for slot, users := range bySlot {
		err := s.shards.Tx(ctx, slot, func(ctx context.Context, tx *shard.Tx) (err error) {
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

func createLogin(ctx context.Context, tx *shard.Tx, of id.ID, userAgent string) (string, error) {
	bearer, token := newToken(of)
	userAgent = strings.ToValidUTF8(userAgent[:min(len(userAgent), maxUserAgentBytes)], "")
	return bearer, tx.Login.Create().SetID(token.Login).SetSlot(tx.Slot).SetUserID(of).
		SetTokenHash(token.hash[:]).SetUserAgent(userAgent).SetCreatedAt(tx.Began.UnixMilli()).Exec(ctx)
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
		return err
	})
	if err == nil && deleted == 0 {
		return fault.Missing("device")
	}
	return err
}
