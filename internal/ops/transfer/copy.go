// Package transfer moves a whole store: into other databases, or into a backup. It knows
// the tables only from the ent schema, and changes nothing in its source.
package transfer

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/feature/media/blob"
	"github.com/kith/kith/internal/store/shard"
)

// statementBytes keeps an INSERT well within MySQL's max_allowed_packet.
const statementBytes = 1 << 20

// Copy is one run of `kith copy`.
type Copy struct {
	// To must have been opened as a CopyOf From, and nothing may write to either.
	From, To *shard.Set
	// Without ToFiles, media files stay where they are.
	FromFiles, ToFiles *blob.Store
	// Out gets the result, and Progress what comes before.
	Out, Progress io.Writer

	mark bookmark
}

// Run copies what an earlier run has not, verifies all of it, and only then lets servers
// start on the target.
func (c *Copy) Run(ctx context.Context) error {
	if err := c.resume(ctx); err != nil {
		return err
	}
	var total int64
	for _, t := range tables() {
		rows, err := t.count(ctx, c.From)
		total += rows
		if err != nil {
			return err
		}
	}
	for _, step := range []func(context.Context, int64) error{c.copyRows, c.copyFiles, c.verify} {
		// If the source was written to, report that first: it is the likely cause of any failure.
		failed := step(ctx, total)
		if err := c.checkSource(ctx); err != nil && ctx.Err() == nil {
			return err
		} else if failed != nil {
			return failed
		}
	}
	if err := c.copyNodeLeases(ctx); err != nil {
		return err
	}
	if err := c.save(ctx, nil); err != nil {
		return err
	}
	_, err := fmt.Fprintf(c.Out, "Copied and verified %d rows in %d tables.\nNext: start Kith with each --to-mysql as a --mysql, in the same order, and any --to-s3 as --s3.\n", total, len(tables()))
	return err
}

func (c *Copy) copyRows(ctx context.Context, total int64) error {
	bar := newBar(c.Progress, "Copying", "rows", total, c.mark.Rows)
	defer func() { _ = bar.Exit() }()
	sources := c.From.All()
	for all := tables(); c.mark.Table < len(all); c.mark.Table, c.mark.Shard = c.mark.Table+1, 0 {
		t := all[c.mark.Table]
		for ; c.mark.Shard < len(sources); c.mark.Shard, c.mark.After = c.mark.Shard+1, nil {
			err := t.walk(ctx, sources[c.mark.Shard], c.mark.After.row(), func(page []row) error {
				if err := c.write(ctx, t, page); err != nil {
					return err
				}
				c.mark.After, c.mark.Rows = storedKeyOf(t.keyOf(page[len(page)-1])), c.mark.Rows+int64(len(page))
				_ = bar.Add(len(page))
				return c.save(ctx, &c.mark)
			})
			if err != nil {
				return fmt.Errorf("copying %s: %w; run the same command to go on from there", t.Name, err)
			}
		}
	}
	return nil
}

// write inserts a page into the target's shards. It skips rows that an interrupted run has already written
// past its bookmark.
func (c *Copy) write(ctx context.Context, t table, page []row) error {
	byTarget := map[*shard.DB][]row{}
	for _, r := range page {
		db := c.To.For(t.slotOf(r))
		byTarget[db] = append(byTarget[db], r)
	}
	var group errgroup.Group
	for db, rows := range byTarget {
		group.Go(func() (err error) {
			for len(rows) > 0 && err == nil {
				insert := db.SQL().Insert(t.Name).Columns(t.columns...)
				for bytes := 0; len(rows) > 0 && bytes < statementBytes; rows = rows[1:] {
					insert.Values(rows[0]...)
					bytes += rows[0].bytes()
				}
				_, err = db.InsertNew(ctx, insert)
			}
			return err
		})
	}
	return group.Wait()
}

func (r row) bytes() (bytes int) {
	const number = 20
	for _, value := range r {
		switch value := value.(type) {
		case string:
			bytes += len(value)
		case []byte:
			bytes += len(value)
		}
		bytes += number
	}
	return bytes
}

// copyNodeLeases gives every target database the latest expiry of each node number's lease. So no id is
// generated a second time there, even by a server whose clock is behind.
func (c *Copy) copyNodeLeases(ctx context.Context) error {
	latest := map[int]int64{}
	for _, db := range c.From.All() {
		leases, err := db.NodeLease.Query().All(ctx)
		if err != nil {
			return err
		}
		for _, lease := range leases {
			latest[lease.ID] = max(latest[lease.ID], lease.ExpiresAt)
		}
	}
	for _, db := range c.To.All() {
		for node, expires := range latest {
			if _, err := db.CreateNew(ctx, &ent.NodeLease{ID: node, ExpiresAt: expires}); err != nil {
				return err
			}
		}
	}
	return nil
}
