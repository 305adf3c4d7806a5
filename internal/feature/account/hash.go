package account

import (
	"regexp"
	"strings"

	"github.com/alexedwards/argon2id"
	"golang.org/x/crypto/bcrypt"

	"github.com/kith/kith/internal/base/fault"
)

// Limits on an imported password hash. Anyone can make a server compute an account's hash by trying
// to log in, so one may cost about a second at most.
const (
	maxBcryptCost     = 14
	maxArgonMemoryKiB = 128 * 1024
	maxArgonPasses    = 10
	maxArgonLanes     = 16
	minArgonSaltBytes = 8
	minArgonKeyBytes  = 16
	maxHashBytes      = 255
)

var bcryptForm = regexp.MustCompile(`^\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}$`)

// checkHash accepts the hashes that Passwords can verify. Its errors never quote the hash.
func checkHash(field, hash string) error {
	switch {
	case bcryptForm.MatchString(hash):
		if cost, err := bcrypt.Cost([]byte(hash)); err != nil || cost > maxBcryptCost {
			return fault.BadInput(field, "%s must have a bcrypt cost from %d to %d.", field, bcrypt.MinCost, maxBcryptCost)
		}
		return nil
	case strings.HasPrefix(hash, "$argon2id$") && len(hash) <= maxHashBytes:
		if params, _, _, err := argon2id.DecodeHash(hash); err == nil {
			return checkArgon(field, params)
		}
	}
	return fault.BadInput(field, "%s must be a whole argon2id ($argon2id$v=19$...) or bcrypt ($2a$, $2b$, $2y$) hash.", field)
}

func checkArgon(field string, p *argon2id.Params) error {
	if p.Memory > maxArgonMemoryKiB || p.Iterations < 1 || p.Iterations > maxArgonPasses || p.Parallelism < 1 || p.Parallelism > maxArgonLanes {
		return fault.BadInput(field, "%s must have m up to %d, t from 1 to %d and p from 1 to %d.", field, maxArgonMemoryKiB, maxArgonPasses, maxArgonLanes)
	}
	if p.SaltLength < minArgonSaltBytes || p.KeyLength < minArgonKeyBytes {
		return fault.BadInput(field, "%s must have a salt of at least %d bytes and a key of at least %d.", field, minArgonSaltBytes, minArgonKeyBytes)
	}
	return nil
}
