package main

import "testing"

// Trying the mutations takes too long for every change, but a change that outdates one must not go unnoticed.
func TestEveryMutationStillApplies(t *testing.T) {
	t.Chdir("../../..")
	if _, err := writeOverlay(t.TempDir()); err != nil {
		t.Error(err)
	}
}
