package kit

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/test/stores"
)

// freeDatabases holds the DSNs of databases that earlier worlds have finished with. They are reused
// because creating the tables takes longer than most tests.
var freeDatabases = make(chan []string, 64)

// borrowDatabases returns empty shards, which are emptied again after the world's servers have stopped.
func (w *World) borrowDatabases(mysql *stores.MySQL) (dsns []string) {
	select {
	case dsns = <-freeDatabases:
	default:
		name := strings.ToLower(rand.Text()[:10])
		for position := range shards {
			dsns = append(dsns, mysql.DSN(fmt.Sprintf("k%s_%d", name, position)))
		}
	}
	w.t.Cleanup(func() {
		if !w.t.Failed() && !slices.ContainsFunc(dsns, func(dsn string) bool { return deleteAllRows(dsn) != nil }) && len(freeDatabases) < cap(freeDatabases)/2 {
			freeDatabases <- dsns
		}
	})
	return dsns
}

func deleteAllRows(dsn string) error {
	db, err := sql.Open("mysql", dsn)
	if err != nil {
		return err
	}
	for n := 0; n < len(ent.Tables) && err == nil; n++ {
		_, err = db.Exec("DELETE /*vt+ MULTI_SHARD_AUTOCOMMIT=1 */ FROM " + ent.Tables[n].Name) //nolint:gosec // The names are the schema's.
	}
	return errors.Join(err, db.Close())
}
