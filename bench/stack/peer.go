package stack

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/golang-jwt/jwt/v5"

	"github.com/kith/kith/bench/load"
)

// Peer is PostGraphile on PostgreSQL. One server has the tuned feed query, and another has the
// mutations; bench/peer explains why.
type Peer struct {
	processes
	script        service
	feeds, writes string
	tokens        []string
}

// StartPeer loads the network's files from the folder. It runs from the repository's root.
func StartPeer(ctx context.Context, dir string, users int) (*Peer, error) {
	addresses, err := freeAddresses(3)
	if err != nil {
		return nil, err
	}
	p := &Peer{feeds: addresses[1].String(), writes: addresses[2].String(), tokens: make([]string, users)}
	for user := range users {
		if p.tokens[user], err = jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"user_id": user}).SignedString([]byte("bench-secret")); err != nil {
			return nil, err
		}
	}
	var postgres string
	p.script, postgres, err = startService(ctx, "serving, with PostgreSQL as process ", "bench/peer/serve.sh",
		dir, fmt.Sprint(addresses[0].Port), fmt.Sprint(addresses[1].Port), fmt.Sprint(addresses[2].Port))
	if err != nil {
		return nil, err
	}
	p.processes = processes{p.script.Process.Pid, 0}
	if _, err := fmt.Sscan(postgres, &p.processes[1]); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func freeAddresses(count int) ([]*net.TCPAddr, error) {
	addresses := make([]*net.TCPAddr, count)
	for n := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }()
		addresses[n] = listener.Addr().(*net.TCPAddr)
	}
	return addresses, nil
}

// Read returns a request to the server with the tuned feed.
func (p *Peer) Read(user int, body []byte) load.Request {
	return load.Request{Address: p.feeds, Token: p.tokens[user], Body: body}
}

// Write returns a request to the server with the mutations.
func (p *Peer) Write(user int, body []byte) load.Request {
	return load.Request{Address: p.writes, Token: p.tokens[user], Body: body}
}

// Settle has nothing to wait for: the peer does no background work.
func (*Peer) Settle(context.Context) error { return nil }

// Close stops the servers and the database.
func (p *Peer) Close() error { return p.script.stop() }
