package shard

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/ent/placement"
	"github.com/kith/kith/internal/base/id"
)

// Servers keep writing the current time to each primary, as a heartbeat. A replica that shows a heartbeat
// has every commit before it. So it has every id that is older than the heartbeat by more than the longest
// transaction.
//
// That does not cover writes that add old ids to a list: an import, or an old post that gains a topic. So
// a replica is also not used once its heartbeat is maxLag old, and those writes wait for maxLag before
// they return.
const (
	beatInterval = 200 * time.Millisecond
	maxLag       = time.Second
	// clockAllowance is how far behind the clock of a server that generates an id may be.
	clockAllowance = 15 * time.Second
)

type replica struct {
	*DB
	// seen is nil while the replica is not known to be one of this deployment's.
	seen  atomic.Pointer[replicaState]
	reads atomic.Int64
}

// replicaState is what the latest poll of a replica found.
type replicaState struct {
	primary   *DB
	heartbeat time.Time
}

func (s *replicaState) current(now time.Time) bool {
	return s != nil && now.Sub(s.heartbeat).Abs() < maxLag
}

// addReplicas does not connect: a replica that is down keeps no server from starting.
func (s *Set) addReplicas() error {
	if len(s.config.Replicas) > 0 && (len(s.config.MySQL) == 0 || s.shards[0].engine.vitess) {
		return errors.New("--mysql-replica is for shards that are given by --mysql, and not for SQLite or Vitess")
	}
	for n, dsn := range s.config.Replicas {
		address, err := parseDSN(dsn, s.config.Timeout)
		if err != nil {
			return fmt.Errorf("replica %d: %w", n+1, err)
		}
		e := mysqlEngine(address, s.config.Timeout)
		if err := e.connect(address, requestSetup(address, e.timeout)); err != nil {
			return fmt.Errorf("replica %d: %w", n+1, err)
		}
		s.replicas = append(s.replicas, &replica{DB: newDB(&conn{engine: e, replica: true, observe: s.config.Observe})})
	}
	return nil
}

// ReadSettled runs read, which must scan only post ids below the bound. It uses a replica of the primary
// that is known to have all such ids. If there is none, or the read fails there, it uses the primary.
func ReadSettled[Row any](s *Set, primary *DB, below id.ID, read func(*DB) ([]Row, error)) ([]Row, error) {
	if r := s.replicaWith(primary, below); r != nil {
		if rows, err := read(r.DB); err == nil {
			r.reads.Add(1)
			return rows, nil
		}
	}
	return read(primary)
}

func (s *Set) replicaWith(primary *DB, below id.ID) *replica {
	var usable []*replica
	for _, r := range s.replicas {
		seen := r.seen.Load()
		if seen.current(s.Now()) && seen.primary == primary && below <= s.settledAt(seen.heartbeat) {
			usable = append(usable, r)
		}
	}
	if len(usable) == 0 {
		return nil
	}
	return usable[rand.N(len(usable))] //nolint:gosec // It only spreads the load.
}

// WatchReplicas writes heartbeats to the primaries and reads them from the replicas, until the context
// ends.
func (s *Set) WatchReplicas(ctx context.Context, log *slog.Logger) {
	if len(s.replicas) == 0 {
		return
	}
	var running sync.WaitGroup
	for _, sh := range s.shards {
		running.Go(func() { atEachBeat(ctx, func() { s.beat(ctx, sh.DB) }) })
	}
	for _, r := range s.replicas {
		running.Go(func() { s.follow(ctx, r, log) })
	}
	running.Wait()
}

func atEachBeat(ctx context.Context, do func()) {
	for tick := time.Tick(beatInterval); ; {
		do()
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// beat writes the heartbeat, unless another server has just done so. It ignores errors: they mean that the
// shard is down, which cache.Cache.Run logs.
func (s *Set) beat(ctx context.Context, db *DB) {
	now := s.Now()
	_ = db.Placement.Update().Where(placement.Slot(0), placement.Or(
		placement.HeartbeatAtLT(now.Add(-beatInterval/2).UnixMilli()), placement.HeartbeatAtGT(now.Add(maxLag).UnixMilli()),
	)).SetHeartbeatAt(now.UnixMilli()).Exec(ctx)
}

func (s *Set) follow(ctx context.Context, r *replica, log *slog.Logger) {
	// Warn only after maxLag, so that the first heartbeat has time to reach the replica.
	lastInUse, reported := time.Now(), false
	atEachBeat(ctx, func() {
		err := s.poll(ctx, r)
		switch {
		case err == nil:
			if reported {
				log.Info("a replica is in use again", "replica", r.conn.engine.name)
			}
			lastInUse, reported = time.Now(), false
		case !reported && time.Since(lastInUse) > maxLag && ctx.Err() == nil:
			log.Warn("leaving a replica out", "replica", r.conn.engine.name, "cause", err)
			reported = true
		}
	})
}

// poll reads the replica's heartbeat and updates its state. It returns an error if the replica must not be
// used.
func (s *Set) poll(ctx context.Context, r *replica) error {
	row, err := r.Placement.Query().Where(placement.Slot(0)).Only(ctx)
	if err == nil && (row.Deployment != s.deployment || row.Position >= len(s.shards)) {
		err = errors.New("it belongs to another deployment; check its DSN")
	}
	if err != nil {
		r.seen.Store(nil)
		return err
	}
	seen := &replicaState{s.shards[row.Position].DB, time.UnixMilli(row.HeartbeatAt)}
	r.seen.Store(seen)
	if !seen.current(s.Now()) {
		return fmt.Errorf("it is more than %v behind", maxLag)
	}
	return nil
}

// SettledBelow returns an id below which no transaction can still add a row. Only an import can.
func (s *Set) SettledBelow() id.ID { return s.settledAt(s.Now()) }

// settledAt allows for a transaction that takes twice the timeout, and for its commit to take one more.
func (s *Set) settledAt(now time.Time) id.ID {
	return id.First(now.Add(-3*s.config.Timeout - clockAllowance))
}
