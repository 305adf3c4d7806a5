package code

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kith/kith/internal/base/id"
)

func codec(t testing.TB, letter string) *Codec {
	t.Helper()
	c, err := NewCodec([]byte(strings.Repeat(letter, 32)))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPublishedCodesNeverChange(t *testing.T) {
	if got := codec(t, "a").Encode(1234567890123456789); got != "DeOCS7UcvCmIY" {
		t.Errorf("got %s", got)
	}
}

func TestShortSecretIsRefused(t *testing.T) {
	if _, err := NewCodec([]byte("short")); err == nil {
		t.Error("accepted")
	}
}

func TestNeighboursShareNothing(t *testing.T) {
	c, seen := codec(t, "a"), map[[2]int]bool{}
	for n := range id.ID(2000) {
		for place, digit := range c.Encode(1<<60 + n) {
			seen[[2]int{place, int(digit)}] = true
		}
	}
	if len(seen) != Length*base {
		t.Errorf("consecutive ids use %d of %d digits in their places", len(seen), Length*base)
	}
}

func TestMadeUpCodesRarelyDecode(t *testing.T) {
	c, other, random, decoded := codec(t, "a"), codec(t, "b"), rand.New(rand.NewPCG(1, 2)), 0
	for n := range id.ID(50_000) {
		altered := []byte(c.Encode(n + 1))
		place := random.IntN(Length)
		altered[place] = alphabet[(strings.IndexByte(alphabet, altered[place])+1+random.IntN(base-1))%base]
		for _, code := range []string{string(altered), other.Encode(n + 1)} {
			if _, ok := c.Decode(code); ok {
				decoded++
			}
		}
	}
	if decoded > 20 {
		t.Errorf("%d of 100,000 decode", decoded)
	}
}

func FuzzOneSpellingEach(f *testing.F) {
	c := codec(f, "a")
	f.Add(int64(1), "")
	f.Add(int64(id.Max), c.Encode(0))
	f.Add(int64(1<<tailBits), "0"+c.Encode(7))
	f.Add(int64(1<<tailBits-1), "------界----")
	f.Fuzz(func(t *testing.T, n int64, code string) {
		if got, ok := c.Decode(c.Encode(id.ID(n))); n > 0 && (!ok || got != id.ID(n)) {
			t.Errorf("%d came back as %d, %t", n, got, ok)
		}
		if got, ok := c.Decode(code); ok && (got <= 0 || c.Encode(got) != code) {
			t.Errorf("%q decodes to %d", code, got)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	c := codec(b, "a")
	code := c.Encode(1 << 60)
	for b.Loop() {
		c.Decode(code)
	}
}
