package operation

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/memo"
)

const (
	documentCacheBytes = 32 << 20
	// Parsing a query longer than longQuery bytes may take megabytes, so only one such query per processor is
	// parsed at a time.
	longQuery = 8 << 10
)

// documents turns query texts into valid documents, and remembers them.
type documents struct {
	schema     *ast.Schema
	cache      memo.Cache[string, *querysize.Document]
	longParses chan struct{}
}

func newDocuments(schema *ast.Schema) *documents {
	return &documents{schema: schema, longParses: make(chan struct{}, runtime.GOMAXPROCS(0)), cache: memo.New(memo.Options[string, *querysize.Document]{
		Capacity: documentCacheBytes,
		Weigh: func(_ string, document *querysize.Document) uint32 {
			return uint32(document.Footprint) //nolint:gosec // The size limits keep it to a few tens of MiB.
		},
		InCaller: true,
	})}
}

func (d *documents) load(query string) (*querysize.Document, []error) {
	if document, ok := d.cache.GetIfPresent(query); ok {
		return document, nil
	}
	if len(query) > longQuery {
		d.longParses <- struct{}{}
		defer func() { <-d.longParses }()
	}
	// The text may be a slice of a far longer URL, which the cache must not pin.
	query = strings.Clone(query)
	document, err := querysize.Parse(d.schema, query)
	if syntax, ok := errors.AsType[*gqlerror.Error](err); ok {
		err = located(fault.BadInput("query", "The query has a syntax error: %s", syntax.Message), syntax.Locations)
	}
	if err != nil {
		return nil, []error{err}
	}
	if len(document.AST.Operations) == 0 {
		return nil, []error{fault.BadInput("query", "The query holds no operation.")}
	}
	if errs := validate(d.schema, document.AST); errs != nil {
		return nil, errs
	}
	if strings.Contains(query, "defer") {
		dropDefer(d.schema, document.AST)
	}
	d.cache.Set(query, document)
	return document, nil
}

// dropDefer makes deferred fragments part of the one response, as the
// directive allows. gqlgen declares it on every schema, and would otherwise
// leave their fields for later responses that no transport here sends.
func dropDefer(schema *ast.Schema, document *ast.QueryDocument) {
	isDefer := func(directive *ast.Directive) bool { return directive.Name == "defer" }
	var events validator.Events
	events.OnInlineFragment(func(_ *validator.Walker, fragment *ast.InlineFragment) {
		fragment.Directives = slices.DeleteFunc(fragment.Directives, isDefer)
	})
	events.OnFragmentSpread(func(_ *validator.Walker, spread *ast.FragmentSpread) {
		spread.Directives = slices.DeleteFunc(spread.Directives, isDefer)
	})
	validator.Walk(schema, document, &events)
}
