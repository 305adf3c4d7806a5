package faults

import (
	"database/sql"
	"fmt"
	"testing"
)

func TestServerWinsItsLockBackWhenMySQLDropsIt(t *testing.T) {
	d := onServers(t)
	d.start(1)
	holder := func() (session sql.NullInt64) {
		must(t, d.databases[0].QueryRowContext(t.Context(), "SELECT IS_USED_LOCK(CONCAT('shared2:', DATABASE()))").Scan(&session))
		return session
	}
	first := holder()
	_, err := d.databases[0].ExecContext(t.Context(), fmt.Sprint("KILL ", first.Int64))
	must(t, err)
	eventually(t, "another session holds the lock", func() bool { next := holder(); return next.Valid && next != first })
}
