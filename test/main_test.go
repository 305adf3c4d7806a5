// Package test holds the black-box scenarios. Each goes through the public API of
// real servers, on both backends.
package test

import (
	"sync"
	"testing"

	"github.com/kith/kith/test/kit"
)

func TestMain(m *testing.M) { kit.Main(m) }

// atOnce runs act count times in parallel.
func atOnce(count int, act func(n int)) {
	var all sync.WaitGroup
	for n := range count {
		all.Go(func() { act(n) })
	}
	all.Wait()
}

// meanwhile starts act, and returns a function that waits for it.
func meanwhile(act func()) (wait func()) {
	var one sync.WaitGroup
	one.Go(act)
	return one.Wait
}
