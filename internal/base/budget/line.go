package budget

import "context"

// Line is where one client's queries wait, so that only a few of them compete with everybody
// else's for a connection. Whoever has entered must leave.
type Line interface {
	Enter(context.Context) error
	Leave()
}

type lineKey struct{}

// WithLine returns a context whose queries wait in the line. Nil is for work that several clients
// wait for, which must not stand behind one of them.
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

// End counts the query and the rows that it gave, once. It does not fail, since other
// requests may share the result; past the limit it ends the budget's context.
func (q *Query) End(rows int) {
	if q.line != nil {
		q.line.Leave()
	}
	if q.budget != nil {
		q.budget.count(&q.budget.rows, rowsPerQuery+rows, rowLimit)
	}
	*q = Query{}
}
