package account

import (
	"context"
	"errors"
	"testing"
)

func TestHashingWaitsForATurn(t *testing.T) {
	passwords := NewPasswords(8)
	hash, err := passwords.hash(t.Context(), "password", "long enough")
	if err != nil {
		t.Fatal(err)
	}
	turns := 0
	for ; passwords.turns.TryAcquire(1); turns++ {
		if turns == 8 {
			t.Fatal("more than 8 hashes can run at once")
		}
	}
	impatient, cancel := context.WithTimeout(t.Context(), 1)
	defer cancel()
	_, hashErr := passwords.hash(impatient, "password", "long enough")
	_, matchErr := passwords.matches(impatient, "long enough", hash)
	if !errors.Is(hashErr, context.DeadlineExceeded) || !errors.Is(matchErr, context.DeadlineExceeded) {
		t.Errorf("without a turn: %v and %v", hashErr, matchErr)
	}
	passwords.turns.Release(1)
	if matched, err := passwords.matches(t.Context(), "long enough", hash); !matched || err != nil {
		t.Errorf("with a turn: %t, %v", matched, err)
	}
}
