// Package operation takes a GraphQL request from its bytes to its responses, in
// the same way for every transport.
//
// Nothing is validated or run before it has passed the size limits. Each response has a deadline and a budget
// of work, and is bounded in bytes and in errors. Limited resources are shared fairly among accounts. Every
// error that reaches a client has a code, and none shows an internal detail.
package operation

import (
	"context"
	"iter"
	"log/slog"
	"math"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/memo"
)

// Runner prepares operations on one schema.
type Runner struct {
	executor  *executor.Executor
	documents *documents
	persisted memo.Cache[string, string]
	policy    Policy
	timeout   time.Duration
	log       *slog.Logger
	clients   *clients
	responses responseMemory
	held      requestMemory
	watch     Watcher
	// Each kind of operation has its own limit, so that writes that wait for a store do not block queries.
	queries, mutations, uploads *admission
	large, events, sqlQueries   *fairshare.Places[client]
}

// Config describes a Runner. Schema, Identify, Timeout and Log are required.
type Config struct {
	Schema     graphql.ExecutableSchema
	Extensions []graphql.HandlerExtension
	Policy     Policy
	// Identify checks a token and returns its account.
	Identify func(ctx context.Context, token string) (account int64, err error)
	// Timeout is how long a query, a mutation or an event may run.
	Timeout time.Duration
	// MaxInFlight is how many queries run at once. Mutations and uploads each have mutationsPerQuery times as
	// many. Zero means no limit.
	MaxInFlight int
	Watch       Watcher
	Log         *slog.Logger
}

// NewRunner returns a runner.
func NewRunner(config Config) *Runner {
	r := &Runner{
		executor: executor.New(config.Schema), documents: newDocuments(config.Schema.Schema()), persisted: newPersistedQueries(),
		policy: config.Policy, timeout: config.Timeout, watch: config.Watch, log: config.Log,
		queries:    newAdmission(config.MaxInFlight),
		mutations:  newAdmission(mutationsPerQuery * config.MaxInFlight),
		uploads:    newAdmission(mutationsPerQuery * config.MaxInFlight),
		clients:    newClients(config.Identify, mutationsPerQuery*config.MaxInFlight),
		large:      fairshare.New[client](largeAtOnce, largePerClient),
		events:     fairshare.New[client](eventsAtOnce, eventsPerClient),
		sqlQueries: fairshare.New[client](math.MaxInt32, sqlQueriesPerClient), // The connection pools bound the total.
		responses:  responseMemory{byClient: map[client]int64{}},
		held:       requestMemory{byClient: map[client]*memoryUse{}},
	}
	r.executor.SetQueryCache(preparedDocument{})
	r.executor.SetErrorPresenter(presentFieldError)
	r.executor.SetRecoverFunc(func(_ context.Context, value any) error { return newPanicError(value) })
	r.executor.AroundRootFields(boundRootField)
	for _, extension := range config.Extensions {
		r.executor.Use(extension)
	}
	return r
}

// Operation is a valid request within the size limits. It runs once.
type Operation struct {
	// RequestID may be set before the operation runs.
	RequestID string

	runner     *Runner
	request    Request
	document   *querysize.Document
	definition *ast.OperationDefinition
	tally      tally
	// from caches the result of the client method. It is zero until the first call.
	from client
	// held is set once hold has measured the request. valueBytes is the size of its variables and extensions.
	held       bool
	valueBytes int
}

func (o *Operation) client(ctx context.Context) client {
	if o.from == (client{}) {
		o.from = o.runner.clients.of(ctx)
	}
	return o.from
}

// Prepare returns the request's operation, or else the response that refuses it.
func (r *Runner) Prepare(request Request) (prepared *Operation, refusal *graphql.Response) {
	defer func() {
		if value := recover(); value != nil {
			prepared, refusal = nil, r.Refuse(newPanicError(value))
		}
	}()
	query, err := r.queryOf(request)
	if err != nil {
		return nil, r.Refuse(err)
	}
	document, errs := r.documents.load(query)
	if errs != nil {
		return nil, r.Refuse(errs...)
	}
	definition := document.AST.Operations.ForName(request.OperationName)
	if definition == nil {
		return nil, r.Refuse(fault.BadInput("operationName", "Set operationName to the name of one operation in the query."))
	}
	if err := document.Check(definition, request.Variables); err != nil {
		return nil, r.Refuse(err)
	}
	if err := r.policy.allow(definition); err != nil {
		return nil, r.Refuse(err)
	}
	request.Query, request.DocumentID = "", "" // Only the document keeps the query's text in memory.
	return &Operation{runner: r, request: request, document: document, definition: definition}, nil
}

// Refuse returns a response that holds only the errors, as a client may see them.
func (r *Runner) Refuse(errs ...error) *graphql.Response {
	report := errorReporter{log: r.log}
	response := &graphql.Response{}
	for _, err := range errs {
		response.Errors = append(response.Errors, report.present(err))
	}
	return response
}

// Kind tells a query, a mutation and a subscription apart.
func (o *Operation) Kind() ast.Operation { return o.definition.Operation }

// Sent releases the memory that is reserved for the response of Answer.
func (o *Operation) Sent() { o.tally.reserved.release() }

