package model

import (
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
)

// Principal is the user whom a request acts as, and how that was established.
type Principal struct {
	User       id.ID
	Credential Credential
	// Login is set for ByLogin, and the credential lasts only as long as that login.
	Login id.ID
	// Expires is set for ByProvider.
	Expires time.Time
}

// OperatorAs returns the principal with which Kith itself reads what a user would see.
func OperatorAs(user id.ID) Principal { return Principal{User: user, Credential: ByOperator} }
