package shard

import (
	"cmp"
	"context"
	"database/sql"
	"time"
)

const (
	// mysqlConnections is the size of a shard's pool, if the MySQL server allows that many connections.
	mysqlConnections  = 24
	fewestConnections = 2
	// processesPerServer is how many Kith processes a MySQL server's connections are divided among: three
	// servers, and one share for commands.
	processesPerServer = 4
	// redialPause is how long a statement waits before it tries again to connect to a server that has too
	// many connections.
	redialPause = 50 * time.Millisecond
)

// capacity is what decides the size of a shard's pool.
type capacity struct {
	wanted int
	// server is the same for shards that share a server, however their DSNs spell its address.
	server string
	// limit is how many connections the server allows Kith's user, or zero if that is unknown.
	limit int
}

func askCapacity(ctx context.Context, db *sql.DB) (capacity, error) {
	c := capacity{wanted: mysqlConnections}
	var ofUser int
	err := db.QueryRowContext(ctx, "SELECT CONCAT(@@hostname, ':', @@port), @@max_connections, @@max_user_connections").Scan(&c.server, &c.limit, &ofUser)
	if ofUser > 0 {
		c.limit = min(c.limit, ofUser)
	}
	return c, err
}

// sizePools divides this process's share of each MySQL server's connections among the shards on that
// server. A replica's limit is not queried: its pool has the size of the smallest shard's.
func (s *Set) sizePools() {
	shardsOn := map[string]int{}
	for _, sh := range s.shards {
		shardsOn[sh.engine.capacity.server]++
	}
	smallest := mysqlConnections
	for _, sh := range s.shards {
		c := sh.engine.capacity
		size := c.wanted
		if c.limit > 0 {
			size = min(size, max(c.limit/processesPerServer/shardsOn[c.server], fewestConnections))
		}
		sh.engine.resize(cmp.Or(s.config.Connections, size))
		smallest = min(smallest, size)
	}
	for _, r := range s.replicas {
		r.conn.engine.resize(cmp.Or(s.config.Connections, smallest))
	}
}

func (e *engine) resize(connections int) {
	e.reader.SetMaxOpenConns(connections)
	e.reader.SetMaxIdleConns(connections)
}

// awaitConnection is pool.Conn, but retries while the server has too many connections. One of the pool's
// own connections is usually free a moment later.
func awaitConnection(ctx context.Context, pool *sql.DB) (*sql.Conn, error) {
	for {
		conn, err := pool.Conn(ctx)
		if err == nil || !lacksConnections(err) {
			return conn, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(redialPause):
		}
	}
}
