package stores

import (
	"context"
	"net"
	"regexp"
	"sync"
	"sync/atomic"
)

// Fate is what a Proxy does to a request that it intercepts.
type Fate int

// A cut closes the connection. A stall keeps it open, but forwards nothing more in that direction.
// The Request kinds act before the server gets the request. The Answer kinds let the request
// through and act on the server's response.
const (
	CutRequest Fate = iota
	CutAnswer
	StallRequest
	StallAnswer
)

// Proxy stands between one client and a server, and breaks their connections at a
// chosen request. It relies on loopback to deliver a short request in one piece.
type Proxy struct {
	listener net.Listener
	route    atomic.Pointer[route]
	trap     atomic.Pointer[Trap]
	orphans  atomic.Bool
	running  sync.WaitGroup
}

// route is where new connections go. Cancelling its context closes the connections that use it.
type route struct {
	target string
	lasts  context.Context
	end    context.CancelFunc
}

// Trap is a rule that intercepts the requests that match a pattern.
type Trap struct {
	pattern *regexp.Regexp
	fate    Fate
	hits    atomic.Int64
}

// Hits returns how many requests or responses the trap has cut or stalled.
func (t *Trap) Hits() int { return int(t.hits.Load()) }

// StartProxy forwards a free loopback port to the target.
func StartProxy(target string) (*Proxy, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener: listener}
	p.Redirect(target)
	p.running.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.running.Go(func() { p.forward(client) })
		}
	})
	return p, nil
}

// Addr returns the proxy's host and port.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// Intercept cuts or stalls every request that matches the pattern, until Mend is called.
func (p *Proxy) Intercept(pattern string, fate Fate) *Trap {
	trap := &Trap{pattern: regexp.MustCompile(pattern), fate: fate}
	p.trap.Store(trap)
	return trap
}

// Mend stops intercepting. Connections that have stalled stay stalled.
func (p *Proxy) Mend() { p.trap.Store(nil) }

// Move sends new connections to the target and leaves the open ones alone, as a change of DNS does.
func (p *Proxy) Move(target string) {
	old := p.route.Load()
	p.route.Store(&route{target, old.lasts, old.end})
}

// Orphan keeps the server's side of a connection open after the client closes it. The server then
// notices nothing, as when the client's host dies.
func (p *Proxy) Orphan() { p.orphans.Store(true) }

// Redirect ends every connection, and sends new ones to the target.
func (p *Proxy) Redirect(target string) {
	lasts, end := context.WithCancel(context.Background())
	if old := p.route.Swap(&route{target, lasts, end}); old != nil {
		old.end()
	}
}

// Close ends every connection.
func (p *Proxy) Close() error {
	err := p.listener.Close()
	p.route.Load().end()
	p.running.Wait()
	return err
}

func (p *Proxy) forward(client net.Conn) {
	via := p.route.Load()
	ctx, disconnect := context.WithCancel(via.lasts)
	defer disconnect()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	server, err := new(net.Dialer).DialContext(ctx, "tcp", via.target)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })

	var answerTrap atomic.Pointer[Trap]
	p.running.Go(func() {
		defer disconnect()
		relay(client, server, func([]byte) *Trap { return answerTrap.Load() })
	})
	relay(server, client, func(request []byte) *Trap {
		trap := p.trap.Load()
		if trap == nil || !trap.pattern.Match(request) {
			return nil
		}
		if trap.fate == CutAnswer || trap.fate == StallAnswer {
			answerTrap.Store(trap)
			return nil
		}
		return trap
	})
	if p.orphans.Load() {
		<-ctx.Done()
	}
}

// relay copies until either side fails or a trap cuts the connection. After a stall it keeps
// reading and discards the data, to notice when the sender disconnects.
func relay(to, from net.Conn, catch func([]byte) *Trap) {
	buffer := make([]byte, 32<<10)
	for stalled := false; ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if stalled {
			continue
		}
		if trap := catch(buffer[:n]); trap != nil {
			trap.hits.Add(1)
			stalled = trap.fate == StallRequest || trap.fate == StallAnswer
			if !stalled {
				return
			}
		} else if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
