package shard

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"

	"github.com/kith/kith/internal/base/scratch"
)

// probeBytes is more than an ordinary commit adds to SQLite's log.
const probeBytes = 128 << 10

// checkDiskSpace fails unless the folder's disk has space for a commit. It writes a test file, because the
// reported free space ignores quotas. The bytes are random, since a file system may compress them.
func checkDiskSpace(folder string) error {
	probe, err := scratch.CreateIn(folder)
	if err == nil {
		_, err = io.CopyN(probe, rand.Reader, probeBytes)
		err = errors.Join(err, probe.Close())
	}
	if err != nil {
		return fmt.Errorf("the disk of %s is full or takes no writes; free some space there: %w", folder, err)
	}
	return nil
}