// Answer runs a query or a mutation. Call Sent once the response has been written or dropped.
func (o *Operation) Answer(ctx context.Context) *graphql.Response {
	if o.Kind() == ast.Mutation {
		return o.answer(ctx, o.runner.mutations, o.runner.timeout)
	}
	return o.answer(ctx, o.runner.queries, o.runner.timeout)
}

// AnswerUpload is like Answer, for a mutation that reads files from the client as it runs. Uploads have their
// own timeout and concurrency limit, so that slow clients do not block other writes.
func (o *Operation) AnswerUpload(ctx context.Context, timeout time.Duration) *graphql.Response {
	return o.answer(ctx, o.runner.uploads, timeout)
}

func (o *Operation) answer(ctx context.Context, queue *admission, timeout time.Duration) (response *graphql.Response) {
	if o.RequestID == "" {
		o.RequestID = NewRequestID()
	}
	var outcome Outcome
	if o.runner.watch != nil {
		var done func(Outcome)
		ctx, done = o.runner.watch(ctx, Summary{o.RequestID, o.Kind(), o.definition.Name, rootFields(o.definition.SelectionSet, nil)})
		defer func() {
			outcome.Code = Code(response)
			done(outcome)
		}()
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if err := o.hold(ctx, uncountedOnRequest); err != nil {
		outcome.Refused = true
		return o.runner.Refuse(err)
	}
	who := o.client(ctx)
	late, err := queue.enter(ctx, who)
	outcome.Shed, outcome.Refused = late, err != nil
	if outcome.Refused {
		return o.runner.Refuse(err)
	}
	defer queue.leave(who)
	if late {
		from := caller.From(ctx)
		from.Shed = true
		ctx = caller.With(ctx, from)
	}
	return o.run(ctx)
}

func (o *Operation) run(ctx context.Context) *graphql.Response {
	next, ctx := o.start(ctx)
	if response := o.pull(ctx, next); response != nil {
		return response
	}
	// The executor yields nothing once the context has ended.
	return o.runner.Refuse(interrupted())
}

// Subscribe starts a subscription, which listens from now until ctx ends, and returns its responses. A
// response is valid only until the next one is requested. A response without data is the last.
func (o *Operation) Subscribe(ctx context.Context) iter.Seq[*graphql.Response] {
	next, ctx := o.start(ctx)
	return func(yield func(*graphql.Response) bool) {
		for {
			response := o.pull(ctx, next)
			more := response != nil && yield(response) && len(response.Data) > 0
			o.Sent()
			if !more {
				return
			}
		}
	}
}

// start coerces the variables and passes the operation through the extensions.
func (o *Operation) start(parent context.Context) (next graphql.ResponseHandler, ctx context.Context) {
	ctx = graphql.StartOperationTrace(context.WithValue(parent, operationKey{}, o))
	o.tally.reserved.memory, o.tally.reserved.client = &o.runner.responses, o.client(ctx)
	ctx = budget.WithLine(ctx, queryLine{o.runner.sqlQueries, o.from})
	o.tally.reporter = errorReporter{log: o.runner.log, operation: o.definition.Name, id: o.RequestID}
	defer func() {
		if value := recover(); value != nil {
			next = graphql.OneShot(o.runner.Refuse(newPanicError(value)))
		}
	}()
	state, errs := o.runner.executor.CreateOperationContext(ctx, &graphql.RawParams{
		OperationName: o.request.OperationName,
		Variables:     o.request.Variables,
		Extensions:    o.request.Extensions,
	})
	if errs != nil {
		return graphql.OneShot(&graphql.Response{Errors: gqlerror.List{blameVariable(errs[0])}}), ctx
	}
	state.DisableIntrospection = o.runner.policy.NoIntrospection
	state.ResolverMiddleware = countObjects(state.ResolverMiddleware)
	if o.Kind() == ast.Subscription {
		state.ResolverMiddleware = takeTurns(o.tally.meterFields(state.ResolverMiddleware))
	}
	return o.runner.executor.DispatchOperation(ctx, state)
}

// pull produces the next response, or nil when there are no more.
func (o *Operation) pull(ctx context.Context, next graphql.ResponseHandler) (response *graphql.Response) {
	defer o.tally.reset()
	defer func() {
		if value := recover(); value != nil {
			response = o.runner.Refuse(newPanicError(value))
		}
	}()
	w := o.runner.newWork(ctx, o.from)
	defer w.end()
	response = next(w.ctx)
	if refusal := w.refusal(); refusal != nil || response == nil {
		return refusal
	}
	return o.tally.finish(response)
}

type operationKey struct{}

// running returns the operation that the executor is working on.
func running(ctx context.Context) *Operation {
	return ctx.Value(operationKey{}).(*Operation)
}

// preparedDocument is the query cache that the executor sees. It always has
// the running operation's document, so the executor never parses or validates.
type preparedDocument struct{}

func (preparedDocument) Get(ctx context.Context, _ string) (*ast.QueryDocument, bool) {
	return running(ctx).document.AST, true
}

func (preparedDocument) Add(context.Context, string, *ast.QueryDocument) {}
