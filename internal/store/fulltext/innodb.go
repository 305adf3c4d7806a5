package fulltext

import (
	"cmp"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/searchdocument"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// InnoDB reads the whole list of each token that a query names, whatever the limit. So a search first reads a shard's
// latest documents in order, which fills a page of common words. Failing that, it asks the index only for the tokens that
// were rarest among those documents, and checks the rest of the query on the rows.

const (
	latestDocuments = 2000
	// rareCount is in how many of the latest documents a token may be for the index to be asked about it alone.
	rareCount = 10
	// countedTokens bounds the work of finding the rarest. The tokens at a query's end are its labels and pairs.
	countedTokens = 12
)

func findInInnoDB(ctx context.Context, db *shard.DB, q Query, r model.Range) ([]id.ID, error) {
	inOrder := db.ByPrimaryKey(searchdocument.Table)
	edge, err := db.IDs(ctx, newest(db, inOrder, r).Limit(1).Offset(latestDocuments))
	if err != nil {
		return nil, err
	}
	latest := r.Before(append(edge, r.Above)[0])
	found, err := db.IDs(ctx, newest(db, inOrder, latest).Where(q.condition()))
	if err != nil || len(edge) == 0 || len(found) > r.Limit {
		return found, err
	}
	tokens, err := q.rarest(ctx, db, latest)
	if err != nil {
		return nil, err
	}
	older, err := db.IDs(ctx, newest(db, db.ByIndex(searchdocument.Table, "searchdocument_terms"), r.Past(latest.Above+1)).
		Where(entsql.ExprP("MATCH (terms) AGAINST (? IN BOOLEAN MODE)", "+"+join(tokens, " +"))).Where(q.condition()))
	return append(found, older...), err
}

func within(r model.Range) *entsql.Predicate {
	return entsql.And(entsql.GT(searchdocument.FieldID, r.Above), entsql.LT(searchdocument.FieldID, r.Below))
}

func newest(db *shard.DB, from entsql.Querier, r model.Range) *entsql.Selector {
	return db.SQL().Select(searchdocument.FieldID).FromExpr(from).Where(within(r)).OrderBy(entsql.Desc(searchdocument.FieldID)).Limit(r.Limit + 1)
}

// has returns the SQL for a row that has the phrase. Tokens have one length, so none is part of another.
func has(phrase ...Token) string {
	return "INSTR(CAST(terms AS BINARY), '" + join(phrase, " ") + "') > 0"
}

// condition returns the whole query as a condition on a row.
func (q Query) condition() *entsql.Predicate {
	condition := q.readerCondition()
	for _, phrase := range q.phrases {
		condition += " AND " + has(phrase...)
	}
	return entsql.ExprP(condition)
}

// rarest returns the query's token that is in the fewest documents of the range. If even that one is common, it also
// returns the second rarest.
func (q Query) rarest(ctx context.Context, db *shard.DB, r model.Range) ([]Token, error) {
	tokens := slices.Concat(q.phrases...)
	tokens = tokens[max(len(tokens)-countedTokens, 0):]
	if len(tokens) == 1 {
		return tokens, nil
	}
	counts := make(map[Token]*int, len(tokens))
	query := db.SQL().Select().FromExpr(db.ByPrimaryKey(searchdocument.Table)).Where(within(r))
	for _, token := range tokens {
		counts[token] = new(0)
		query.AppendSelectExpr(entsql.Expr("COUNT(CASE WHEN " + has(token) + " THEN 1 END)"))
	}
	if err := db.Select(ctx, query, func() {}, slice.Map(tokens, func(token Token) any { return counts[token] })...); err != nil {
		return nil, err
	}
	slices.SortStableFunc(tokens, func(a, b Token) int { return cmp.Compare(*counts[a], *counts[b]) })
	if *counts[tokens[0]] <= rareCount {
		return tokens[:1], nil
	}
	return slices.Compact(tokens[:2]), nil
}
