//go:build cluster

package faults

import (
	"database/sql"
	"fmt"
	"testing"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

func TestVitessTakesACopyWithTheShippedVSchemaAndOutlivesACrash(t *testing.T) {
	mysql := mysqlServer(t)
	vitess, err := stores.StartVitess(mysql, []byte(shipped(t, "vitess/vschema.json")), "kith")
	must(t, err)
	t.Cleanup(func() { must(t, vitess.Close()) })
	l := startLoad(onShards(t, mysql, mysql))
	l.round(func() {})
	l.stopServers()

	target := onShards(t, mysql)
	target.flags = []string{"--redis", target.redis.URL(), "--mysql", vitess.DSN("kith")}
	target.proxiedFlags, target.databases = target.flags, nil
	for _, shard := range stores.VitessShards() {
		target.connect("mysql", mysql.DSN("vt_kith_"+shard))
	}
	l.moveTo(target)
	l.round(func() {
		must(t, target.server(0).Kill())
		target.start(0)
	})
	l.audit()

	for position, db := range target.databases {
		var own, others int
		must(t, db.QueryRowContext(t.Context(), fmt.Sprintf("SELECT SUM(slot %% 2 = %d), SUM(slot %% 2 != %[1]d) FROM users", position)).Scan(&own, &others))
		kit.Equal(t, "a key range holds the users of one fixed shard", own > 0 && others == 0, true)
	}
	gate, err := sql.Open("mysql", vitess.DSN("kith")+"?multiStatements=true")
	must(t, err)
	_, err = gate.ExecContext(t.Context(), "BEGIN; DELETE FROM errands WHERE slot = 0; DELETE FROM errands WHERE slot = 1; COMMIT")
	contains(t, fmt.Sprint(err), "multi-db transaction attempted")
	must(t, gate.Close())
}
