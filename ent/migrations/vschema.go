package migrations

import (
	"encoding/json"

	"github.com/kith/kith/ent"
)

type vschema struct {
	Sharded  bool                    `json:"sharded"`
	Vindexes map[string]vindex       `json:"vindexes"`
	Tables   map[string]vschemaTable `json:"tables"`
}

type vindex struct {
	Type string `json:"type"`
}

type vschemaTable struct {
	Type     string         `json:"type,omitempty"`
	Vindexes []columnVindex `json:"column_vindexes,omitempty"`
}

type columnVindex struct {
	Column string `json:"column"`
	Name   string `json:"name"`
}

// VSchema returns the configuration that makes Vitess shard every table by its slot. It reverses the
// slot's bits, so that N equal key ranges group the slots in the same way as N of Kith's own shards.
func VSchema() ([]byte, error) {
	keyspace := vschema{
		Sharded:  true,
		Vindexes: map[string]vindex{"by_slot": {"reverse_bits"}},
		// Each shard has the whole of a reference table, and a resharding copies it to the new ones.
		Tables: map[string]vschemaTable{Table: {Type: "reference"}},
	}
	for _, table := range ent.Tables {
		keyspace.Tables[table.Name] = vschemaTable{Vindexes: []columnVindex{{Column: "slot", Name: "by_slot"}}}
	}
	text, err := json.MarshalIndent(keyspace, "", "  ")
	return append(text, '\n'), err
}
