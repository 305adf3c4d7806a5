// Package deadline lets a large transfer take as long as it needs while bytes move, where
// the server's own deadlines would cut it off.
package deadline

import (
	"io"
	"net/http"
	"time"
)

// stall is how long a transfer may make no progress. On a connection where a deadline
// cannot be set, the transfer itself fails.
const stall = 30 * time.Second

// Writer starts the write deadline anew for each write.
type Writer struct{ http.ResponseWriter }

func (w Writer) Write(part []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(stall))
	return w.ResponseWriter.Write(part)
}

// Body returns up to limit bytes of a request's body. Each read starts both deadlines anew,
// since the answer follows the last.
func Body(w http.ResponseWriter, r *http.Request, limit int64) io.Reader {
	return &body{from: http.MaxBytesReader(w, r.Body, limit), connection: http.NewResponseController(w)}
}

type body struct {
	from       io.Reader
	connection *http.ResponseController
}

func (b *body) Read(into []byte) (int, error) {
	_ = b.connection.SetReadDeadline(time.Now().Add(stall))
	n, err := b.from.Read(into)
	_ = b.connection.SetWriteDeadline(time.Now().Add(stall))
	if err == io.EOF { // A deadline that passed now would cancel the request.
		_ = b.connection.SetReadDeadline(time.Time{})
	}
	return n, err
}
