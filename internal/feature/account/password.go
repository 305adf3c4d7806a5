package account

import (
	"context"
	"crypto/rand"
	"runtime"
	"strings"
	"sync"

	"github.com/alexedwards/argon2id"
	"github.com/rivo/uniseg"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/sync/semaphore"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/text"
)

const (
	shortestPassword = 8
	longestPassword  = 256

	// PasswordMemory is argon2id's cost in KiB, with two passes: OWASP's minimum.
	PasswordMemory = 19 * 1024
)

// Passwords hashes and checks passwords, a few at a time, so that a flood of
// sign-ins takes neither all the memory nor all the processors.
type Passwords struct {
	params *argon2id.Params
	// turns limits how many hashes are computed at once.
	turns *semaphore.Weighted
	// decoy is a hash to check when there is no real one, so that the response time does not reveal
	// whether an account exists or has a password.
	decoy func() (string, error)
}

// NewPasswords returns a hasher with the cost of memoryKiB.
func NewPasswords(memoryKiB uint32) *Passwords {
	params := &argon2id.Params{Memory: memoryKiB, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}
	return &Passwords{
		params: params,
		turns:  semaphore.NewWeighted(int64(min(max(runtime.GOMAXPROCS(0)/2, 1), 8))),
		decoy:  sync.OnceValues(func() (string, error) { return argon2id.CreateHash(rand.Text(), params) }),
	}
}

func (p *Passwords) hash(ctx context.Context, field, password string) (string, error) {
	if err := text.Characters(longestPassword).Check(field, password); err != nil {
		return "", err
	}
	if uniseg.GraphemeClusterCount(password) < shortestPassword {
		return "", fault.BadInput(field, "%s must have at least %d characters.", field, shortestPassword)
	}
	return p.create(ctx, password)
}

// upgrade takes a password that matched the stored hash. It returns that hash if it uses the
// current algorithm and parameters, and otherwise a new one.
func (p *Passwords) upgrade(ctx context.Context, password, stored string) (string, error) {
	if params, _, _, err := argon2id.DecodeHash(stored); err == nil && *params == *p.params {
		return stored, nil
	}
	return p.create(ctx, password)
}

func (p *Passwords) create(ctx context.Context, password string) (string, error) {
	if err := p.turns.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer p.turns.Release(1)
	return argon2id.CreateHash(password, p.params)
}

// matches checks a password against a hash. The hash is empty for an account without a password,
// and may be a bcrypt hash for an imported account.
func (p *Passwords) matches(ctx context.Context, password, hash string) (matched bool, err error) {
	if err := p.turns.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer p.turns.Release(1)
	if strings.HasPrefix(hash, "$2") {
		return bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) == nil, nil
	}
	if hash == "" {
		if hash, err = p.decoy(); err != nil {
			return false, err
		}
	}
	return argon2id.ComparePasswordAndHash(password, hash)
}
