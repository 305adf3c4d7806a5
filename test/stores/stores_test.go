package stores_test

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/test/stores"
)

func TestMissingServersFailOnlyWhenAskedFor(t *testing.T) {
	for name, tc := range map[string]struct {
		require, mysqld string
		wantErr         bool
	}{
		"optional":     {},
		"required":     {require: "1", wantErr: true},
		"wrong mysqld": {mysqld: "no-such-mysqld", wantErr: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PATH", t.TempDir())
			t.Setenv("KITH_TEST_REQUIRE_SERVERS", tc.require)
			t.Setenv("KITH_TEST_MYSQLD", tc.mysqld)
			if ok, err := stores.Available(); ok || (err != nil) != tc.wantErr {
				t.Errorf("Available() = %v, %v", ok, err)
			}
		})
	}
}

func TestMySQLKeepsCommitsThroughACrash(t *testing.T) {
	needServers(t)
	server, err := stores.StartMySQL()
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	db, err := sql.Open("mysql", server.DSN(""))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	db.SetMaxIdleConns(0)
	for _, statement := range []string{"CREATE DATABASE d", "CREATE TABLE d.t (n INT)", "INSERT INTO d.t VALUES (7)"} {
		_, err := db.ExecContext(t.Context(), statement)
		must(t, err)
	}

	must(t, server.Kill())
	if db.PingContext(t.Context()) == nil {
		t.Fatal("a killed server answers")
	}
	must(t, server.Start())

	var n int
	must(t, db.QueryRowContext(t.Context(), "SELECT n FROM d.t").Scan(&n))
	if n != 7 {
		t.Errorf("read %d, want 7", n)
	}
}

func TestRedisComesBackWithItsSnapshot(t *testing.T) {
	server, client := startRedis(t)
	wantKeys := func(want ...string) {
		t.Helper()
		got, err := client.Keys(t.Context(), "*").Result()
		must(t, err)
		if !slices.Equal(got, want) {
			t.Fatalf("keys %q, want %q", got, want)
		}
	}
	must(t, client.Set(t.Context(), "old", 1, 0).Err())
	must(t, server.Snapshot())
	must(t, server.Flush())
	must(t, client.Set(t.Context(), "new", 1, 0).Err())
	wantKeys("new")

	must(t, server.Kill())
	must(t, server.Start())
	wantKeys("old")
}

func TestFrozenServerAnswersOnceThawed(t *testing.T) {
	server, client := startRedis(t)
	if runtime.GOOS == "windows" {
		if err := server.Freeze(); !errors.Is(err, errors.ErrUnsupported) {
			t.Fatalf("Freeze() = %v, want it unsupported", err)
		}
		return
	}
	must(t, server.Freeze())
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if client.Ping(ctx).Err() == nil {
		t.Fatal("a frozen server answers")
	}
	must(t, server.Thaw())
	must(t, client.Ping(t.Context()).Err())
}

func startRedis(t *testing.T) (*stores.Redis, *redis.Client) {
	t.Helper()
	needServers(t)
	server, err := stores.StartRedis()
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	options, err := redis.ParseURL(server.URL())
	must(t, err)
	options.ContextTimeoutEnabled = true
	client := redis.NewClient(options)
	t.Cleanup(func() { must(t, client.Close()) })
	return server, client
}

func needServers(t *testing.T) {
	t.Helper()
	ok, err := stores.Available()
	must(t, err)
	if !ok {
		t.Skip("needs MariaDB and Redis on the PATH; KITH_TEST_REQUIRE_SERVERS=1 makes this a failure")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
