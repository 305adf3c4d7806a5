package fulltext

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/searchdocument"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// DatabaseName is what Database.Prepare returns.
const DatabaseName = "database"

// statementBytes bounds how long one statement keeps SQLite's only writer from other work.
const statementBytes = 64 << 10

// Database is the engine that keeps each document in its post's slot, under FTS5 or InnoDB's full-text index.
type Database struct{ Shards *shard.Set }

// Prepare has nothing to do, since a migration makes the index.
func (Database) Prepare(context.Context) (string, error) { return DatabaseName, nil }

// Refresh has nothing to do, since a commit is visible at once.
func (Database) Refresh(context.Context) error { return nil }

// Store implements Engine.
func (d Database) Store(ctx context.Context, documents []Document, _ time.Time) error {
	slotOf := func(document Document) id.Slot { return document.ID.Slot() }
	_, err := shard.GatherBy(ctx, d.Shards, documents, slotOf, shard.MaxKeys, func(ctx context.Context, db *shard.DB, held []Document) ([]struct{}, error) {
		return nil, store(ctx, db, held)
	})
	return err
}

func store(ctx context.Context, db *shard.DB, documents []Document) (err error) {
	// FTS5 writes a new segment whenever an id is lower than the one before.
	slices.SortFunc(documents, func(a, b Document) int { return cmp.Compare(a.ID, b.ID) })
	var gone []id.ID
	var rows []*ent.SearchDocument
	bytes := 0
	for n, d := range documents {
		if d.Terms == "" {
			gone = append(gone, d.ID)
		} else {
			rows, bytes = append(rows, &ent.SearchDocument{ID: d.ID, Slot: d.ID.Slot(), Reader: string(d.Reader), Terms: d.Terms}), bytes+len(d.Terms)
		}
		if bytes >= statementBytes || len(rows) > 0 && n == len(documents)-1 {
			if err := shard.Replace(ctx, db, rows); err != nil {
				return err
			}
			rows, bytes = nil, 0
		}
	}
	const deletesPerStatement = 50
	for ids := range slices.Chunk(gone, deletesPerStatement) {
		if _, err := db.SearchDocument.Delete().Where(shard.Keyed(searchdocument.FieldID, ids...)).Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Scan implements Engine.
func (d Database) Scan(ctx context.Context, r model.Range) (model.Run, error) {
	return d.Shards.ScanIDs(ctx, searchdocument.Table, r, shard.AllRows)
}

// Digests implements Engine.
func (d Database) Digests(ctx context.Context, ids []id.ID) (map[id.ID]string, error) {
	rows, err := shard.Gather(ctx, d.Shards, ids, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.SearchDocument, error) {
		return db.SearchDocument.Query().Where(shard.Keyed(searchdocument.FieldID, ids...)).All(ctx)
	})
	digests := make(map[id.ID]string, len(rows))
	for _, row := range rows {
		digests[row.ID] = Document{row.ID, Token(row.Reader), row.Terms}.Digest()
	}
	return digests, err
}

// Find implements Engine.
func (d Database) Find(ctx context.Context, q Query, r model.Range) (model.Run, error) {
	ids, err := shard.Scatter(ctx, d.Shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		if db.IsSQLite() {
			return findInFTS5(ctx, db, q, r)
		}
		return findInInnoDB(ctx, db, q, r)
	})
	return shard.Cut(r, model.Entries(ids)), err
}

// readerCondition returns the SQL for a row that the viewer may be able to see.
func (q Query) readerCondition() string { return "reader IN ('" + join(q.readers, "','") + "')" }

// Clear deletes every document, a few at a time.
func (d Database) Clear(ctx context.Context) error {
	for {
		run, err := d.Scan(ctx, model.Newest(0, 500))
		if err == nil {
			err = d.Store(ctx, slice.Map(run.Entries, func(e model.Entry) Document { return Document{ID: e.Item} }), time.Time{})
		}
		if err != nil || !run.More {
			return err
		}
	}
}
