package test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/crypto/bcrypt"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const anyNotification = `subscription { notificationAdded { cursor } }`

func secondLogin(w *kit.World, u *kit.User) *kit.User {
	return w.Client(w.Client("").Must(logIn, kit.Vars{"who": u.Handle, "password": kit.Password}).Get("logIn.token").String())
}

func TestDevicesAreListedEndedAndLapse(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const devices = `{ viewer { devices { id userAgent isCurrent } } }`
		ann := w.User("ann")
		lost, idle := secondLogin(w, ann), secondLogin(w, ann)
		listed := ann.Must(devices, nil).Get("viewer.devices")
		kit.Equal(t, "devices", listed.Get("[#.isCurrent,0.userAgent]").Raw, `[[false,false,true],"Go-http-client/1.1"]`)
		end := `mutation($id: ID) { logOut(deviceId: $id) }`
		w.User("bob").Fails("NOT_FOUND", end, kit.Vars{"id": listed.Get("1.id").String()})
		ann.Must(end, kit.Vars{"id": listed.Get("1.id").String()})
		lost.Fails("UNAUTHENTICATED", whoAmI, nil)

		for range 2 {
			w.Advance(50 * 24 * time.Hour)
			ann.Must(whoAmI, nil)
		}
		idle.Fails("UNAUTHENTICATED", whoAmI, nil)
		kit.Equal(t, "devices left", ann.Must(devices, nil).Get("viewer.devices.#").Int(), 1)
		_, err := w.App().Upkeep(t.Context())
		kit.Equal(t, "error", err, nil)
		kit.Equal(t, "rows left", kit.Must(w.App().Shards.For(slotOf(ann)).Login.Query().Count(t.Context())), 1)
	})
}

func TestNewPasswordEndsOtherLoginsEvenOneUnderWay(t *testing.T) {
	kit.Run(t, func(_ *testing.T, w *kit.World) {
		ann := w.User("ann")
		other := secondLogin(w, ann)
		socket := other.On(0).Subscribe(anyNotification, nil)
		slow := w.Servers[0].Hold(`^BEGIN`)
		wait := meanwhile(func() {
			w.Client("").On(0).Fails("INVALID_CREDENTIALS", logIn, kit.Vars{"who": "ann", "password": kit.Password})
		})
		slow.Reached()
		ann.On(1).Must(`mutation($old: String) { changePassword(currentPassword: $old, newPassword: "another horse") { id } }`, kit.Vars{"old": kit.Password})
		slow.Release()
		wait()
		socket.Ends("")
		other.Fails("UNAUTHENTICATED", whoAmI, nil)
		ann.Must(whoAmI, nil)
	})
}

func TestImportedHashIsUpgradedWhenItSignsIn(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		hash, err := bcrypt.GenerateFromPassword([]byte(kit.Password), bcrypt.MinCost)
		kit.Equal(t, "error", err, nil)
		importLines(t, w, "users", usersHeader, "ann,,,,"+string(hash))
		kit.Equal(t, "before", w.Traces("$2a$"), []string{"users.password_hash"})
		atOnce(4, func(int) { secondLogin(w, &kit.User{Handle: "ann"}) })
		kit.Equal(t, "after", w.Traces("$2a$"), nil)
		secondLogin(w, &kit.User{Handle: "ann"}).Must(whoAmI, nil)
	})
}

func TestMadeUpTokensLeaveNothingLastingInTheCache(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		steps := w.Servers[0].Record(func() {
			w.Client("kith_"+strings.Repeat("A", 48)).On(0).Fails("UNAUTHENTICATED", `{ feed { nodes { id } } }`, nil)
		})
		kit.Equal(t, "rounds of minting", len(slices.DeleteFunc(steps, func(s kit.Step) bool { return s.Text != "cache Mint" })) <= 1, true)
		kit.Equal(t, "versions of the made-up user", w.Traces(":u0", ":r0", ":l0", ":a0"), nil)
	})
}

// provider is an app's identity provider, which publishes one key at a time.
type provider struct {
	world *kit.World
	mu    sync.Mutex
	kid   string
	key   ed25519.PrivateKey
}

func startProvider(t *testing.T, w *kit.World) *provider {
	p := &provider{world: w}
	p.rotate("first")
	server := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, _ *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		_, _ = fmt.Fprintf(answer, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, p.kid, base64.RawURLEncoding.EncodeToString(p.key[ed25519.SeedSize:]))
	}))
	t.Cleanup(server.Close)
	for _, s := range w.Servers {
		s.Restart(func(o *app.Options, _ *app.ServeOptions) {
			o.JWKS, o.JWTIssuer, o.JWTAudience = server.URL, "https://id.example", "kith"
		})
	}
	return p
}

