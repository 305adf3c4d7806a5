package identity

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/MicahParks/jwkset"
)

const maxKeySetBytes = 4 << 20

// keyFilter is an HTTP transport that removes from a fetched key set everything that is not needed
// to verify a signature. Without it, the library would reject the whole set for one key that it
// cannot read, or for one malformed field that Kith does not use, such as the hexadecimal x5t of
// older Auth0 tenants.
type keyFilter struct {
	*http.Transport
	log *slog.Logger
	// reported holds the last warning, so that it is not logged again at every fetch.
	reported atomic.Value
}

// publicKey holds the fields of a JWK that are needed to verify a signature.
type publicKey struct {
	Type      jwkset.KTY `json:"kty"`
	ID        string     `json:"kid"`
	Algorithm jwkset.ALG `json:"alg"`
	Curve     jwkset.CRV `json:"crv"`
	X         string     `json:"x"`
	Y         string     `json:"y"`
	N         string     `json:"n"`
	E         string     `json:"e"`
}

func (f *keyFilter) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := f.Transport.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	var published struct{ Keys []json.RawMessage }
	err = json.NewDecoder(io.LimitReader(response.Body, maxKeySetBytes)).Decode(&published)
	_ = response.Body.Close() // All that is needed has been read.
	if err != nil {
		return nil, fmt.Errorf("the answer is not a JSON Web Key Set: %w", err)
	}
	usable, err := json.Marshal(f.usable(published.Keys))
	if err != nil {
		return nil, err
	}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(usable)), int64(len(usable))
	return response, nil
}

func (f *keyFilter) usable(published []json.RawMessage) (set jwkset.JWKSMarshal) {
	var skipped string
	for _, text := range published {
		key, err := readKey(text)
		if err != nil {
			skipped += fmt.Sprintf("[%s: %v]", key.KID, err)
			continue
		}
		set.Keys = append(set.Keys, key)
	}
	previous := f.reported.Swap(skipped)
	if previous != skipped && skipped != "" {
		f.log.Warn("skipping keys of the identity provider that cannot be read", "keys", skipped)
	}
	return set
}

func readKey(text json.RawMessage) (jwkset.JWKMarshal, error) {
	var k publicKey
	err := json.Unmarshal(text, &k)
	key := jwkset.JWKMarshal{KTY: k.Type, KID: k.ID, ALG: k.Algorithm, CRV: k.Curve, X: k.X, Y: k.Y, N: k.N, E: k.E}
	if err == nil {
		_, err = jwkset.NewJWKFromMarshal(key, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
	}
	return key, err
}
