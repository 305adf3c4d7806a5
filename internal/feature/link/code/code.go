// Package code owns the codes of short links. A code is an encrypted id: without the secret, it reveals
// neither the link's date nor the codes of other links. Only about one made-up code in 21,000 decodes, so the
// rest are rejected without a lookup.
//
// Published links depend on every constant here, and on the secret.
package code

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/kith/kith/internal/base/id"
)

// Length is the number of characters in every code.
const Length = 13

const (
	alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base     = 62

	// A code is two numbers, of six and seven digits, that a Feistel network permutes. Ids use only a small
	// part of their range, so Decode rejects a code that decrypts to a value outside that part.
	headDigits = 6
	headRange  = base * base * base * base * base * base
	tailRange  = headRange * base
	headBits   = 35
	tailBits   = 63 - headBits
	rounds     = 10

	shortestSecret = 16
)

// Codec turns ids into codes and back. It is safe for concurrent use.
type Codec struct{ block cipher.Block }

// NewCodec derives its own key from the secret, so the secret may be used for other purposes too.
func NewCodec(secret []byte) (*Codec, error) {
	if len(secret) < shortestSecret {
		return nil, errors.New("the secret for short links must have at least 16 bytes")
	}
	key, err := hkdf.Key(sha256.New, secret, nil, "kith short link codes", 16)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return &Codec{block}, nil
}

// Encode returns the one code of a positive id.
func (c *Codec) Encode(link id.ID) string {
	var scratch [aes.BlockSize]byte
	head, tail := int64(link>>tailBits)&(1<<headBits-1), int64(link)&(1<<tailBits-1)
	for round := byte(0); round < rounds; round += 2 {
		head = (head + c.mix(&scratch, round, tail)%headRange) % headRange
		tail = (tail + c.mix(&scratch, round+1, head)%tailRange) % tailRange
	}
	var code [Length]byte
	formatDigits(code[:headDigits], head)
	formatDigits(code[headDigits:], tail)
	return string(code[:])
}

// Decode returns the id of a code that Encode could have made.
func (c *Codec) Decode(code string) (id.ID, bool) {
	if len(code) != Length {
		return 0, false
	}
	head, headOK := parse(code[:headDigits])
	tail, tailOK := parse(code[headDigits:])
	if !headOK || !tailOK {
		return 0, false
	}
	var scratch [aes.BlockSize]byte
	for round := byte(rounds); round > 0; round -= 2 {
		tail = (tail + tailRange - c.mix(&scratch, round-1, head)%tailRange) % tailRange
		head = (head + headRange - c.mix(&scratch, round-2, tail)%headRange) % headRange
	}
	if head >= 1<<headBits || tail >= 1<<tailBits {
		return 0, false
	}
	link := id.ID(head<<tailBits | tail)
	return link, link != 0
}

// mix is the Feistel round function. The caller passes one scratch block for all rounds, because the block
// escapes to the heap.
//
//nolint:gosec // Neither number has its top bit set.
func (c *Codec) mix(scratch *[aes.BlockSize]byte, round byte, half int64) int64 {
	*scratch = [aes.BlockSize]byte{8: round}
	binary.BigEndian.PutUint64(scratch[:], uint64(half))
	c.block.Encrypt(scratch[:], scratch[:])
	return int64(binary.BigEndian.Uint64(scratch[:]) >> 1)
}

func formatDigits(digits []byte, n int64) {
	for i := len(digits) - 1; i >= 0; i-- {
		digits[i], n = alphabet[n%base], n/base
	}
}

func parse(digits string) (n int64, ok bool) {
	for i := range len(digits) {
		digit := strings.IndexByte(alphabet, digits[i])
		if digit < 0 {
			return 0, false
		}
		n = n*base + int64(digit)
	}
	return n, true
}
