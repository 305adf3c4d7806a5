package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/bench/stack"
)

// upgrade times the migrations of stores that the earlier binary has filled.
func (r *run) upgrade(ctx context.Context) error {
	if r.Before == "" {
		return errors.New("name the release to upgrade from with --before")
	}
	dir, err := os.MkdirTemp(r.scratch, "")
	if err = errors.Join(err, r.writeAccounts(dir)); err != nil {
		return err
	}
	embedded, err := stack.NewEmbedded(r.Before, filepath.Join(dir, "data"))
	if err != nil {
		return err
	}
	if err := r.timeMigrations(ctx, "SQLite", embedded, dir); err != nil {
		return err
	}
	sharded, err := stack.NewSharded(r.Before, shards)
	if err != nil {
		return err
	}
	return r.timeMigrations(ctx, "MariaDB", sharded, dir)
}

// writeAccounts gives each account a follow, a post with a hashtag, a like and a comment.
func (r *run) writeAccounts(dir string) error {
	date := time.Now().UTC().Add(-time.Minute - time.Duration(r.Accounts)*time.Second)
	dateOf := func(n int) string { return date.Add(time.Duration(n) * time.Second).Format(time.RFC3339) }
	other := func(n int) int { return (n*7919 + 1) % r.Accounts }
	write := func(kind, header string, row func(n int) string) error {
		return network.WriteCSV(dir, kind, header, func(w io.Writer) {
			for n := range r.Accounts {
				_, _ = fmt.Fprintln(w, row(n))
			}
		})
	}
	return errors.Join(
		write("users", "handle,display_name", func(n int) string { return fmt.Sprintf("%s,User Number %d", network.Handle(n), n) }),
		write("follows", "follower,followee", func(n int) string { return network.Handle(n) + "," + network.Handle(other(n)) }),
		write("posts", "id,author,text,created_at", func(n int) string {
			return fmt.Sprintf("%d,%s,%s #t%d,%s", n, network.Handle(n), network.Text(n), n%topics, dateOf(n))
		}),
		write("likes", "user,post_id", func(n int) string { return fmt.Sprintf("%s,%d", network.Handle(n), other(n)) }),
		write("comments", "id,post_id,author,text,created_at", func(n int) string {
			return fmt.Sprintf("%d,%[1]d,%s,%.32s,%s", n, network.Handle(other(n)), network.Text(n), dateOf(n+1))
		}))
}

// timeMigrations closes k.
func (r *run) timeMigrations(ctx context.Context, store string, k *stack.Kith, dir string) (err error) {
	defer closeInto(&err, k)
	progress("loading %d accounts into %s with the earlier binary", r.Accounts, store)
	if err := k.Import(ctx, dir, "users", "follows", "posts", "likes", "comments"); err != nil {
		return err
	}
	progress("migrating %s", store)
	k.UseBinary(r.Kith)
	began := time.Now()
	if _, err := k.Command(ctx, "outbox", "list"); err != nil {
		return err
	}
	report("Migrating %d accounts on %s: %.1f s.", r.Accounts, store, time.Since(began).Seconds())
	return nil
}
