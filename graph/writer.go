package graph

import (
	"context"
	"encoding/binary"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph/scalar"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
)

// chargeEvery is about how many bytes a writer writes between two checks against compiledBudget.
const chargeEvery = 16 << 10

var errDeclined = errors.New("the compiled writer leaves this result to gqlgen")

// writer writes one root field. Its methods for the schema's types are generated.
// It gives up by panicking, which keeps checks out of the common path.
type writer struct {
	out []byte
	ctx context.Context
	ec  *executionContext
	// resolving is ctx with an error list of its own, once a resolver has needed it.
	resolving context.Context

	spent   *atomic.Int64
	charged int
	pool    *sync.Pool
}

// field is a selected field. What does not depend on the object is worked out once,
// and serves every object of a list.
type field struct {
	graphql.CollectedField
	// Args must have this name, because the resolver calls that gqlgen generates refer to it.
	Args map[string]any
	// children are the subfields for objects of the type childrenOf.
	children   []field
	childrenOf string
	// projection is set for a field that has one of the operator's types.
	projection *custom.Projection
}

// subfields returns the fields that are selected on an object type. implementors is gqlgen's list for that
// type, whose first item is the type's own name.
func (w *writer) subfields(of *field, implementors []string) []field {
	if of.childrenOf != implementors[0] {
		collected := graphql.CollectFields(w.ec.OperationContext, of.Selections, implementors)
		of.children, of.childrenOf = make([]field, len(collected)), implementors[0]
		for n := range collected {
			of.children[n].CollectedField = collected[n]
		}
	}
	return of.children
}

// prepare returns the context for a field's resolver, and reads its arguments.
func (w *writer) prepare(f *field, readArgs func(context.Context, map[string]any) (map[string]any, error)) context.Context {
	if w.resolving == nil {
		w.resolving = graphql.WithResponseContext(w.ctx, graphql.DefaultErrorPresenter, graphql.DefaultRecover)
	}
	if f.Args == nil && readArgs != nil {
		f.Args = must(readArgs(w.resolving, f.ArgumentMap(w.ec.Variables)))
	}
	return w.resolving
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(errDeclined)
	}
	return value
}

func (w *writer) finish() {
	w.charge()
	if w.resolving != nil && len(graphql.GetErrors(w.resolving)) > 0 {
		panic(errDeclined)
	}
}

func (w *writer) charge() {
	if w.spent.Add(int64(len(w.out)-w.charged)) > compiledBudget {
		panic(errDeclined)
	}
	w.charged = len(w.out)
}

func (w *writer) chargeIfDue() {
	if len(w.out)-w.charged > chargeEvery {
		w.charge()
	}
}

// key starts the nth member of an object. A GraphQL name needs no escaping.
func (w *writer) key(n int, f *field) {
	w.chargeIfDue()
	w.comma(n)
	w.out = append(append(append(w.out, '"'), f.Alias...), '"', ':')
}

func (w *writer) comma(n int) {
	if n > 0 {
		w.out = append(w.out, ',')
	}
}

func (w *writer) raw(json string)        { w.out = append(w.out, json...) }
func (w *writer) boolean(value bool)     { w.out = strconv.AppendBool(w.out, value) }
func (w *writer) integer(value int)      { w.out = strconv.AppendInt(w.out, int64(value), 10) }
func (w *writer) instant(at time.Time)   { w.out = scalar.AppendDateTime(w.out, at) }
func (w *writer) global(value id.Global) { w.out = append(value.Append(append(w.out, '"')), '"') }

// typed writes custom data with this field's selections. Those that the value holds are the root field's,
// because the writer gives resolvers no context of their own.
func (w *writer) typed(f *field, value *scalar.Typed) {
	if f.projection == nil {
		f.projection = value.Object.Project(scalar.Select(w.ec.OperationContext, f.Selections, value.Object))
	}
	f.projection.Write(w, value.Data)
}

func (w *writer) text(value string) {
	if needsEscaping(value) {
		graphql.MarshalString(value).MarshalGQL(w)
	} else {
		w.out = append(append(append(w.out, '"'), value...), '"')
	}
}

// needsEscaping looks for a control character, a quote or a backslash, eight bytes
// at a time: text is most of a page.
func needsEscaping(text string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var found uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		// Subtracting borrows into the high bit of each byte that is below 0x20, or
		// that the XOR has made zero.
		found |= ((word - 0x20*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word
	}
	for n := range len(text) {
		if c := text[n]; c < 0x20 || c == '"' || c == '\\' {
			return true
		}
	}
	return found&highs != 0
}

// Write and WriteString let gqlgen's marshalers write the rarer scalars.
func (w *writer) Write(json []byte) (int, error) {
	w.out = append(w.out, json...)
	return len(json), nil
}

func (w *writer) WriteString(json string) (int, error) {
	w.chargeIfDue()
	w.raw(json)
	return len(json), nil
}
