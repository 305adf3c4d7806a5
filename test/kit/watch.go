package kit

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// Step is a SQL statement or a cache call that a server is about to send.
type Step struct {
	// Text is the statement with its quotes removed, or "cache" followed by the name of a
	// cache.Store method.
	Text string
	// Shard is -1 for the cache.
	Shard int
	// Statement is the statement as it is sent, and nil for the cache.
	Statement *shard.Statement
}

// OnReplica starts the text of a step that goes to a replica.
const OnReplica = "replica: "

// Watch calls see before each of the server's steps, until stop is called.
func (s *Server) Watch(see func(Step)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchers == nil {
		s.watchers = map[*func(Step)]struct{}{}
	}
	s.watchers[&see] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watchers, &see)
	}
}

func (s *Server) announce(step Step) {
	s.mu.Lock()
	watchers := slices.Collect(maps.Keys(s.watchers))
	s.mu.Unlock()
	for _, see := range watchers {
		(*see)(step)
	}
}

var backgroundSteps = regexp.MustCompile(`FROM (errands|placements|events|timers|search_tasks|pushes FORCE|pushes INDEXED)\b|^cache (Ping|Attend)`)

// Record returns the server's steps while act runs, leaving out its periodic background work.
func (s *Server) Record(act func()) []Step {
	var mu sync.Mutex
	var steps []Step
	stop := s.Watch(func(step Step) {
		mu.Lock()
		defer mu.Unlock()
		if !backgroundSteps.MatchString(step.Text) {
			steps = append(steps, step)
		}
	})
	act()
	stop()
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(steps)
}

// Hold pauses one step of a server, so that a test can force the order of concurrent work.
type Hold struct {
	world   *World
	pattern string
	reached chan struct{}
	// Release lets the step go on.
	Release func()
}

// Hold pauses the server's next step whose text matches the regular expression.
func (s *Server) Hold(pattern string) *Hold {
	matcher := regexp.MustCompile(pattern)
	return s.HoldWhen(pattern, func(step Step) bool { return matcher.MatchString(step.Text) })
}

// HoldWhen pauses the server's next step for which matches returns true. what describes that step
// in a failure message.
func (s *Server) HoldWhen(what string, matches func(Step) bool) *Hold {
	released := make(chan struct{})
	hold := &Hold{s.world, what, make(chan struct{}), sync.OnceFunc(func() { close(released) })}
	var taken atomic.Bool
	s.Watch(func(step Step) {
		if !taken.Load() && matches(step) && taken.CompareAndSwap(false, true) {
			close(hold.reached)
			<-released
		}
	})
	s.world.t.Cleanup(hold.Release)
	return hold
}

// Reached waits until the server has reached the step and is paused there.
func (h *Hold) Reached() {
	h.world.t.Helper()
	select {
	case <-h.reached:
	case <-time.After(waitTimeout):
		h.world.t.Fatalf("no step matched %s", h.pattern)
	}
}

var withoutQuotes = strings.NewReplacer("`", "", `"`, "")

var slotLiteral = regexp.MustCompile(`\bslot (?:IN \(([\d,]+)\)|= (\d+))`)

// inEveryDatabase matches the tables where every database keeps rows of its own under slot 0.
var inEveryDatabase = regexp.MustCompile(`\b(placements|node_leases)\b`)

// observe checks two rules on every statement of every test. A transaction must stay within the
// slots that it has declared, which is what lets Kith run on Vitess. Any other statement may name only
// slots that its shard holds.
func (s *Server) observe(statement shard.Statement) {
	text := withoutQuotes.Replace(statement.SQL)
	switch {
	case text == "BEGIN" || text == "COMMIT":
		text += " in slot " + strconv.Itoa(int(statement.Tx[0]))
		s.checkLane(statement)
	case statement.Tx != nil:
		slots := namedSlots(text, statement.Args)
		if len(slots) == 0 || slices.ContainsFunc(slots, func(slot int) bool { return !slices.Contains(statement.Tx, id.Slot(slot)) }) {
			s.world.t.Errorf("a transaction in slots %v names slots %v: %.300s", statement.Tx, slots, text)
		}
	case !statement.Replica:
		databases := max(len(s.world.Options.MySQL), 1)
		for _, slot := range namedSlots(text, statement.Args) {
			if slot%databases != statement.Shard && !inEveryDatabase.MatchString(text) {
				s.world.t.Errorf("shard %d is asked about slot %d, which it does not hold: %.300s", statement.Shard, slot, text)
			}
		}
	}
	if statement.Replica {
		text = OnReplica + text
	}
	s.announce(Step{text, statement.Shard, &statement})
}

func (s *Server) checkLane(statement shard.Statement) {
	for _, slot := range statement.Tx {
		if int(slot)%max(len(s.world.Options.MySQL), 1) != statement.Shard {
			s.world.t.Errorf("a transaction on shard %d spans slots %v", statement.Shard, statement.Tx)
		}
	}
}

func namedSlots(text string, args []any) (slots []int) {
	for _, match := range slotLiteral.FindAllStringSubmatch(text, -1) {
		for digits := range strings.SplitSeq(match[1]+match[2], ",") {
			slot, _ := strconv.Atoi(digits)
			slots = append(slots, slot)
		}
	}
	for _, arg := range args {
		switch slot := arg.(type) {
		case id.Slot:
			slots = append(slots, int(slot))
		case uint8: // ent binds a slot as uint8, but other small numbers too.
			if strings.Contains(text, "slot = ?") {
				slots = append(slots, int(slot))
			}
		}
	}
	return slots
}
