package account

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	row "github.com/kith/kith/ent/identity"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/account/identity"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// This file handles users who sign in through the app's own identity provider. A token's subject is its
// user's external id, and the account is created on the first request unless one has that id already.
//
// An identity row links the subject to the account. It outlasts the account, to keep old tokens from making
// a new one. It is also all that an account of the first release has in place of an external id.

func readIdentities(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Identity, error) {
	return db.Identity.Query().Where(shard.Keyed(row.FieldID, ids...)).All(ctx)
}

// subjectHash identifies one subject of the provider.
type subjectHash []byte

func (s *Service) hashSubject(subject string) subjectHash {
	return s.codeKey.Sum([]byte(s.config.Provider.Issuer() + "\x00" + subject))
}

// key returns the id of the subject's identity row.
func (h subjectHash) key() id.ID { return id.Read([]byte(h)) & id.Max }

// userIn returns the user whom the identity, which may be nil, links the subject to.
func (h subjectHash) userIn(known *ent.Identity) id.ID {
	if known == nil || !bytes.Equal(known.SubjectHash, h) {
		return 0
	}
	return known.UserID
}

func (s *Service) identifyByProvider(ctx context.Context, snapshot *cache.Snapshot, bearer string) (Token, error) {
	claims, err := s.config.Provider.Verify(bearer)
	if err != nil {
		return Token{}, err
	}
	subject := s.hashSubject(claims.Subject)
	known, err := s.identities.One(ctx, snapshot, subject.key())
	if err != nil {
		return Token{}, err
	}
	user := subject.userIn(known)
	if guess := s.Users.Guess(user); user != 0 && (guess == nil || guess.ExternalID == "") {
		user, err = s.completeAccount(ctx, snapshot, user, claims.Subject)
	}
	if user == 0 && err == nil {
		user, err = s.linkSubject(ctx, subject, claims)
	}
	if user == 0 || err != nil {
		return Token{}, cmp.Or(err, errInvalidToken())
	}
	return TokenFor(model.Principal{User: user, Credential: model.ByProvider, Expires: claims.ExpiresAt.Time}), nil
}

// completeAccount gives a linked account its subject as its external id, if it has none. It returns the user,
// or zero if they have been deleted.
func (s *Service) completeAccount(ctx context.Context, snapshot *cache.Snapshot, user id.ID, subject string) (id.ID, error) {
	fits := text.CheckExternalID("sub", subject) == nil
	found, err := s.Users.One(ctx, snapshot, user)
	switch {
	case found == nil:
		return 0, err
	case found.State == model.Deleted:
		return 0, s.endIdentities(ctx, user)
	case found.ExternalID != "" || found.State != model.Active || !fits:
		return user, nil
	}
	err = s.claimFor(ctx, user, user, model.Active, []claimKey{externalClaim(subject)}, func(ctx context.Context, tx *outbox.Tx) (*ent.UserUpdate, error) {
		current, err := lockRow(ctx, tx, user)
		if err != nil {
			return nil, err
		}
		update := updateUser(tx, user)
		return update, setExternalID(current, subject, update)
	})
	if fault.Is(err, fault.Conflict) { // The user keeps the account that they have been using.
		return user, nil
	}
	return user, err
}

// mayCreate reports whether a token may make an account for a subject who has none. known is nil at their
// first request. After a deletion, the token must be newer than that. Otherwise the requests that an app still
// sends after deleteAccount would create another account. A token without iat counts as a day old.
func (s *Service) mayCreate(known *ent.Identity, claims *identity.Claims) bool {
	issued := s.shards.Now().Add(-day)
	if claims.IssuedAt != nil {
		issued = claims.IssuedAt.Add(-identity.ClockSkew)
	}
	return known == nil || issued.UnixMilli() > known.EndedAt
}

