package bulk

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/importkey"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/shard"
)

const keysPerLookup = 2000

// Key identifies a row by the id that it has in an import file. It is a hash, so that neither that id's
// length nor the database's collation matters.
type Key [16]byte

// KeyOf returns the key of a file's id. Each kind of row has its own ids. Stored
// data depends on this hash: it must never change.
func KeyOf(kind, fileID string) Key {
	sum := sha256.Sum256([]byte(kind + " " + fileID))
	return Key(sum[:len(Key{})])
}

func (k Key) digest() string { return hex.EncodeToString(k[:]) }

// Row returns the row that stores the key for an id.
func (k Key) Row(of id.ID) *ent.ImportKey { return &ent.ImportKey{ID: of, Digest: k.digest()} }

// Find is FindAll for keys that are stored at most once.
func Find(ctx context.Context, shards *shard.Set, keys []Key) (map[Key]id.ID, error) {
	all, err := FindAll(ctx, shards, keys)
	found := make(map[Key]id.ID, len(all))
	for key, ids := range all {
		found[key] = ids[0]
	}
	return found, err
}

// FindAll returns the ids that are stored under each key: at most one in each database. A key does not tell
// its slot, so every shard is asked.
func FindAll(ctx context.Context, shards *shard.Set, keys []Key) (map[Key][]id.ID, error) {
	byDigest := make(map[string]Key, len(keys))
	var digests []string
	for _, key := range keys {
		digest := key.digest()
		if _, repeated := byDigest[digest]; !repeated {
			byDigest[digest] = key
			digests = append(digests, digest)
		}
	}
	slices.Sort(digests) // Neighbours in the index are read together.
	found := map[Key][]id.ID{}
	for chunk := range slices.Chunk(digests, keysPerLookup) {
		rows, err := shard.Scatter(ctx, shards, func(ctx context.Context, db *shard.DB) ([]storedKey, error) { return readKeys(ctx, db, chunk) })
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			key := byDigest[row.digest]
			found[key] = append(found[key], row.id)
		}
	}
	return found, nil
}

type storedKey struct {
	id     id.ID
	digest string
}

func readKeys(ctx context.Context, db *shard.DB, digests []string) (rows []storedKey, err error) {
	query := db.SQL().Select(importkey.FieldID, importkey.FieldDigest).From(entsql.Table(importkey.Table)).
		Where(AmongDigests(importkey.FieldDigest, digests))
	var row storedKey
	err = db.Select(ctx, query, func() { rows = append(rows, row) }, (*int64)(&row.id), &row.digest)
	return rows, err
}

// AmongDigests is shard.Among for hashes in hexadecimal, which need no escaping.
func AmongDigests(column string, digests []string) *entsql.Predicate {
	return entsql.P(func(b *entsql.Builder) { b.Ident(column).WriteString(" IN ('" + strings.Join(digests, "','") + "')") })
}

// Keep stores the rows' keys. Call it in the transaction that stores the rows, so that a second run of the
// import finds every stored row and adds no duplicate.
func Keep[Row any](ctx context.Context, tx *shard.Tx, rows []Row, keyOf func(Row) (id.ID, Key)) error {
	keys := slice.Map(rows, func(row Row) *ent.ImportKey {
		stored, key := keyOf(row)
		return key.Row(stored)
	})
	_, err := tx.Exec(ctx, shard.Insert(tx, keys...))
	return err
}
