package faults

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // x5t is defined as a SHA-1 hash.
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/kith/kith/test/kit"
)

// provider is an identity provider.
type provider struct {
	t     *testing.T
	key   *rsa.PrivateKey
	flags []string
}

// startProvider starts a provider. An odd one publishes its key in the format of older Auth0 tenants,
// next to malformed keys.
func startProvider(t *testing.T, odd bool) *provider {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	encode := base64.RawURLEncoding.EncodeToString
	good := kit.Vars{"kty": "RSA", "kid": "good", "use": "sig", "alg": "RS256", "n": encode(key.N.Bytes()), "e": "AQAB"}
	var malformed []kit.Vars
	if odd {
		template := &x509.Certificate{SerialNumber: big.NewInt(1)}
		certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
		must(t, err)
		good["x5c"], good["x5t"] = [][]byte{certificate}, encode(fmt.Appendf(nil, "%X", sha1.Sum(certificate))) //nolint:gosec // As above.
		malformed = []kit.Vars{{"kty": "RSA", "kid": "broken", "n": "!", "e": "AQAB"}, {"kty": "EC", "kid": "mistyped", "x": 1}}
	}
	keys, err := json.Marshal(kit.Vars{"keys": append(malformed, good)})
	must(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(keys) }))
	t.Cleanup(server.Close)
	return &provider{t, key, []string{"--jwks-url", server.URL, "--jwt-issuer", "https://id.example", "--jwt-audience", "my-app"}}
}

// token returns a signed token that has the app's name in the given claim.
func (p *provider) token(keyID, claim, app string) string { return p.tokenOf("42", keyID, claim, app) }

func (p *provider) tokenOf(subject, keyID, claim, app string) string {
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{"iss": "https://id.example", "sub": subject, "exp": time.Now().Add(time.Hour).Unix(), claim: app})
	token.Header["kid"] = keyID
	signed, err := token.SignedString(p.key)
	must(p.t, err)
	return signed
}

func (s *server) refusalOf(token string) string {
	return s.answer(token, `{ viewer { user { id } } }`, nil).Code()
}

func TestOddKeysSpoilNoOtherAndARefusalsCauseIsLogged(t *testing.T) {
	t.Parallel()
	p := startProvider(t, true)
	s := embedded(t).start(0, p.flags...)
	kit.Equal(t, "a token of the good key", s.refusalOf(p.token("good", "aud", "my-app")), "")
	refused := []string{p.token("broken", "aud", "my-app"), p.token("good", "client_id", "my-app")}
	for _, token := range refused {
		kit.Equal(t, "the refusal", s.refusalOf(token), "UNAUTHENTICATED")
	}
	s.stop()
	log := s.stderr.String()
	contains(t, log, "[broken: ", "[mistyped: ", "key not found", "aud claim is required")
	kit.Equal(t, "warnings of the keys", strings.Count(log, "skipping keys"), 1)
	for _, part := range strings.Split(strings.Join(refused, "."), ".") {
		kit.Equal(t, "a part of a token is in the log", strings.Contains(log, part), false)
	}
}

func TestAnotherClaimCanStandInForTheAudience(t *testing.T) {
	t.Parallel()
	p := startProvider(t, false)
	for _, claim := range []string{"client_id", "azp"} {
		s := embedded(t).start(0, append(p.flags, "--jwt-audience-claim", claim)...)
		kit.Equal(t, "tokens by "+claim+" for this app, for another, and by aud alone", []string{
			s.refusalOf(p.token("good", claim, "my-app")), s.refusalOf(p.token("good", claim, "other")), s.refusalOf(p.token("good", "aud", "my-app")),
		}, []string{"", "UNAUTHENTICATED", "UNAUTHENTICATED"})
	}
}
