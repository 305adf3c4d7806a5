package test

import (
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

const (
	register      = `mutation($input: RegisterInput!) { register(input: $input) { token viewer { isAdmin user { handle displayName } } } }`
	logIn         = `mutation($who: String!, $password: String!) { logIn(identifier: $who, password: $password) { token viewer { unreadNotificationCount } } }`
	updateProfile = `mutation($input: UpdateProfileInput!) { updateProfile(input: $input) { handle displayName bio birthYear } }`
	whoAmI        = `{ viewer { user { handle } } }`
)

func registration(handle string) kit.Vars {
	return kit.Vars{"input": kit.Vars{"handle": handle, "password": kit.Password}}
}

func TestRegisterLogInAndLogOut(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		nobody := w.Client("")
		kit.Equal(t, "anonymous viewer", nobody.Must(whoAmI, nil).Raw, `{"viewer":null}`)
		made := nobody.Must(register, registration("Ann")).Get("register")
		kit.Equal(t, "new account", made.Get("viewer").Raw, `{"isAdmin":false,"user":{"handle":"Ann","displayName":"Ann"}}`)
		first := w.Client(made.Get("token").String())

		wrong := nobody.Fails("INVALID_CREDENTIALS", logIn, kit.Vars{"who": "ann", "password": "wrong password"})
		unknown := nobody.Fails("INVALID_CREDENTIALS", logIn, kit.Vars{"who": "nobody", "password": "wrong password"})
		kit.Equal(t, "an unknown account", unknown.Raw, wrong.Raw)

		login := w.Client("a dead token").Must(logIn, kit.Vars{"who": "ＡＮＮ", "password": kit.Password}).Get("logIn")
		kit.Equal(t, "the result is read as the new login", login.Get("viewer").Raw, `{"unreadNotificationCount":0}`)
		second := w.Client(login.Get("token").String())

		first.On(1).Must(whoAmI, nil)
		first.On(0).Must(`mutation { logOut }`, nil)
		first.On(1).Fails("UNAUTHENTICATED", whoAmI, nil)
		kit.Equal(t, "the other login", second.Must(whoAmI, nil).Get("viewer.user.handle").String(), "Ann")
		second.Fails("NOT_FOUND", `mutation { logOut(deviceId: "device_1") }`, nil)

		forged := second.Token[:len(second.Token)-4] + "AAAA"
		w.Client(forged).Fails("UNAUTHENTICATED", whoAmI, nil)
	})
}

func TestNoSecretIsStored(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		db := w.App().Shards.For(slotOf(ann))
		hash := kit.Must(db.User.Query().Only(t.Context())).PasswordHash
		kit.Equal(t, "the password is an argon2id hash", strings.HasPrefix(hash, "$argon2id$") && !strings.Contains(hash, kit.Password), true)
		stored := kit.Must(db.Login.Query().Only(t.Context())).TokenHash
		kit.Equal(t, "the token is a SHA-256 hash", len(stored) == 32 && !strings.Contains(ann.Token, string(stored)), true)
	})
}

func TestHandlesIgnoreCaseAndWidthAndNothingElse(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		nobody := w.Client("")
		for _, handle := range []string{"rené", "rene", "パン", "バン", "हिन्दी", "107", "_", strings.Repeat("界", 30)} {
			kit.Equal(t, "as it was sent", nobody.Must(register, registration(handle)).Get("register.viewer.user.handle").String(), handle)
		}
		for _, twin := range []string{"RENÉ", "rene\u0301", "ｒｅｎｅ", "ﾊﾟﾝ", "１０７"} {
			nobody.Fails("CONFLICT", register, registration(twin))
		}
		for _, bad := range []string{"", "two words", "a-", ".a", "a..b", "a+b", "@ann", "\u0301a", "a\u3164", "🙂", "a\x00"} {
			kit.Equal(t, "field", nobody.Fails("BAD_USER_INPUT", register, registration(bad)).Get("extensions.field").String(), "handle")
		}
	})
}

func TestUpdateProfile(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		edit := func(input kit.Vars) string {
			return ann.Must(updateProfile, kit.Vars{"input": input}).Get("updateProfile").Raw
		}
		kit.Equal(t, "set", edit(kit.Vars{"displayName": "Ann", "bio": "<b>hi</b>'; --", "birthYear": 1990}),
			`{"handle":"ann","displayName":"Ann","bio":"<b>hi</b>'; --","birthYear":1990}`)
		kit.Equal(t, "omitted stays, null clears", edit(kit.Vars{"handle": "anna", "displayName": nil, "bio": nil}),
			`{"handle":"anna","displayName":"anna","bio":null,"birthYear":1990}`)

		ann.Fails("CONFLICT", updateProfile, kit.Vars{"input": kit.Vars{"handle": "BOB", "bio": "half"}})
		ann.Fails("BAD_USER_INPUT", updateProfile, kit.Vars{"input": kit.Vars{"handle": nil}})
		ann.Fails("BAD_USER_INPUT", updateProfile, kit.Vars{"input": kit.Vars{"birthYear": 9999, "bio": "half"}})
		kit.Equal(t, "nothing half-written", edit(kit.Vars{}), `{"handle":"anna","displayName":"anna","bio":null,"birthYear":1990}`)

		kit.Equal(t, "the old handle", bob.Must(`{ user(handle: "ann") { id } }`, nil).Raw, `{"user":null}`)
		w.Client("").Fails("INVALID_CREDENTIALS", logIn, kit.Vars{"who": "ann", "password": kit.Password})
		w.Client("").Must(logIn, kit.Vars{"who": "anna", "password": kit.Password})
		bob.Must(rename, kit.Vars{"handle": "ann"})
		kit.Equal(t, "its new owner", ann.Must(`{ user(handle: "ann") { id } }`, nil).Get("user.id").String(), bob.ID)
		w.CheckIsClean()
	})
}
