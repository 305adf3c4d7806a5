package shard

import "database/sql"

// Stats describes one database, for metrics.
type Stats struct {
	// Name says which database this is, without its password.
	Name string
	Pool sql.DBStats
	// Replica is nil for a primary.
	Replica *ReplicaStats
}

// ReplicaStats says what a replica is doing.
type ReplicaStats struct {
	InUse bool
	Reads int64
}

// Stats describes the shards in order, and then the replicas.
func (s *Set) Stats() (all []Stats) {
	for _, sh := range s.shards {
		all = append(all, Stats{Name: sh.engine.name, Pool: sh.engine.reader.Stats()})
	}
	for _, r := range s.replicas {
		e := r.conn.engine
		all = append(all, Stats{e.name, e.reader.Stats(), &ReplicaStats{r.seen.Load().current(s.Now()), r.reads.Load()}})
	}
	return all
}
