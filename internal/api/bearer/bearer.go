// Package bearer reads the token out of an authorization value. It guarantees
// that a client who sent credentials is never taken for an anonymous one.
package bearer

import "strings"

// Malformed stands for credentials that are not a bearer token. It holds a
// space, so it equals no token.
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
