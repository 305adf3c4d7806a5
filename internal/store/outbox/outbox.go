// Package outbox makes a transaction's effects on other slots, the cache and open subscriptions as durable
// as the transaction. Each effect is stored as an event row in that transaction. The writer runs the
// events right after the commit. If it fails or dies, any worker takes the rows over. So consumers run at
// least once and in any order, and an event is deleted only when all of them have succeeded.
package outbox

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// handlerTimeout bounds one run of an event's consumers.
	handlerTimeout = 20 * time.Second
	queueLength    = 4096
	// backPressure is how long a writer waits for room in the queue, so that writers
	// slow down to the workers' pace and the table does not grow without end.
	backPressure = time.Second
)

// Outbox writes events and runs their consumers.
type Outbox struct {
	shards *shard.Set
	cache  *cache.Cache
	log    *slog.Logger
	// topics, hasTimers and addCounts are set at start-up, and only read afterwards.
	topics    map[string]*consumers
	hasTimers bool
	addCounts func(time.Time, model.Totals)
	queue     chan *job
	// busy holds a token for each worker that counts towards busyWorkers.
	busy chan struct{}
	role Role
	// alertUntil says for each shard until when its events are expected.
	alertUntil map[*shard.DB]*atomic.Pointer[time.Time]

	mu sync.Mutex
	// held has the events that this process is working on.
	held map[id.ID]*lease
	// released has the events that are done here, until their rows are updated or deleted.
	released map[id.ID]outcome
}

// Role says which part of the work on events a process does.
type Role string

// The roles. Inline consumers always run where the write does.
const (
	// All runs the background consumers of its own writes at once, and takes over events that other
	// processes have left.
	All Role = "all"
	// API leaves every background consumer to other processes.
	API Role = "api"
	// Worker is All for a process that has no clients, and so looks for events more often.
	Worker Role = "worker"
)

// outcome is why a process stops working on an event.
type outcome int

const (
	// unfinished leaves the row as it is, so that any worker takes it when it is due.
	unfinished outcome = iota
	finished
	// handedOver means that only background consumers remain, and a worker may start at once.
	handedOver
)

func outcomeOf(err error) outcome {
	if err != nil {
		return unfinished
	}
	return finished
}

// New returns an outbox without consumers.
func New(shards *shard.Set, c *cache.Cache, log *slog.Logger) *Outbox {
	o := &Outbox{
		shards: shards, cache: c, log: log, role: All, addCounts: func(time.Time, model.Totals) {},
		topics: map[string]*consumers{}, queue: make(chan *job, queueLength), busy: make(chan struct{}, busyWorkers),
		held: map[id.ID]*lease{}, released: map[id.ID]outcome{}, alertUntil: map[*shard.DB]*atomic.Pointer[time.Time]{},
	}
	for _, db := range shards.All() {
		o.alertUntil[db] = new(atomic.Pointer[time.Time])
	}
	return o
}

// SetRole sets the process's role. Call it before Run and before any write.
func (o *Outbox) SetRole(role Role) { o.role = role }
