package httpapi

import (
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/fairshare"
)

// A request's head is its request line and headers. A GET request carries its query there, so a head may be as
// large as a body. net/http reads the head before any handler runs, so the number of large heads is limited on
// the connection itself.

const headRefusal = "HTTP/1.1 429 Too Many Requests\r\nContent-Type: text/plain; charset=utf-8\r\nRetry-After: 1\r\nConnection: close\r\n\r\n" +
	"The server is reading too many requests whose address and headers pass 32 KiB. Try again shortly, or send a long query by POST.\n"

type headListener struct {
	net.Listener
	heads *fairshare.Intake
}

func (l headListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if tcp, ok := conn.(*net.TCPConn); ok {
		return &headConn{TCPConn: tcp, head: l.heads.Input(parseAddress(tcp.RemoteAddr().String()), tcp)}, nil
	}
	return conn, err
}

// headConn is a connection that limits large heads. A large head counts against the limit until its request or
// its socket ends, because it stays in memory that long.
type headConn struct {
	*net.TCPConn
	pastHead atomic.Bool

	// mu is for Close, which any goroutine may call.
	mu   sync.Mutex
	head *fairshare.Input
}

func (c *headConn) Read(into []byte) (int, error) {
	if c.pastHead.Load() {
		return c.TCPConn.Read(into)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	alreadyRefused := c.head.Refused()
	n, err := c.head.Read(into)
	if c.head.Refused() && !alreadyRefused {
		c.refuse()
	}
	return n, err
}

// refuse writes the 429 response itself, because net/http closes without a response when it cannot read a
// head. It then discards the rest of the request: closing with unread bytes would reset the connection, and
// the client could lose the response.
func (c *headConn) refuse() {
	_ = c.SetDeadline(time.Now().Add(time.Second))
	_, _ = io.WriteString(c.TCPConn, headRefusal)
	_ = c.CloseWrite()
	_, _ = io.Copy(io.Discard, c.TCPConn)
}

// onStateChange is called with each state that net/http reports. A connection becomes active when its head has
// been read.
func (c *headConn) onStateChange(state http.ConnState) {
	if state == http.StateIdle {
		c.release()
	}
	c.pastHead.Store(state == http.StateActive || state == http.StateHijacked)
}

func (c *headConn) Close() error {
	defer c.release() // Close first, to interrupt a Read that holds the lock.
	return c.TCPConn.Close()
}

func (c *headConn) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.head.Release()
}