// linkSubject finds or creates the account of a subject, and stores the identity. It returns zero if there is
// no account and the token may not make one. An app sends its first requests all at once, and they all get the
// same account. The handle and the display name that the provider suggests are set afterwards.
func (s *Service) linkSubject(ctx context.Context, subject subjectHash, claims *identity.Claims) (user id.ID, err error) {
	key, made := subject.key(), false
	newRow := func(slot id.Slot, known *ent.Identity) (*ent.User, error) {
		if !s.mayCreate(known, claims) {
			return nil, errInvalidToken()
		}
		return &ent.User{Handle: randomHandleInSlot(slot)}, nil
	}
	if text.CheckExternalID("sub", claims.Subject) == nil {
		user, made, err = s.findOrCreateExternal(ctx, claims.Subject, func() (*ent.User, error) {
			known, err := s.shards.For(key.Slot()).Identity.Query().Where(shard.Keyed(row.FieldID, key)).Only(ctx)
			if ent.MaskNotFound(err) != nil {
				return nil, err
			}
			return newRow(externalClaim(claims.Subject).slot, known)
		})
		if err != nil {
			return 0, err
		}
	}
	var linked id.ID
	err = s.outbox.Write(ctx, key.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Identity.Of(key))
		tx.Queue(shard.OnlyNew(shard.Insert(tx.Tx, &ent.Identity{ID: key, SubjectHash: subject})))
		known, err := tx.Identity.Query().Where(shard.Keyed(row.FieldID, key), shard.Locked).Only(ctx)
		if err != nil || known.UserID != 0 {
			linked = subject.userIn(known)
			return err
		}
		linked = user
		if linked == 0 { // The subject is too long for an external id, so the identity alone leads to the account.
			fresh, err := newRow(tx.Slot, known)
			if err != nil {
				return err
			}
			fresh.ID = tx.NewID()
			linked, made = fresh.ID, true
			if err := insertUser(ctx, tx, nil, fresh); err != nil {
				return err
			}
		}
		return tx.Identity.Update().Where(shard.Keyed(row.FieldID, key)).SetUserID(linked).Exec(ctx)
	})
	if err == nil && made && (user == 0 || user == linked) {
		// A name that is missing, invalid or taken is no reason to refuse the user.
		_ = s.UpdateProfile(ctx, linked, ProfileChange{Handle: model.Change[string]{Set: true, Value: &claims.PreferredUsername}})
		_ = s.UpdateProfile(ctx, linked, ProfileChange{DisplayName: model.Change[string]{Set: true, Value: &claims.Name}})
	}
	return linked, err
}

// findBySubjects returns the accounts that identities link the subjects to, if those have no external id.
func (s *Service) findBySubjects(ctx context.Context, subjects []string) (map[string]id.ID, error) {
	if s.config.Provider == nil || len(subjects) == 0 {
		return nil, nil
	}
	hashes := slice.Map(subjects, s.hashSubject)
	known, err := shard.ByID(s.shards, readIdentities, identityByID)(ctx, slice.Map(hashes, subjectHash.key))
	if err != nil {
		return nil, err
	}
	linked := slice.Map(hashes, func(h subjectHash) id.ID { return h.userIn(known[h.key()]) })
	users, err := slice.WhereKept(linked, func(user id.ID) bool { return user != 0 }, func(ids []id.ID) ([]*ent.User, error) {
		rows, err := s.claimantsByID(ctx, ids)
		return slice.Map(ids, func(user id.ID) *ent.User { return rows[user] }), err
	})
	found := map[string]id.ID{}
	for n, u := range users {
		if u != nil && u.State != model.Deleted && (u.ExternalID == nil || string(u.ExternalID) == subjects[n]) {
			found[subjects[n]] = u.ID
		}
	}
	return found, err
}

func identityByID(known *ent.Identity) (id.ID, *ent.Identity) { return known.ID, known }

// linkBeforeLeaving gives an identity to a user who has an external id but has sent no token yet, so that their
// deletion has one to end. Otherwise a token from before the deletion would make them a new account.
func (s *Service) linkBeforeLeaving(ctx context.Context, of id.ID) error {
	if s.config.Provider == nil {
		return nil
	}
	leaving, err := s.userRow(ctx, of)
	if leaving == nil || leaving.ExternalID == nil {
		return err
	}
	subject := s.hashSubject(string(leaving.ExternalID))
	key := subject.key()
	return s.outbox.Write(ctx, key.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Identity.Of(key))
		tx.Queue(shard.OnlyNew(shard.Insert(tx.Tx, &ent.Identity{ID: key, SubjectHash: subject})))
		return tx.Identity.Update().Where(shard.Keyed(row.FieldID, key), row.UserID(0)).SetUserID(of).Exec(ctx)
	})
}

// endIdentities unlinks a deleted user's identities, which may be in any slot.
func (s *Service) endIdentities(ctx context.Context, of id.ID) error {
	keys, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		return db.Identity.Query().Where(row.UserID(of)).IDs(ctx)
	})
	for n := 0; n < len(keys) && err == nil; n++ {
		err = s.outbox.Write(ctx, keys[n].Slot(), func(ctx context.Context, tx *outbox.Tx) error {
			tx.Stale(cache.Identity.Of(keys[n]))
			return tx.Identity.Update().Where(shard.Keyed(row.FieldID, keys[n]), row.UserID(of)).SetUserID(0).SetEndedAt(tx.Began.UnixMilli()).Exec(ctx)
		})
	}
	return err
}

// randomHandleInSlot returns a random handle whose claim is in the slot.
func randomHandleInSlot(slot id.Slot) string {
	for {
		if handle := "user_" + strings.ToLower(rand.Text()[:12]); handleClaim(handle).slot == slot {
			return handle
		}
	}
}