func (p *provider) rotate(kid string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.kid = kid
	_, p.key, _ = ed25519.GenerateKey(nil)
}

func (p *provider) claims(changed jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{"iss": "https://id.example", "aud": "kith", "sub": "42", "iat": p.world.Now().Unix(), "exp": p.world.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changed)
	return claims
}

func (p *provider) client(changed jwt.MapClaims) *kit.User {
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, p.claims(changed))
	token.Header["kid"] = p.kid
	signed, _ := token.SignedString(p.key)
	return p.world.Client(signed)
}

func TestProvidersTokensSignInAndMakeOneAccount(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		p := startProvider(t, w)
		idOf := func(u *kit.User) string {
			return u.Must(`{ viewer { user { id } } }`, nil).Get("viewer.user.id").String()
		}
		ann, ids := p.client(jwt.MapClaims{"preferred_username": "ann", "name": "Ann Lee"}), make([]string, 8)
		atOnce(len(ids), func(n int) { ids[n] = idOf(ann) })
		kit.Equal(t, "accounts", len(slices.Compact(slices.Clone(ids))), 1)
		kit.Equal(t, "names", ann.Must(`{ viewer { user { handle displayName } } }`, nil).Get("viewer.user").Raw, `{"handle":"ann","displayName":"Ann Lee"}`)
		twin := p.client(jwt.MapClaims{"sub": "43", "preferred_username": "ann"}).Must(whoAmI, nil).Get("viewer.user.handle").String()
		kit.Equal(t, "a taken name is made up", strings.HasPrefix(twin, "user_"), true)
		ann.Fails("FORBIDDEN", `mutation { changePassword(newPassword: "a way around") { id } }`, nil)

		unsigned, _ := jwt.NewWithClaims(jwt.SigningMethodNone, p.claims(nil)).SignedString(jwt.UnsafeAllowNoneSignatureType)
		byPublicKey, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, p.claims(nil)).SignedString([]byte(p.key[ed25519.SeedSize:]))
		for _, refused := range []*kit.User{
			p.client(jwt.MapClaims{"iss": "https://other.example"}), p.client(jwt.MapClaims{"aud": "other"}), p.client(jwt.MapClaims{"sub": ""}),
			p.client(jwt.MapClaims{"exp": w.Now().Unix() - 1}), p.client(jwt.MapClaims{"exp": nil}), w.Client(unsigned), w.Client(byPublicKey),
		} {
			refused.Fails("UNAUTHENTICATED", whoAmI, nil)
		}

		p.rotate("second")
		rotated := p.client(nil).On(0)
		atOnce(16, func(int) { kit.Equal(t, "under the next key", idOf(rotated), ids[0]) })
		ann.On(0).Fails("UNAUTHENTICATED", whoAmI, nil)

		leaving := p.client(nil).On(0)
		leaving.Must(`mutation { deleteAccount }`, nil)
		leaving.Fails("UNAUTHENTICATED", whoAmI, nil)
		p.client(jwt.MapClaims{"iat": w.Now().Unix() + 20}).On(0).Fails("UNAUTHENTICATED", whoAmI, nil)
		w.Advance(time.Minute)
		kit.Equal(t, "a later token starts anew", idOf(p.client(nil).On(0)) != ids[0], true)
		p.client(jwt.MapClaims{"exp": w.Now().Unix() + 3}).On(0).Subscribe(anyNotification, nil).Ends("")
		w.CheckIsClean()
	})
}

func TestNewPasswordStopsAThiefWhoIsBindingTheirNumber(t *testing.T) {
	kit.Run(t, func(_ *testing.T, w *kit.World) {
		ann, code := w.User("ann"), w.Code(otherPhone, "CHANGE_PHONE")
		thief := secondLogin(w, ann).On(0)
		slow := w.Servers[0].Hold(`FROM claims`)
		wait := meanwhile(func() {
			thief.Fails("INVALID_CREDENTIALS", changePhone, kit.Vars{"phone": otherPhone, "code": code, "password": kit.Password})
		})
		slow.Reached()
		ann.On(1).Must(`mutation($old: String) { changePassword(currentPassword: $old, newPassword: "another horse") { id } }`, kit.Vars{"old": kit.Password})
		slow.Release()
		wait()
		w.Client("").Fails("INVALID_CREDENTIALS", logInWithCode, kit.Vars{"phone": otherPhone, "code": w.Code(otherPhone, "LOG_IN")})
	})
}
