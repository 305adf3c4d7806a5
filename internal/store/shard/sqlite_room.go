package shard

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"

	"github.com/kith/kith/internal/base/scratch"
)

// roomBytes is more than an ordinary commit adds to SQLite's log.
const roomBytes = 128 << 10

// checkRoom fails unless the folder would take a commit. It writes a file instead of asking for
// the free space, which shows no quota. The bytes are random, since a disk may compress them.
func checkRoom(folder string) error {
	probe, err := scratch.CreateIn(folder)
	if err == nil {
		_, err = io.CopyN(probe, rand.Reader, roomBytes)
		err = errors.Join(err, probe.Close())
	}
	if err != nil {
		return fmt.Errorf("the disk of %s is full or takes no writes; free some space there: %w", folder, err)
	}
	return nil
}
