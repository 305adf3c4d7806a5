package budget

import "context"

// Line is a queue for one client's database queries. It lets only a few of them at a time compete with
// other clients for a connection. Call Leave after each successful Enter.
type Line interface {
	Enter(context.Context) error
	Leave()
}

type lineKey struct{}

// WithLine returns a context whose queries wait in the line. Pass nil for work that several clients wait
// for, so that it does not queue behind one client's queries.
func WithLine(ctx context.Context, line Line) context.Context {
	return context.WithValue(ctx, lineKey{}, line)
}

// Query is a query that is running. The zero value is one that is not counted.
type Query struct {
	line   Line
	budget *budget
}

// StartQuery waits for the query's turn. Unless it fails, the caller must call End.
func StartQuery(ctx context.Context) (Query, error) {
	line, _ := ctx.Value(lineKey{}).(Line)
	if line != nil {
		if err := line.Enter(ctx); err != nil {
			return Query{}, err
		}
	}
	return Query{line, from(ctx)}, nil
}

// End charges the query and its rows to the budget. Further calls do nothing. It returns no error, since
// other requests may share the query's result. If the limit is exceeded, it cancels the budget's context.
func (q *Query) End(rows int) {
	if q.line != nil {
		q.line.Leave()
	}
	if q.budget != nil {
		q.budget.count(&q.budget.rows, rowsPerQuery+rows, rowLimit)
	}
	*q = Query{}
}

// CountQuery charges a query that runs outside the context, as one does that several requests share.
func CountQuery(ctx context.Context, rows int) { (&Query{budget: from(ctx)}).End(rows) }
