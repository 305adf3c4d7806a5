package model

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

// replay is what a run has read of the event log.
type replay struct {
	// start is the log's cursor when the run began.
	start string
	// events holds all that were read since, in order.
	events []gjson.Result
	// reached has, for each subject, the operation of its latest event.
	reached map[*entity]int
}

// readLog reads from a cursor to the end of the log, in pages of random sizes and through any key
// that may.
func (r *run) readLog(after string, types value) (events []gjson.Result, cursor string) {
	for more := true; more; {
		size := pick(r, []int{1, 3, 8, 100, 100})
		q := r.byKey(readEvents, kit.Vars{"after": unless(after == "", after), "first": size, "types": types})
		got := r.client(q.by).Do(q.document, q.vars)
		r.reads++
		page := got.Get("data.events")
		if got.Code() != "" || len(page.Get("events").Array()) > size {
			r.fail("Query.events", "%s\ngot %s", r.describe(q), got.Raw)
		}
		events, after, more = append(events, page.Get("events").Array()...), page.Get("cursor").Str, page.Get("hasMore").Bool()
	}
	return events, after
}

// skipEarlierEvents moves past what a failed run has left unread.
func (r *run) skipEarlierEvents() {
	r.world.Settle()
	_, r.logCursor = r.world.Client(string(r.keys[0].token)).Events(r.logCursor)
	r.replay = replay{start: r.logCursor, reached: map[*entity]int{}}
}

// retireIDs lets later runs ignore events about this run's comments. These still come when a later
// run moves the clock, and the trash is emptied.
func (r *run) retireIDs() {
	for _, c := range r.comments {
		r.earlierIDs[c.key()] = true
	}
}

// replayLog reads on in the log. Each event must be a change that the model has made and that no
// event has told yet, and in the end none may be missing.
func (r *run) replayLog() {
	var events []gjson.Result
	events, r.logCursor = r.readLog(r.logCursor, nil)
	r.replay.events = append(r.replay.events, events...)
	for _, event := range events {
		if !r.earlierIDs[event.Get("subjectId").Str] {
			r.apply(event)
		}
	}
	if missing := first(r.history.due, func(c *change) bool { return !c.optional }); missing != nil {
		r.fail("a missing event", "the log lacks %s", missing)
	}
	r.history.due = nil
}

func (r *run) apply(event gjson.Result) {
	c := first(r.history.due, func(c *change) bool {
		return c.eventType == event.Get("type").Str && c.subject.key() == event.Get("subjectId").Str && c.actorID() == event.Get("actorId").Str
	})
	// An event from before a user got their external id may show it or not.
	shows := func(field, then, id string) bool {
		return event.Get(field).Str == then || event.Get(field).Str == r.externalIDOf(id)
	}
	switch {
	case c == nil:
		r.fail("an event too many", "got %s\nwhile these are due: %s", event.Raw, r.history.due)
	case c.operation < r.replay.reached[c.subject]:
		r.fail("the order of events", "%s follows a later change of its subject", event.Raw)
	case !shows("actorExternalId", c.actorExternalID, c.actorID()) || !shows("subjectExternalId", c.subjectExternalID, c.subject.key()):
		r.fail("an event's external ids", "want %q and %q\ngot  %s", c.actorExternalID, c.subjectExternalID, event.Raw)
	}
	r.replay.reached[c.subject] = c.operation
	r.history.due = where(r.history.due, func(other *change) bool { return other != c })
	r.logged++
	r.answered["Query.events"], r.answered["EventPage.events"] = true, true
}

func (c *change) actorID() string {
	if c.actor == nil {
		return ""
	}
	return c.actor.key()
}

func (c *change) String() string {
	return "(" + c.eventType + " of " + c.subject.key() + " by " + either(c.actor == nil, "nobody", c.actorID()) + ")"
}

// checkLogByType reads the run's events again, for some types only. It must get the same events
// under the same ids, each of which is unique. Only a key alone with the scope may ask.
func (r *run) checkLogByType() {
	field := func(name string, events []gjson.Result) []string {
		return slices.Sorted(slices.Values(mapped(events, func(e gjson.Result) string { return e.Get(name).Str })))
	}
	if all := field("id", r.replay.events); len(slices.Compact(all)) != len(r.replay.events) {
		r.fail("the ids of events", "two events share an id")
	}
	types := append(some(r, slices.Compact(field("type", r.replay.events))), "user.deleted")
	want := field("id", where(r.replay.events, func(e gjson.Result) bool { return slices.Contains(types, e.Get("type").Str) }))
	if events, _ := r.readLog(r.replay.start, types); !slices.Equal(field("id", events), want) {
		r.fail("events by type", "%s\nwant %s\ngot  %s", types, want, field("id", events))
	}
	for _, l := range []*login{r.keyWithout("events").alone(), r.acting(r.keyWith("events"), r.bystander()), r.loginOf(r.bystander())} {
		r.send(request{l, readEvents, nil})
	}
}
