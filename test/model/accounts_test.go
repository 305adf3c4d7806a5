package model

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/width"
)

type user struct {
	entity
	viewerID         opaque
	handle, password string
	// profile holds the optional fields that are set.
	profile map[string]value
}

type login struct {
	user            *user
	token, deviceID opaque
	ended           bool
}

var handleForm = regexp.MustCompile(`^[\p{L}\p{M}\p{Nd}_]{1,30}$`)

func validHandle(handle string) bool { return handleForm.MatchString(width.Fold.String(handle)) }

func (n *network) named(handle string) *user {
	return first(n.users, func(u *user) bool {
		return strings.EqualFold(width.Fold.String(u.handle), width.Fold.String(handle))
	})
}

func (v *viewer) register(input gjson.Result) value {
	handle, password := input.Get("handle").String(), input.Get("password").String()
	switch {
	case !validHandle(handle) || len(password) < 8:
		return badInput
	case v.named(handle) != nil:
		return conflict
	}
	v.users = append(v.users, &user{entity: v.newEntity(), handle: handle, password: password, profile: map[string]value{}})
	return v.logIn(handle, password)
}

func (v *viewer) logIn(handle, password string) value {
	u := v.named(handle)
	if u == nil || u.password != password {
		return invalidCredentials
	}
	l := &login{user: u}
	v.logins = append(v.logins, l)
	return fixed("Login", fields{"token": &l.token, "viewer": v.as(u).self()})
}

// logOut takes no device for the viewer's own: the API names one only once it has ended.
func (v *viewer) logOut(device gjson.Result) value {
	if device.Exists() {
		return notFound
	}
	v.login.ended = true
	return &v.login.deviceID
}

func (v *viewer) updateProfile(input gjson.Result) value {
	if year := input.Get("birthYear"); year.Type == gjson.Number && year.Int() < 1900 {
		return badInput
	}
	if handle := input.Get("handle"); handle.Exists() {
		if !validHandle(handle.String()) {
			return badInput
		}
		if owner := v.named(handle.String()); owner != nil && owner != v.me {
			return conflict
		}
		v.me.handle = handle.String()
	}
	for _, name := range []string{"displayName", "bio", "gender", "birthYear", "area"} {
		if given := input.Get(name); given.Exists() {
			v.me.profile[name] = given.Value()
		}
	}
	return v.user(v.me)
}
