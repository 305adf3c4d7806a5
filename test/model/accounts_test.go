package model

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/width"
)

type user struct {
	entity
	viewerID, walletID opaque
	// adjusted is the sum of the admins' adjustments to the user's wallet.
	adjusted         int64
	adjustments      int
	handle, password string
	// profile holds the optional fields that are set.
	profile    map[string]value
	custom     custom
	badges     []string
	externalID string

	terms terms
	// goneHour is when the account was deleted.
	goneHour int

	phone, window                                             string
	private, findable, openToMessages, admin, suspended, gone bool
	// preferences has only the kinds of which something is turned off.
	preferences map[string]preference
}

// login holds the credentials of a request: a user's token, or a key. Only the former are among the
// network's logins.
type login struct {
	user             *user
	token, deviceID  opaque
	ended, madeByKey bool
	key              *apiKey
	// actAs is the Kith-Act-As header, which names user.
	actAs string
}

var handleForm = regexp.MustCompile(`^[\p{L}\p{M}\p{Nd}_]{1,30}$`)

func validHandle(handle string) bool { return handleForm.MatchString(width.Fold.String(handle)) }

func (n *network) named(handle string) *user {
	return first(n.users, func(u *user) bool {
		return !u.gone && (folded(u.handle) == folded(handle) || u.phone != "" && u.phone == handle)
	})
}

func folded(name string) string { return strings.ToLower(width.Fold.String(name)) }

// matchesSearch reports whether the handle or the display name matches a search.
func (u *user) matchesSearch(search string, match func(name, part string) bool) bool {
	name, _ := u.profile["displayName"].(string)
	return match(folded(u.handle), folded(search)) || match(folded(name), folded(search))
}

func hasWordStarting(name, start string) bool { return strings.Contains(" "+name, " "+start) }

func (v *viewer) register(input gjson.Result) value {
	handle, password := input.Get("handle").String(), input.Get("password").String()
	switch {
	case !validHandle(handle) || len(password) < 8:
		return badInput
	case v.named(handle) != nil:
		return conflict
	}
	phone := input.Get("phone").String()
	if phone != "" && !v.useCode(input, "REGISTER") {
		return invalidCredentials
	}
	if v.named(phone) != nil {
		return conflict
	}
	return v.startLogin(v.addUser(handle, password, phone))
}

func (n *network) addUser(handle, password, phone string) *user {
	u := &user{entity: n.newEntity(), handle: handle, password: password, phone: phone, window: "ALL", profile: map[string]value{}}
	n.users = append(n.users, u)
	return u
}

// confirms reports whether a password confirms a change to the account. One that has no password
// needs none.
func (u *user) confirms(password string) bool { return u.password == "" || password == u.password }

func (v *viewer) logIn(handle, password string) value {
	u := v.named(handle)
	if u == nil || u.password != password {
		return invalidCredentials
	}
	return v.startLogin(u)
}

func (v *viewer) startLogin(u *user) value {
	if u.suspended {
		return forbidden
	}
	l := &login{user: u}
	v.logins = append(v.logins, l)
	return fixed("Login", fields{"token": &l.token, "viewer": v.as(u).self()})
}

// logOut ends the viewer's current login. Any device id gets NOT_FOUND: the model learns a device's
// id only when its login ends, so the test never sends the id of a live one.
func (v *viewer) logOut(device gjson.Result) value {
	if device.Exists() {
		return notFound
	}
	v.login.ended = true
	return &v.login.deviceID
}

func (v *viewer) updateProfile(input gjson.Result) value {
	if avatar := input.Get("avatarId"); avatar.Exists() {
		return v.setAvatar(avatar)
	}
	if refused := refusesCustom(input); refused != nil {
		return refused
	}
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
	v.me.setProfile(input)
	return v.user(v.me)
}

func (u *user) setProfile(input gjson.Result) {
	u.custom = u.custom.merged(input)
	for _, name := range []string{"displayName", "bio", "gender", "birthYear", "area"} {
		if given := input.Get(name); given.Exists() {
			u.profile[name] = given.Value()
		}
	}
}

func (v *viewer) updatePrivacy(input gjson.Result) value {
	v.me.window = stringOr(input.Get("historyWindow"), v.me.window)
	if findable := input.Get("findableByPhone"); findable.Exists() {
		v.me.findable = findable.Bool()
	}
	if policy := input.Get("messagePolicy"); policy.Exists() {
		v.me.openToMessages = policy.Str == "ANYONE"
	}
	v.setPrivate(input.Get("isPrivate"))
	return v.self()
}

func (v *viewer) setPrivate(private gjson.Result) {
	if private.IsBool() {
		v.me.private = private.Bool()
	}
	for _, u := range v.users {
		if asked := v.requests[pair{u, v.me}]; asked > 0 && !v.me.private {
			v.accept(u, asked)
		}
	}
}

func (n *network) endLogins(of *user, but *login) {
	for _, l := range n.logins {
		l.ended = l.ended || l.user == of && l != but
	}
}

func (v *viewer) changePassword(args gjson.Result) value {
	if !v.me.confirms(args.Get("currentPassword").String()) {
		return invalidCredentials
	}
	v.me.password = args.Get("newPassword").String()
	v.endLogins(v.me, v.login)
	return v.self()
}

func (v *viewer) deleteAccount(password string) value {
	if !v.me.confirms(password) {
		return invalidCredentials
	}
	v.me.gone, v.me.goneHour = true, v.hours
	v.endLogins(v.me, nil)
	return &v.me.id
}

// erase applies the erasure of deleted users, which the servers finish when the outbox drains.
func (n *network) erase() {
	for _, u := range where(n.users, func(u *user) bool { return u.gone }) {
		for _, other := range n.users {
			n.unfollow(pair{u, other})
			n.unfollow(pair{other, u})
			delete(n.mutes, pair{other, u})
			n.endFriendRequests(u, other)
		}
		n.eraseChats(u)
		n.eraseFromCommunities(u)
		n.reports = where(n.reports, n.outlastsErasures)
		for _, p := range n.posts {
			delete(p.likes, u)
			if p.poll != nil {
				delete(p.poll.votes, u)
			}
		}
		for _, c := range n.comments {
			delete(c.likes, u)
			c.deleted = c.deleted || c.author == u
		}
	}
}
