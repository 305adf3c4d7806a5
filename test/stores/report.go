package stores

import (
	"errors"
	"fmt"
	"os"
)

// Report appends a test binary's counts to the summary that `make test` prints at its end: how many
// times it ran on the embedded stores, on MySQL and on Redis.
func Report(embedded, mysql, redis int64) error {
	path := os.Getenv("KITH_TEST_REPORT")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600) //nolint:gosec // The Makefile names it.
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, embedded, mysql, redis)
	return errors.Join(err, file.Close())
}
