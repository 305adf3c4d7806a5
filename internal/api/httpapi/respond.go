package httpapi

import (
	"bytes"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/internal/api/operation"
)

// respond writes an answer in one piece. A failed write means that the client
// is gone, and net/http then closes the connection.
func (s *Server) respond(w http.ResponseWriter, as format, status int, response *graphql.Response) {
	body := operation.Encode(response)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.config.Timeouts.Write))
	header := w.Header()
	header["Content-Type"] = []string{as.contentType()}
	header["Content-Length"] = []string{strconv.Itoa(body.Len())}
	if status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(status)
	if body.Len() > maxPooledBytes {
		_, _ = body.WriteTo(w)
		return
	}
	// Copying a small body costs less than the system call that writing it in parts would add.
	whole := s.buffers.get()
	defer s.buffers.put(whole)
	_, _ = body.WriteTo(whole)
	_, _ = whole.WriteTo(w)
}

const maxPooledBytes = 64 << 10

// buffers recycles the buffers of ordinary requests and answers.
type buffers struct{ pool sync.Pool }

func (b *buffers) get() *bytes.Buffer {
	if buffer, ok := b.pool.Get().(*bytes.Buffer); ok {
		return buffer
	}
	return &bytes.Buffer{}
}

func (b *buffers) put(buffer *bytes.Buffer) {
	if buffer.Cap() <= 2*maxPooledBytes {
		buffer.Reset()
		b.pool.Put(buffer)
	}
}
