package id

import (
	"testing"
	"time"
)

func TestIDsRiseWhateverTheClockDoes(t *testing.T) {
	generator, now := NewGenerator(ServerNodes-1), time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC)
	var last ID
	for n := range 1000 {
		next := generator.Next(now.Add(-time.Duration(n%3)*time.Hour), 255)
		if next <= last || next.Slot() != 255 || next.Time().Before(now) || next.Time().After(generator.Latest()) {
			t.Fatalf("%d, in slot %d at %v, follows %d", next, next.Slot(), next.Time(), last)
		}
		last = next
	}
	if ahead := last.Time().Sub(now); ahead != 31*time.Millisecond {
		t.Errorf("1,000 ids ran %v ahead, want 32 to a millisecond", ahead)
	}
}

func TestImportsOwnTheIDsAboveEveryServer(t *testing.T) {
	at, generator := Earliest().Add(time.Hour), NewGenerator(ServerNodes-1)
	var highest ID
	for range 32 {
		highest = generator.Next(at, 7)
	}
	first, last := Imported(at, 7, 0), Imported(at, 7, ImportsPerMilli-1)
	if first != highest+1 || last.Slot() != 7 || !last.Time().Equal(at) || (last+1).Slot() != 8 {
		t.Errorf("servers end at %d, and imports run from %d to %d", highest, first, last)
	}
}

func TestSlotOfNeverChanges(t *testing.T) {
	if slot := SlotOf([]byte("abc")); slot != 0xba {
		t.Errorf("got slot %d", slot)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"post_1y2p0ij32e8e7", "post_1y2p0ij32e8e8", "user_01", "user_+1", "user_-1", "user_A", "_1", "post", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if global := Parse(text); global != (Global{}) && (global.ID <= 0 || global.String() != text) {
			t.Errorf("%q is a second spelling of %v", text, global)
		}
	})
}

func FuzzGlobalRoundTrip(f *testing.F) {
	f.Add(int64(1<<53 + 1))
	f.Add(int64(Max))
	f.Fuzz(func(t *testing.T, number int64) {
		want := ID(max(number, 0))
		text := Global{Post, ID(number)}.String()
		if Post.Parse(text) != want || User.Parse(text) != 0 || Read(want.Append(nil)) != want {
			t.Errorf("%d became %q", number, text)
		}
	})
}
