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

// Step is something that a server is about to ask of a store.
type Step struct {
	// Text is a statement without its quotes, or "cache" and a method of cache.Store.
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

var chores = regexp.MustCompile(`FROM (errands|placements|events|timers)\b|^cache (Ping|Attend)`)

// Record returns the steps that the server takes while act runs, less its chores.
func (s *Server) Record(act func()) []Step {
	var mu sync.Mutex
	var steps []Step
	stop := s.Watch(func(step Step) {
		mu.Lock()
		defer mu.Unlock()
		if !chores.MatchString(step.Text) {
			steps = append(steps, step)
		}
	})
	act()
	stop()
	mu.Lock()
	defer mu.Unlock()
	return slices.Clone(steps)
}

// Hold is a step that is kept waiting, so that a test can force an interleaving.
type Hold struct {
	world   *World
	pattern string
	reached chan struct{}
	// Release lets the step go on.
	Release func()
}

// Hold stops the server's next step that matches the pattern.
func (s *Server) Hold(pattern string) *Hold {
	matcher := regexp.MustCompile(pattern)
	return s.HoldWhen(pattern, func(step Step) bool { return matcher.MatchString(step.Text) })
}

// HoldWhen stops the server's next step that matches.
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

// Reached waits until the step is being held.
func (h *Hold) Reached() {
	h.world.t.Helper()
	select {
	case <-h.reached:
	case <-time.After(patience):
		h.world.t.Fatalf("no step matched %s", h.pattern)
	}
}

var slotLiteral = regexp.MustCompile(`\bslot (?:IN \(([\d,]+)\)|= (\d+))`)

// inEveryDatabase matches the tables of which each database has its own rows in slot 0.
var inEveryDatabase = regexp.MustCompile(`\b(placements|node_leases)\b`)

// observe checks every statement of every test. A transaction stays within one slot, which is what
// lets the shards be Vitess, and any other statement names only slots of the shard that it goes to.
func (s *Server) observe(statement shard.Statement) {
	text := strings.NewReplacer("`", "", `"`, "").Replace(statement.SQL)
	if text == "BEGIN" || text == "COMMIT" {
		text += " in slot " + strconv.Itoa(int(*statement.Tx))
	} else if statement.Tx != nil {
		slots := namedSlots(text, statement.Args)
		if len(slots) == 0 || slices.ContainsFunc(slots, func(slot int) bool { return slot != int(*statement.Tx) }) {
			s.world.t.Errorf("a transaction in slot %d names slots %v: %.300s", *statement.Tx, slots, text)
		}
	} else if !statement.Replica && !inEveryDatabase.MatchString(text) {
		databases := max(len(s.world.Options.MySQL), 1)
		for _, slot := range namedSlots(text, statement.Args) {
			if slot%databases != statement.Shard {
				s.world.t.Errorf("shard %d is asked about slot %d, which it does not hold: %.300s", statement.Shard, slot, text)
			}
		}
	}
	if statement.Replica {
		text = OnReplica + text
	}
	s.announce(Step{text, statement.Shard, &statement})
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
		case uint8: // As ent binds a slot, and other small numbers.
			if strings.Contains(text, "slot = ?") {
				slots = append(slots, int(slot))
			}
		}
	}
	return slots
}
