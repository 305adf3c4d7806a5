// Package shard decides which database holds a row, and is the only way to
// reach one. A transaction belongs to one slot, every statement has a deadline,
// and a database that does not answer gives an UNAVAILABLE fault.
package shard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/bits"
	"sync"
	"time"

	"entgo.io/ent/dialect"

	"github.com/kith/kith/ent/pendinginvalidation"
	"github.com/kith/kith/internal/base/id"
)

// Config says where the rows are.
type Config struct {
	// MySQL holds one DSN for each shard, in order. Without any, the rows are
	// in a SQLite file in Folder.
	MySQL  []string
	Folder string
	// Replicas holds the DSNs of replicas of any of those shards, in any order.
	Replicas []string
	// Connections is the size of each MySQL pool. Zero sizes them by their servers' limits.
	Connections int
	// MustExist refuses a database that Kith has not used yet, and makes none.
	MustExist bool
	// CopyOf is the source when `kith copy` opens the databases that it fills. They cannot be opened
	// without it until the copy is finished.
	CopyOf *Set
	// Timeout is how long a database may take to answer.
	Timeout time.Duration
	Now     func() time.Time
	// Log takes warnings. By default it is slog's own.
	Log *slog.Logger
	// Observe, if set, is called before every statement runs, and may block to delay it.
	Observe func(Statement)
}

// Set is all the databases of one deployment.
type Set struct {
	shards     []*shard
	replicas   []*replica
	deployment string
	secret     []byte
	config     Config
	journal    journal
	// stragglers are the statements that a quorum has not waited for.
	stragglers sync.WaitGroup
}

type shard struct {
	*DB
	engine *engine
	node   nodeLease
}

// Open connects to the databases, creating and migrating them if need be. It
// refuses databases that are reordered, missing, foreign or newer.
func Open(ctx context.Context, config Config) (*Set, error) {
	count := max(len(config.MySQL), 1)
	if bits.OnesCount(uint(count)) != 1 || count > id.Slots {
		return nil, fmt.Errorf("%d shards were given; give 1, 2, 4, 8 and so on, up to %d", count, id.Slots)
	}
	config.Log = cmp.Or(config.Log, slog.Default())
	s := &Set{config: config}
	for position := range count {
		if err := s.connect(ctx, position); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	if err := errors.Join(s.addReplicas(), s.place(ctx)); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if len(config.MySQL) > 0 {
		s.sizePools()
	}
	return s, nil
}

func (s *Set) connect(ctx context.Context, position int) (err error) {
	var e *engine
	if len(s.config.MySQL) == 0 {
		e, err = openSQLite(ctx, s.config)
	} else {
		e, err = openMySQL(ctx, s.config.MySQL[position], s.config)
		if err != nil {
			err = fmt.Errorf("shard %d of %d: %w", position+1, len(s.config.MySQL), err)
		}
	}
	if err != nil {
		return err
	}
	db := newDB(&conn{engine: e, shard: position, observe: s.config.Observe})
	s.shards = append(s.shards, &shard{DB: db, engine: e})
	return nil
}

// Close gives back the node numbers and disconnects.
func (s *Set) Close() error {
	s.stragglers.Wait()
	var errs []error
	for _, sh := range s.shards {
		sh.node.release(sh.DB)
		errs = append(errs, sh.engine.close())
	}
	for _, r := range s.replicas {
		errs = append(errs, r.conn.engine.close())
	}
	return errors.Join(errs...)
}

// For returns the database that holds the slot, for work outside a transaction.
func (s *Set) For(slot id.Slot) *DB { return s.shards[s.position(slot)].DB }

func (s *Set) position(slot id.Slot) int { return int(slot) % len(s.shards) }

// All returns the databases in order.
func (s *Set) All() []*DB {
	all := make([]*DB, len(s.shards))
	for position, sh := range s.shards {
		all[position] = sh.DB
	}
	return all
}

// Ping fails unless every database answers, and would take a write.
func (s *Set) Ping(ctx context.Context) error { return cmp.Or(s.PingEach(ctx)...) }

// PingEach returns what is wrong with each database, or nil where nothing is.
func (s *Set) PingEach(ctx context.Context) []error {
	problems := make([]error, len(s.shards))
	var pings sync.WaitGroup
	for position, sh := range s.shards {
		pings.Go(func() { problems[position] = s.ping(ctx, sh.DB) })
	}
	pings.Wait()
	return problems
}

func (s *Set) ping(ctx context.Context, db *DB) (err error) {
	if db.conn.Dialect() == dialect.MySQL {
		// It matches no row, and fails on a primary that has become a replica.
		_, err = db.PendingInvalidation.Delete().Where(pendinginvalidation.ID(0)).Exec(ctx)
	} else {
		err = checkDiskSpace(s.config.Folder)
	}
	if err == nil {
		_, err = db.Placement.Query().IDs(ctx)
	}
	return err
}

// Deployment returns a random name that only these databases share.
func (s *Set) Deployment() string { return s.deployment }

// Secret returns a random key that only these databases share.
func (s *Set) Secret() []byte { return s.secret }

// Now reads the clock that dates new ids.
func (s *Set) Now() time.Time { return s.config.Now() }

// ErrLocked means that another process holds a lock.
var ErrLocked = errors.New("another process holds the lock")

// Lock takes a named lock among all the processes that use these databases, or
// fails with ErrLocked. The lock ends with the process at the latest.
func (s *Set) Lock(ctx context.Context, name string) (unlock func(), err error) {
	return s.LockWithin(ctx, name, time.Second)
}

// LockWithin is Lock that waits up to the given time, which should be whole seconds.
func (s *Set) LockWithin(ctx context.Context, name string, wait time.Duration) (unlock func(), err error) {
	return s.shards[0].engine.lock(ctx, name, wait, nil)
}

// LockOrLose is Lock for a holder that must not go on without the lock. MySQL frees the lock of
// a process that it has not heard from; lost is called if another process has then taken it.
func (s *Set) LockOrLose(ctx context.Context, name string, lost func()) (unlock func(), err error) {
	return s.shards[0].engine.lock(ctx, name, time.Second, lost)
}
