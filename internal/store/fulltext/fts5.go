package fulltext

import (
	"context"
	"strings"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// FTS5 walks its lists from the newest id and stops at the limit, but opening the list of a token costs as much as
// looking at about rowsPerReader rows. So a search first walks the matches of the words alone, and reads each one's
// reader from its row. Only once that has cost what the readers' lists would does it put the readers into the query.
const rowsPerReader = 20

const newestMatches = "SELECT rowid AS id FROM search_index WHERE search_index MATCH ? AND rowid > ? AND rowid < ? ORDER BY rowid DESC LIMIT ?"

func findInFTS5(ctx context.Context, db *shard.DB, q Query, r model.Range) ([]id.ID, error) {
	words := strings.Join(slice.Map(q.phrases, func(phrase []Token) string { return `"` + join(phrase, " ") + `"` }), " AND ")
	above, below, walked := int64(r.Above), int64(r.Below), rowsPerReader*len(q.readers)+r.Limit
	found, err := db.IDs(ctx, entsql.Expr("SELECT matches.id FROM ("+newestMatches+") AS matches CROSS JOIN search_documents USING (id) WHERE "+
		q.readerCondition()+" ORDER BY matches.id DESC LIMIT ?", words, above, below, walked, r.Limit+1))
	if err != nil || len(found) > r.Limit {
		return found, err
	}
	last, err := db.IDs(ctx, entsql.Expr(newestMatches+" OFFSET ?", words, above, below, 1, walked-1))
	if err != nil || len(last) == 0 {
		return found, err
	}
	// The index may have changed since the first statement, so this one covers the whole range again.
	return db.IDs(ctx, entsql.Expr(newestMatches, words+" AND ("+join(q.readers, " OR ")+")", above, below, r.Limit+1))
}
