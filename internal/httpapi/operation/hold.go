package operation

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/httpapi/querysize"
)

const (
	// heldFreely is what an operation may keep in memory without being counted.
	heldFreely = 32 << 10
	// heldBytes is what all of a server's sockets and streams may keep beyond that.
	heldBytes = 48 << 20
)

// holdings counts the large requests of operations that stay open. A document that many
// of them share counts once.
type holdings struct {
	mu        sync.Mutex
	bytes     int
	documents map[*querysize.Document]int
}

// Hold counts an operation of a socket or a stream until the context ends, or refuses it.
func (o *Operation) Hold(ctx context.Context) error {
	o.valueBytes = valueBytes(o.request.Variables) + valueBytes(o.request.Extensions)
	if o.valueBytes+o.document.Footprint <= heldFreely {
		return nil
	}
	held := &o.runner.held
	if held.add(o, 1) > heldBytes {
		held.add(o, -1)
		return fault.New(fault.Unavailable, "The server holds too many large operations. Try again shortly, or send a smaller one.")
	}
	context.AfterFunc(ctx, func() { held.add(o, -1) })
	return nil
}

func (h *holdings) add(o *Operation, count int) (bytes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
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
	return h.bytes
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
