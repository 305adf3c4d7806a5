package operation

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"

	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/fault"
)

const (
	// An operation up to this size in memory is not counted. uncountedOnSocket applies on a socket or an event
	// stream, where an operation can stay for a long time, and uncountedOnRequest while a request waits for
	// its answer.
	uncountedOnSocket, uncountedOnRequest = 32 << 10, 256 << 10
	// The larger operations may use maxHeldBytes on the whole server, and maxHeldPerClient for one client.
	maxHeldBytes, maxHeldPerClient = 48 << 20, maxHeldBytes / 2
)

// requestMemory counts the memory that the queries and variables of large open operations use.
type requestMemory struct {
	mu       sync.Mutex
	all      memoryUse
	byClient map[client]*memoryUse
}

// memoryUse is the total size of some operations. A document that several of them share is counted once.
type memoryUse struct {
	bytes     int
	documents map[*querysize.Document]int
}

// Hold counts the memory of an operation on a socket or an event stream until the context ends. It fails if
// that would exceed a limit.
func (o *Operation) Hold(ctx context.Context) error { return o.hold(ctx, uncountedOnSocket) }

func (o *Operation) hold(ctx context.Context, allowance int) error {
	if o.held {
		return nil
	}
	o.held, o.valueBytes = true, valueBytes(o.request.Variables)+valueBytes(o.request.Extensions)
	if o.valueBytes+o.document.Footprint <= allowance {
		return nil
	}
	held, of := &o.runner.held, o.client(ctx)
	fits := held.add(of, o, 1)
	if !fits {
		held.add(of, o, -1)
		return fault.New(fault.Unavailable, "The server holds too many large operations. Try again shortly, or send a smaller one.")
	}
	context.AfterFunc(ctx, func() { held.add(of, o, -1) })
	return nil
}

// add adds an operation to the totals if count is 1, and removes it if count is -1. It reports whether the
// totals are within their limits.
func (h *requestMemory) add(of client, o *Operation, count int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	own := cmp.Or(h.byClient[of], &memoryUse{})
	h.all.add(o, count)
	own.add(o, count)
	h.byClient[of] = own
	if len(own.documents) == 0 {
		delete(h.byClient, of)
	}
	return h.all.bytes <= maxHeldBytes && own.bytes <= maxHeldPerClient
}

func (h *memoryUse) add(o *Operation, count int) {
	if h.documents == nil {
		h.documents = map[*querysize.Document]int{}
	}
	h.bytes += count * o.valueBytes
	h.documents[o.document] += count
	switch users := h.documents[o.document]; {
	case users == 0:
		delete(h.documents, o.document)
		h.bytes -= o.document.Footprint
	case users == 1 && count == 1:
		h.bytes += o.document.Footprint
	}
}

// valueBytes estimates what decoded JSON keeps in memory.
func valueBytes(value any) (bytes int) {
	const overhead = 48
	switch value := value.(type) {
	case string:
		bytes = len(value)
	case json.Number:
		bytes = len(value)
	case []any:
		for _, item := range value {
			bytes += valueBytes(item)
		}
	case map[string]any:
		for key, item := range value {
			bytes += overhead + len(key) + valueBytes(item)
		}
	}
	return overhead + bytes
}
