package view

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/apikey"
	"github.com/kith/kith/internal/model"
)

// This file handles the keys of the operator's backend. A key alone is nobody: its lens has a viewer with no id,
// and only the methods that call authenticateAny accept it. A key that acts for a user has that user's lens.

const externalPrefix = "external:"

// ActingAs makes the lens that of the user whom a Kith-Act-As header names, if there is such a header.
func (l *Lens) ActingAs(header string) *Lens {
	l.actAs = header
	return l
}

func errNeedsActingKey() error {
	return fault.New(fault.Forbidden, "Kith-Act-As needs a key with the scope act as the bearer token.")
}

func errKeyAlone() error {
	return fault.New(fault.Forbidden, `A key alone reads no content and is no user. Name one in the header "Kith-Act-As: ID" or "Kith-Act-As: external:ID".`)
}

func (l *Lens) verifyKey(ctx context.Context, token apikey.Token, alsoFetch func(id.ID) []cache.Key) (err error) {
	accounts := l.gate.features.Accounts
	user := id.User.Parse(l.actAs)
	encoded, byExternalID := strings.CutPrefix(l.actAs, externalPrefix)
	externalID, decodeErr := url.PathUnescape(encoded)
	if byExternalID {
		user = accounts.GuessByExternalID(externalID)
	}
	keys := []cache.Key{cache.APIKey.Of(token.Key)}
	if user != 0 {
		keys = append(keys, viewerKeys(user, alsoFetch)...)
	}
	l.snapshot.Peek(ctx, keys...)
	if l.caller, err = l.gate.features.Keys.Verify(ctx, l.snapshot, token); err != nil {
		return err
	}
	if err := l.admission.admit(ctx, l.caller); err != nil {
		return err
	}
	l.facts.AllExternalIDs = true
	switch {
	case l.actAs == "":
		l.viewer = &model.User{}
		return nil
	case !l.caller.Scopes.Has(model.ActForUsers):
		return errNeedsActingKey()
	case byExternalID && decodeErr != nil:
		return fault.New(fault.Unauthenticated, "The external id in Kith-Act-As must be percent-encoded.")
	case byExternalID:
		found, err := accounts.ByExternalIDs(ctx, l.snapshot, []string{externalID})
		if err != nil {
			return err
		}
		user = found[0]
	}
	l.caller.User = user
	l.viewer, err = accounts.Verify(ctx, l.snapshot, account.TokenFor(l.caller))
	if refusal, _ := errors.AsType[*fault.Error](err); refusal != nil && refusal.Code == fault.Unauthenticated && refusal.Suspension == nil {
		return fault.New(fault.Unauthenticated, `Kith-Act-As names no account. Give a user's id, or "external:" and their external id.`)
	} else if err != nil {
		return err
	}
	return l.loadFacts(ctx, viewerKeys(user, alsoFetch))
}

// Caller is Principal that also accepts a key alone.
func (l *Lens) Caller(ctx context.Context) (model.Principal, error) {
	if err := l.authenticateAny(ctx, nil); err != nil {
		return model.Principal{}, err
	}
	return l.caller, nil
}

// hasScope reports whether the caller is a key with the scope. A request that acts for a user is that user's,
// and has no scope.
func (l *Lens) hasScope(scope model.Scopes) bool {
	return l.caller.IsKeyAlone() && l.caller.Scopes.Has(scope)
}

// RequireScope fails with FORBIDDEN unless the caller is a key with the scope, and acts for nobody.
func (l *Lens) RequireScope(ctx context.Context, scope model.Scopes) error {
	err := l.authenticateAny(ctx, nil)
	if err == nil && !l.hasScope(scope) {
		return fault.New(fault.Forbidden, "This needs a key with the scope "+scope.String()+", without Kith-Act-As.")
	}
	return err
}

// InPerson is Principal for what only the users themselves may read or change: their password, phone, logins and
// archive, and whether their account exists. It fails with FORBIDDEN for a key that acts for them.
func (l *Lens) InPerson(ctx context.Context) (model.Principal, error) {
	caller, err := l.Principal(ctx)
	if err == nil && caller.Credential == model.ByKey {
		return model.Principal{}, ErrNotInPerson()
	}
	return caller, err
}

// ErrNotInPerson returns the error of InPerson.
func ErrNotInPerson() error {
	return fault.New(fault.Forbidden, "A key that acts for a user cannot touch their password, phone, logins or archive, or delete them.")
}
