package shard

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/go-sql-driver/mysql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/stores"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, config Config) *Set {
	t.Helper()
	s, err := Open(t.Context(), config)
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func refuses(t *testing.T, config Config, want string) {
	t.Helper()
	s, err := Open(t.Context(), config)
	if err == nil {
		check(t, s.Close())
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal that says %q", err, want)
	}
}

func embedded(t *testing.T) Config {
	return Config{Folder: t.TempDir(), Timeout: time.Minute, Now: time.Now}
}

// startMySQL returns a function that makes a config from database names.
func startMySQL(t *testing.T) func(databases ...string) Config {
	installed, err := stores.Available()
	check(t, err)
	if !installed {
		t.Skip("needs mariadbd and redis-server on the PATH")
	}
	server, err := stores.StartMySQL()
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	return func(databases ...string) Config {
		config := embedded(t)
		for _, name := range databases {
			config.MySQL = append(config.MySQL, server.DSN(name))
		}
		return config
	}
}

func onEachEngine(t *testing.T, test func(*testing.T, Config)) {
	t.Run("sqlite", func(t *testing.T) { test(t, embedded(t)) })
	t.Run("mysql", func(t *testing.T) { test(t, startMySQL(t)("a", "b")) })
}

func TestShardsMustBeTheOnesOfTheFirstStart(t *testing.T) {
	on := startMySQL(t)
	open(t, on("a", "b"))
	open(t, on("x", "y"))
	refuses(t, on("b", "a"), "it is shard 2 of 2")
	refuses(t, on("a"), "it is shard 1 of 2")
	refuses(t, on("a", "y"), "another deployment")
	refuses(t, on("empty", "b"), "it is empty")
	refuses(t, on("twice", "twice"), "given twice")
	refuses(t, on("a", "b", "c"), "give 1, 2, 4")
	refuses(t, Config{MySQL: []string{"mysql://root@localhost"}}, "a DSN looks like")
	refuses(t, on("mysql"), "not Kith's")
}

func TestNewerFormatIsRefused(t *testing.T) {
	onEachEngine(t, func(t *testing.T, config Config) {
		_, err := open(t, config).For(0).Exec(t.Context(), entsql.Expr("INSERT INTO kith_migrations (version_id, is_applied) VALUES (99990101000000, TRUE)"))
		check(t, err)
		refuses(t, config, "upgrade Kith")
	})
}

func TestProcessesThatStartTogetherAgreeAndMintDistinctIDs(t *testing.T) {
	onEachEngine(t, func(t *testing.T, config Config) {
		frozen := time.Now()
		config.Now = func() time.Time { return frozen }
		var generated, deployments sync.Map
		run := func() {
			s, err := Open(t.Context(), config)
			if err != nil {
				t.Error(err)
				return
			}
			deployments.Store(s.Deployment(), true)
			err = s.Tx(t.Context(), 9, func(_ context.Context, tx *Tx) error {
				for range 100 {
					if _, twice := generated.LoadOrStore(tx.NewID(), true); twice {
						return errors.New("an id was minted twice")
					}
				}
				return nil
			})
			if err := errors.Join(err, s.Close()); err != nil {
				t.Error(err)
			}
		}
		// Later rounds reuse released node numbers, with the clock set back and set ahead.
		for _, step := range []time.Duration{0, -time.Millisecond, 3 * time.Millisecond, 2 * time.Millisecond} {
			frozen = frozen.Add(step)
			var all sync.WaitGroup
			for range 4 {
				all.Go(run)
			}
			all.Wait()
		}
		deployments.Delete(open(t, config).Deployment())
		deployments.Range(func(name, _ any) bool { t.Errorf("a second deployment, %s", name); return true })
	})
}

func TestFailedTransactionLeavesNothing(t *testing.T) {
	onEachEngine(t, func(t *testing.T, config Config) {
		s := open(t, config)
		err := s.Tx(t.Context(), 1, func(ctx context.Context, tx *Tx) error {
			return errors.Join(tx.Create(ctx, &ent.PulledAuthor{ID: id.ID(1).InSlot(1), ExpiresAt: 1}), sql.ErrNoRows)
		})
		if rows, countErr := s.For(1).PulledAuthor.Query().Count(t.Context()); countErr != nil || rows != 0 || !errors.Is(err, sql.ErrNoRows) {
			t.Errorf("%d rows, error %v", rows, err)
		}
	})
}

func TestLockHasOneHolder(t *testing.T) {
	onEachEngine(t, func(t *testing.T, config Config) {
		first, second := open(t, config), open(t, config)
		unlock, err := first.Lock(t.Context(), "test")
		check(t, err)
		if _, err := second.Lock(t.Context(), "test"); !errors.Is(err, ErrLocked) {
			t.Fatalf("got %v, want ErrLocked", err)
		}
		unlock()
		unlock, err = second.Lock(t.Context(), "test")
		check(t, err)
		unlock()
	})
}

func TestTransactionsThatShareACommitOrARoundTripStillFailAlone(t *testing.T) {
	onEachEngine(t, func(t *testing.T, config Config) {
		s := open(t, config)
		var all sync.WaitGroup
		for n := range 200 {
			all.Go(func() {
				err := s.Tx(t.Context(), 1, func(_ context.Context, tx *Tx) error {
					key := tx.NewID()
					for range 1 + n%2 { // An odd transaction repeats its key.
						tx.Queue(tx.SQL().Insert("pulled_authors").Columns("id", "slot", "expires_at").Values(key, tx.Slot, n))
					}
					return nil
				})
				if failed := err != nil; failed != (n%2 == 1) {
					t.Errorf("transaction %d gave %v", n, err)
				}
			})
		}
		all.Wait()
		rows, err := s.For(1).PulledAuthor.Query().All(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if len(rows) != 100 || slices.ContainsFunc(rows, func(row *ent.PulledAuthor) bool { return row.ExpiresAt%2 == 1 }) {
			t.Errorf("want the 100 even rows, got %v", rows)
		}
	})
}

// Only macOS tells the difference, so the test reads the setting back.
func TestSQLiteFlushesTheDrivesCache(t *testing.T) {
	var fullSync bool
	check(t, open(t, embedded(t)).shards[0].engine.writer.QueryRowContext(t.Context(), "PRAGMA fullfsync").Scan(&fullSync))
	if !fullSync {
		t.Error("fullfsync is off")
	}
}

func TestAServersLimitsAreOutages(t *testing.T) {
	for number, outage := range map[uint16]bool{mysqlUserFull: true, mysqlUserLimit: true, mysqlTableDenied: true, mysqlBadSyntax: false} {
		if err := classify(&mysql.MySQLError{Number: number, SQLState: [5]byte([]byte("42000"))}); fault.Is(err, fault.Unavailable) != outage {
			t.Errorf("error %d became %v", number, err)
		}
	}
}
