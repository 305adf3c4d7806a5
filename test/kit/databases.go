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

// emptied has the DSNs of earlier worlds. Making the tables takes longer than most stories.
var emptied = make(chan []string, 64)

// borrowDatabases returns empty shards, which are emptied again after the world's servers have stopped.
func (w *World) borrowDatabases(mysql *stores.MySQL) (dsns []string) {
	select {
	case dsns = <-emptied:
	default:
		name := strings.ToLower(rand.Text()[:10])
		for position := range shards {
			dsns = append(dsns, mysql.DSN(fmt.Sprintf("k%s_%d", name, position)))
		}
	}
	w.t.Cleanup(func() {
		if !w.t.Failed() && !slices.ContainsFunc(dsns, func(dsn string) bool { return empty(dsn) != nil }) && len(emptied) < cap(emptied)/2 {
			emptied <- dsns
		}
	})
	return dsns
}

func empty(dsn string) error {
	db, err := sql.Open("mysql", dsn)
	if err != nil {
		return err
	}
	for n := 0; n < len(ent.Tables) && err == nil; n++ {
		_, err = db.Exec("DELETE /*vt+ MULTI_SHARD_AUTOCOMMIT=1 */ FROM " + ent.Tables[n].Name) //nolint:gosec // The names are the schema's.
	}
	return errors.Join(err, db.Close())
}
