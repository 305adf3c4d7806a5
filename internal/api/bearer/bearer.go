// Package bearer reads the token out of an authorization value. It guarantees
// that a client who sent credentials is never taken for an anonymous one.
package bearer

import "strings"

// Malformed is what Token returns for credentials that are not a bearer token. It contains a space, so it
// never equals a real token.
const Malformed = "not a bearer token"

// Token returns the token of "Bearer TOKEN", nothing for an empty value, and
// Malformed for any other.
func Token(authorization string) string {
	authorization = strings.TrimSpace(authorization)
	if authorization == "" {
		return ""
	}
	scheme, token, found := strings.Cut(authorization, " ")
	if !found || !strings.EqualFold(scheme, "Bearer") {
		return Malformed
	}
	return strings.TrimSpace(token)
}
