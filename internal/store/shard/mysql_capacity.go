package shard

import (
	"cmp"
	"context"
	"database/sql"
	"time"
)

const (
	// mysqlConnections is the pool of a shard whose server has room for it.
	mysqlConnections  = 24
	fewestConnections = 2
	// processesPerServer is how many processes a server's connections are divided among.
	// That leaves room for three Kith servers and the commands beside them.
	processesPerServer = 4
	// redialPause is how long a statement waits before it asks a full server again.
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

// sizePools divides this process's part of each server's connections among the shards
// that the server holds. A replica is not asked, and gets as many as the smallest pool.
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

// awaitConnection is pool.Conn, but outlasts a server that is full: one of the pool's own
// connections is usually free a moment later.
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
