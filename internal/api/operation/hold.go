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
	// An operation may keep this much in memory without being counted: heldFreely on a socket or
	// a stream, where it can stay for long, and heldBriefly while a request waits for its answer.
	heldFreely, heldBriefly = 32 << 10, 256 << 10
	// heldBytes is what all of a server's larger operations may keep, and heldEach what one client's may.
	heldBytes, heldEach = 48 << 20, heldBytes / 2
)

// holdings counts the large requests of operations that are open.
type holdings struct {
	mu       sync.Mutex
	all      holding
	byClient map[client]*holding
}

// holding is the size of some operations. A document that many of them share counts once.
type holding struct {
	bytes     int
	documents map[*querysize.Document]int
}

// Hold counts an operation of a socket or a stream until the context ends, or refuses it.
func (o *Operation) Hold(ctx context.Context) error { return o.hold(ctx, heldFreely) }

func (o *Operation) hold(ctx context.Context, allowance int) error {
	if o.held {
		return nil
	}
	o.held, o.valueBytes = true, valueBytes(o.request.Variables)+valueBytes(o.request.Extensions)
	if o.valueBytes+o.document.Footprint <= allowance {
		return nil
	}
	held, of := &o.runner.held, o.client(ctx)
	if !held.add(of, o, 1) {
		held.add(of, o, -1)
		return fault.New(fault.Unavailable, "The server holds too many large operations. Try again shortly, or send a smaller one.")
	}
	context.AfterFunc(ctx, func() { held.add(of, o, -1) })
	return nil
}

// add counts an operation in or out, and reports whether all is within its bounds.
func (h *holdings) add(of client, o *Operation, count int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	own := cmp.Or(h.byClient[of], &holding{})
	h.all.add(o, count)
	own.add(o, count)
	h.byClient[of] = own
	if len(own.documents) == 0 {
		delete(h.byClient, of)
	}
	return h.all.bytes <= heldBytes && own.bytes <= heldEach
}

func (h *holding) add(o *Operation, count int) {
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
