package model

import (
	"cmp"
	"time"

	"github.com/kith/kith/internal/base/id"
)

// Credential is how a caller has proved who they are.
type Credential int

// The kinds of credential.
const (
	// Anonymous is no credential at all.
	Anonymous Credential = iota
	// ByLogin is a token that Kith issued.
	ByLogin
	// ByProvider is a token of the app's identity provider.
	ByProvider
	// ByOperator is Kith itself acting for a user: in a command, or to compose a push.
	ByOperator
	// ByKey is a key of the operator's backend, alone or acting for a user.
	ByKey
)

// Principal is the user whom a request acts as, and how that was established.
type Principal struct {
	// User is zero for a key that acts for nobody.
	User       id.ID
	Credential Credential
	// Login is set for ByLogin, and the credential lasts only as long as that login.
	Login id.ID
	// Expires is set for ByProvider.
	Expires time.Time
	// Key, KeyName and Scopes are set for ByKey.
	Key     id.ID
	KeyName string
	Scopes  Scopes
	// EvenSuspended lets a suspended user read as if they were not.
	EvenSuspended bool
}

// IsKeyAlone reports whether the caller is a key that acts for nobody.
func (p Principal) IsKeyAlone() bool { return p.Credential == ByKey && p.User == 0 }

// Client returns what the caller's use of the server counts against: their key, or else their account.
func (p Principal) Client() id.ID { return cmp.Or(p.Key, p.User) }

// OperatorAs returns the principal with which Kith itself reads what a user would see.
func OperatorAs(user id.ID) Principal { return Principal{User: user, Credential: ByOperator} }

// ExporterOf is OperatorAs for writing a user's archive, which a suspended user gets too.
func ExporterOf(user id.ID) Principal {
	return Principal{User: user, Credential: ByOperator, EvenSuspended: true}
}
