// Package deadline extends the HTTP server's deadlines during a large transfer, so that the transfer may
// take any time as long as it makes progress.
package deadline

import (
	"io"
	"net/http"
	"time"
)

// stallTimeout is how long a transfer may make no progress. Errors from setting a deadline are ignored: on
// such a connection, the transfer itself fails.
const stallTimeout = 30 * time.Second

// Writer resets the write deadline before each write.
type Writer struct{ http.ResponseWriter }

func (w Writer) Write(part []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(stallTimeout))
	return w.ResponseWriter.Write(part)
}

// Body returns a reader of up to limit bytes of a request's body. Each read resets the read deadline. It
// resets the write deadline too, since the response is written after the last read.
func Body(w http.ResponseWriter, r *http.Request, limit int64) io.Reader {
	return &body{from: http.MaxBytesReader(w, r.Body, limit), connection: http.NewResponseController(w)}
}

type body struct {
	from       io.Reader
	connection *http.ResponseController
}

func (b *body) Read(into []byte) (int, error) {
	_ = b.connection.SetReadDeadline(time.Now().Add(stallTimeout))
	n, err := b.from.Read(into)
	_ = b.connection.SetWriteDeadline(time.Now().Add(stallTimeout))
	if err == io.EOF { // Clear the read deadline: if it passed after the body's end, net/http would cancel the request.
		_ = b.connection.SetReadDeadline(time.Time{})
	}
	return n, err
}
