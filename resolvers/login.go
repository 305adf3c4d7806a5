package resolvers

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
)

func (m mutation) RequestPhoneCode(ctx context.Context, phone string, purpose model.PhoneCodePurpose) (*model.PhoneCodeRequest, error) {
	if err := m.refuseActing(ctx); err != nil {
		return nil, err
	}
	if purpose == model.ToRegister && m.config.SignUpClosed {
		return nil, errSignUpClosed()
	}
	if err := m.limiter.ChargeSignUp(ctx, caller.From(ctx).Address); err != nil {
		return nil, err
	}
	return m.features.Accounts.RequestCode(ctx, phone, purpose)
}

func errSignUpClosed() error {
	return fault.New(fault.Forbidden, "Signing up is closed on this server. Accounts come from the app that it belongs to.")
}

// refuseActing fails if the request has the header Kith-Act-As, with a key or without one.
func (m mutation) refuseActing(ctx context.Context) (err error) {
	if caller.From(ctx).ActAs != "" {
		_, err = m.lens(ctx).InPerson(ctx)
	}
	return err
}

// signIn charges the rate limit for an attempt, and then makes it. identifier names the account whose password
// is tried, if any.
func (m mutation) signIn(ctx context.Context, identifier string, attempt func(userAgent string) (string, error)) (*view.Login, error) {
	if err := m.refuseActing(ctx); err != nil {
		return nil, err
	}
	from := caller.From(ctx)
	if err := m.limiter.ChargeSignIn(ctx, from.Address, identifier); err != nil {
		return nil, err
	}
	token, err := attempt(from.UserAgent)
	if err != nil {
		return nil, err
	}
	return m.loginOf(ctx, token), nil
}

// loginOf returns a new token even if its viewer cannot be read.
func (m mutation) loginOf(ctx context.Context, token string) *view.Login {
	viewer, err := m.features.Lens(token).Viewer(ctx)
	graphql.AddError(ctx, err)
	return &view.Login{Token: token, Viewer: viewer}
}

func (m mutation) Register(ctx context.Context, input graph.RegisterInput) (*view.Login, error) {
	if m.config.SignUpClosed {
		return nil, errSignUpClosed()
	}
	return m.signIn(ctx, "", func(userAgent string) (string, error) {
		return m.features.Accounts.Register(ctx, account.Registration{
			Handle: input.Handle, DisplayName: input.DisplayName, Password: input.Password, Phone: input.Phone, Code: input.Code, UserAgent: userAgent,
		})
	})
}

func (m mutation) LogIn(ctx context.Context, identifier, password string) (*view.Login, error) {
	return m.signIn(ctx, m.features.Accounts.Canonical(identifier), func(userAgent string) (string, error) {
		return m.features.Accounts.LogIn(ctx, identifier, password, userAgent)
	})
}

func (m mutation) LogInWithCode(ctx context.Context, phone, code string) (*view.Login, error) {
	return m.signIn(ctx, "", func(userAgent string) (string, error) {
		return m.features.Accounts.LogInWithCode(ctx, phone, code, userAgent)
	})
}

func (m mutation) ResetPassword(ctx context.Context, phone, code, newPassword string) (*view.Login, error) {
	return m.signIn(ctx, "", func(userAgent string) (string, error) {
		return m.features.Accounts.ResetPassword(ctx, phone, code, newPassword, userAgent)
	})
}

func (m mutation) LogOut(ctx context.Context, deviceID *string) (*string, error) {
	viewer, err := m.lens(ctx).InPerson(ctx)
	ending := viewer.Login
	switch {
	case err != nil:
		return nil, err
	case deviceID != nil:
		ending = id.Device.Parse(*deviceID)
	case viewer.Credential != model.ByLogin:
		return nil, fault.New(fault.Forbidden, "This token is the identity provider's, and lasts until it expires. Sign out there, and drop it.")
	}
	return new(id.Global{Kind: id.Device, ID: ending}.String()), m.features.Accounts.LogOut(ctx, viewer.User, ending)
}

// chargeGuess charges the rate limit for a password attempt, so that a stolen token cannot be used to guess
// the password quickly.
func (m mutation) chargeGuess(ctx context.Context, viewer id.ID) error {
	return m.limiter.ChargeSignIn(ctx, caller.From(ctx).Address, "@"+id.Global{Kind: id.User, ID: viewer}.String())
}

// mayChangeSignIn refuses a key, and a token from the identity provider. Its holder must not set a password or a
// phone, which would give them access after the key is revoked or the token expires. With sign-up closed, the same
// holds for an account that so far only the operator's backend can sign in.
func (m mutation) mayChangeSignIn(ctx context.Context, viewer model.Principal) error {
	switch {
	case viewer.Credential == model.ByKey:
		return view.ErrNotInPerson()
	case viewer.Credential != model.ByLogin:
		return fault.New(fault.Forbidden, "This account signs in through the identity provider. Change its password and phone there.")
	case !m.config.SignUpClosed:
		return nil
	}
	if has, err := m.features.Accounts.HasPasswordOrPhone(ctx, viewer.User); has || err != nil {
		return err
	}
	return fault.New(fault.Forbidden, "This account signs in through the app that it belongs to. Change its password and phone there.")
}

func (m mutation) ChangePassword(ctx context.Context, currentPassword *string, newPassword string) (*view.Viewer, error) {
	return m.asViewer(ctx, func(viewer model.Principal) error {
		if err := cmp.Or(m.mayChangeSignIn(ctx, viewer), m.chargeGuess(ctx, viewer.User)); err != nil {
			return err
		}
		return m.features.Accounts.ChangePassword(ctx, viewer.User, viewer.Login, currentPassword, newPassword)
	})
}

func (m mutation) ChangePhone(ctx context.Context, phone, code string, password *string) (*view.Viewer, error) {
	return m.asViewer(ctx, func(viewer model.Principal) error {
		if err := cmp.Or(m.mayChangeSignIn(ctx, viewer), m.chargeGuess(ctx, viewer.User)); err != nil {
			return err
		}
		return m.features.Accounts.ChangePhone(ctx, viewer.User, phone, code, password)
	})
}
