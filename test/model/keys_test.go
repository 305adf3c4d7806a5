package model

import (
	"slices"

	"github.com/tidwall/gjson"
)

// apiKey is a key of the product's own backend.
type apiKey struct {
	name      string
	id, token opaque
	scopes    []string
	revoked   bool
}

var (
	// scopeOf has the scope that a key alone needs for a root field.
	scopeOf = map[string]string{
		"upsertUsers": "users", "createLogin": "users", "deleteUser": "users", "events": "events",
		"admin": "moderate", "reports": "moderate", "resolveReport": "moderate", "removeContent": "moderate", "setSuspended": "moderate",
		"endLogins": "moderate", "replayEvents": "moderate", "retryWebhooks": "moderate",
	}
	adminFields     = []string{"deleteUser", "adjustWallet", "setAdmin", "revokeKey"}
	signInFields    = []string{"register", "logIn", "requestPhoneCode", "logInWithCode", "resetPassword"}
	ownerOnlyFields = []string{"logOut", "changePassword", "changePhone", "deleteAccount", "registerPush", "unregisterPush"}
	anonymousFields = []string{"viewer", "node", "nodes", "post", "topic", "user", "community", "searchPosts", "searchCommunities", "searchTopics"}
)

func (k *apiKey) has(scope string) bool { return k != nil && slices.Contains(k.scopes, scope) }

// alone returns the credentials of a key that acts for nobody.
func (k *apiKey) alone() *login { return &login{key: k, token: k.token} }

// isDead reports whether the token is one that the servers no longer accept.
func (l *login) isDead() bool { return l.ended || l.key != nil && l.key.revoked }

func (v *viewer) usesKey() bool    { return v.login != nil && v.login.key != nil }
func (v *viewer) isKeyAlone() bool { return v.usesKey() && v.login.actAs == "" }
func (v *viewer) isAdmin() bool    { return v.me.admin && !v.usesKey() }

// isNobody reports whether the viewer is an anonymous reader or a key alone.
func (v *viewer) isNobody() bool { return v.me.born == 0 }

func (v *viewer) seesExternalID(owner *user) bool { return v.usesKey() || v.isAdmin() || owner == v.me }

func (v *viewer) externalID(id string, owner *user) value {
	return unless(id == "" || !v.seesExternalID(owner), id)
}

// ownerOnly refuses a field of Viewer to a key that acts for the user.
func (v *viewer) ownerOnly(shown value) value {
	if v.usesKey() {
		return forbidden
	}
	return shown
}

// refuses returns the refusal that the viewer's credentials get for a root field, or nil.
func (v *viewer) refuses(name string, args gjson.Result) value {
	l, signsIn := v.login, slices.Contains(signInFields, name)
	switch {
	case l == nil:
		return unless(signsIn || slices.Contains(anonymousFields, name) && !args.Get("phone").Exists(), unauthenticated)
	case l.isDead():
		return unless(signsIn, unauthenticated)
	case v.isKeyAlone():
		return unless(signsIn || name == "user" || name == "viewer" || l.key.has(scopeOf[name]), forbidden)
	case l.actAs != "" && !l.key.has("act"):
		return forbidden
	case v.isNobody() || v.me.gone || v.me.suspended:
		return unauthenticated
	case v.usesKey() && (signsIn || slices.Contains(ownerOnlyFields, name)):
		return forbidden
	case slices.Contains(adminFields, name) || scopeOf[name] == "moderate":
		return unless(v.isAdmin(), forbidden)
	default:
		return unless(scopeOf[name] == "", forbidden)
	}
}
