package cursor

import (
	"testing"

	"github.com/kith/kith/internal/base/id"
)

func codec(t testing.TB, secret string) *Codec {
	c, err := NewCodec([]byte(secret))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCursorBelongsToOneListOfOneDeployment(t *testing.T) {
	ours := codec(t, "ours")
	text := ours.List(Followers, 1).Encode(id.Max)
	if position, ok := codec(t, "ours").List(Followers, 1).Decode(text); !ok || position != id.Max {
		t.Errorf("after a restart %q is %d, %t", text, position, ok)
	}
	for name, list := range map[string]List{
		"kind": ours.List(Following, 1), "owner": ours.List(Followers, 2), "deployment": codec(t, "theirs").List(Followers, 1),
	} {
		if _, ok := list.Decode(text); ok {
			t.Errorf("another %s took the cursor", name)
		}
	}
}

func TestNeighboursLookUnrelated(t *testing.T) {
	list := codec(t, "ours").List(Posts, 0)
	a, b := list.Encode(1<<60), list.Encode(1<<60+1)
	if a[:4] == b[:4] || a[len(a)-4:] == b[len(b)-4:] {
		t.Errorf("%q and %q give their positions away", a, b)
	}
}

func FuzzDecode(f *testing.F) {
	list := codec(f, "ours").List(Posts, 0)
	valid := list.Encode(42)
	for _, seed := range []string{valid, valid[:21] + "\n", valid + "=", "", "AAAAAAAAAAAAAAAAAAAAAA"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if position, ok := list.Decode(text); ok != (text == valid) || ok && position != 42 {
			t.Errorf("%q decodes to %d, %t", text, position, ok)
		}
	})
}
