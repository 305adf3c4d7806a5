package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/test/kit"
)

const (
	// stepsPerRound bounds what an actor does while it waits for a fault.
	stepsPerRound = 12
	maxRounds     = 8
	// guests is how many steps an actor can take, since each uses up an account.
	guests        = maxRounds * (stepsPerRound + 1)
	readsPerRound = 5000
)

// load is a workload that runs while a test injects faults. The host posts. Guests follow the host,
// and like and comment on the pinned post. Keepers share secret posts and then revoke access to
// them. Each write is retried until it is answered, and then recorded in the ledger.
type load struct {
	*deployment
	ledger
	tokens       map[string]string
	host, pinned string
	actors       []*actor
	rounds       int
}

// actor repeats one kind of write.
type actor struct {
	// prepare sets up the nth step and returns its write. The write tries the given server first.
	prepare func(n int) (write func(server int))
	steps   int
}

// startLoad imports the community, with the further follows given, and starts the servers.
func startLoad(d *deployment, moreFollows ...string) *load {
	l := &load{deployment: d}
	follows, handles := []string{"reader host"}, []string{"reader", "host"}
	for name, how := range revocations {
		handles = append(handles, keeper(name))
		for n := range guests {
			follows = append(follows, how.victim(n)+" "+keeper(name))
			handles = append(handles, how.victim(n))
		}
		l.actors = append(l.actors, &actor{prepare: func(n int) func(int) { return l.share(name, n).revoke }})
	}
	for _, write := range []func(n, server int){l.post, l.like, l.comment, l.follow} {
		l.actors = append(l.actors, &actor{prepare: func(n int) func(int) { return func(server int) { write(n, server) } }})
	}
	d.kith("import", "follows", "--no-header", d.file(strings.Join(append(follows, moreFollows...), "\n"))).exits(0)
	l.tokens = d.tokens(slices.Compact(slices.Sorted(slices.Values(handles)))...)
	for n := range d.servers {
		d.start(n)
	}
	l.host = d.server(0).must(l.tokens["host"], `{ viewer { user { id } } }`, nil).Get("viewer.user.id").String()
	l.pinned, l.posts = d.server(0).post(l.tokens["host"], "pinned"), []string{"pinned"}
	return l
}

// round runs the load, and calls strike to inject a fault once every actor has made a write. Each
// actor then begins one more write, on server 0. The round ends when all writes are answered.
func (l *load) round(strike func()) {
	l.t.Helper()
	l.rounds++
	if l.rounds > maxRounds {
		l.t.Fatalf("the story needs more than %d rounds", maxRounds)
	}
	var underWay, writers, readers sync.WaitGroup
	var written atomic.Bool
	struck := make(chan struct{})
	for _, a := range l.actors {
		underWay.Add(1)
		writers.Go(func() { a.run(sync.OnceFunc(underWay.Done), struck) })
	}
	for server := range l.servers {
		readers.Go(func() { l.keepReading(server, &written) })
	}
	defer func() {
		close(struck)
		writers.Wait()
		written.Store(true)
		readers.Wait()
	}()
	underWay.Wait()
	strike()
}

func (a *actor) run(underWay func(), struck <-chan struct{}) {
	defer underWay()
	for step := 0; ; step++ {
		write := a.prepare(a.steps)
		a.steps++
		if step == stepsPerRound {
			<-struck
		}
		select {
		case <-struck:
			write(0)
			return
		default:
			write(a.steps)
			underWay()
		}
	}
}

// keepReading keeps the reader's inbox cached, and tries to read the newest secrets. Their rows are
// the most likely to be cached and invalidated at the same moment.
func (l *load) keepReading(server int, written *atomic.Bool) {
	for n := 0; n < readsPerRound && !written.Load(); n++ {
		l.attempt(server, "reader", `{ feed { nodes { text likeCount commentCount } } }`, nil)
		if secrets := l.newestSecrets(2 * len(revocations)); len(secrets) > 0 {
			secrets[n%len(secrets)].look(server)
		}
		time.Sleep(5 * time.Millisecond) // Leaves the processors to the writers.
	}
}

// attempt sends an operation once. A broken connection and UNAVAILABLE are failures,
// which it records. Any other error fails the test, unless its code is expected.
func (l *load) attempt(server int, handle, query string, vars kit.Vars, expected ...fault.Code) (response kit.Response, answered bool) {
	began := time.Now()
	response, err := l.server(server).try(l.tokens[handle], query, vars)
	answered = err == nil
	for _, code := range kit.Strings(response.Get("errors.#.extensions.code")) {
		if fault.Code(code) == fault.Unavailable {
			answered = false
		} else if !slices.Contains(expected, fault.Code(code)) {
			l.t.Errorf("%s: %s %v\nfailed: %s", handle, query, vars, response.Raw)
		}
	}
	if !answered {
		l.enter(func() { l.failures = append(l.failures, failure{query, began, time.Now()}) })
	}
	return response, answered
}

// insist retries an operation on one server after another, until it is answered.
func (l *load) insist(server int, handle, query string, vars kit.Vars, expected ...fault.Code) (response kit.Response) {
	holdsInTime(l.t, query+" is answered", func() (answered bool) {
		response, answered = l.attempt(server, handle, query, vars, expected...)
		server++
		return answered
	})
	return response
}

// failed returns how often each operation has failed so far.
func (l *load) failed() map[string]int {
	counts := map[string]int{}
	l.enter(func() {
		for _, f := range l.failures {
			counts[f.query]++
		}
	})
	return counts
}

func guest(n int) string { return fmt.Sprint("guest", n) }
