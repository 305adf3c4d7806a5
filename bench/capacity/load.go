package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

const (
	// maxOpenRequests limits how many requests are in progress in a fixed-rate load.
	maxOpenRequests = 12000
	// clientTimeout is how long a client waits before it gives up and closes its connection.
	clientTimeout = 2 * time.Second
	// flushInterval is how often Redis is flushed, to keep feed pages uncached. A flush also
	// invalidates the rows in the server's memory.
	flushInterval = 50 * time.Millisecond
	// One request in postEvery is a post.
	postEvery = 5
)

var (
	page = load.Body(`{ feed(first: 20) { edges { cursor node { id text createdAt likeCount commentCount viewerHasLiked author { id handle displayName bio } } } } }`, "")
	post = load.Body(fmt.Sprintf(`mutation { createPost(input: {text: %q, audience: PUBLIC}) { id likeCount } }`, network.Text(-1)), "")
)

// plan describes a load. With a rate, requests are due whether or not earlier ones were answered,
// and latency counts from the time a request was due. Without a rate, each connection waits for a
// response before it sends again.
type plan struct {
	connections int
	rate        float64
	duration    time.Duration
}

// tally counts requests by their outcome.
type tally struct {
	mu sync.Mutex
	// latencies has an entry for each answered request. Of those, posts counts the ones that
	// created a post, and shed counts the ones whose counts the server left out under load.
	latencies                        []time.Duration
	posts, shed, refused, unanswered int
	elapsed                          time.Duration
}

func (t *tally) perSecond() float64 { return float64(len(t.latencies)) / t.elapsed.Seconds() }

func (t *tally) milliseconds(share float64) float64 {
	if len(t.latencies) == 0 {
		return 0
	}
	result := load.Result{Latencies: t.latencies}
	return result.Milliseconds(share)
}

func (t *tally) String() string {
	return fmt.Sprintf("%.0f answers a second, %.0f of them posts, p50 %.0f ms, p99 %.0f ms (%d answered, %d of them without counts; %d refused; %d given up)",
		t.perSecond(), float64(t.posts)/t.elapsed.Seconds(), t.milliseconds(0.5), t.milliseconds(0.99), len(t.latencies), t.shed, t.refused, t.unanswered)
}

// count records one outcome. It returns an error for anything other than data, UNAVAILABLE or a
// timeout.
func (t *tally) count(answer []byte, took time.Duration, err error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, context.DeadlineExceeded):
		t.unanswered++
	case err != nil:
		return err
	case bytes.HasPrefix(answer, []byte(`{"errors"`)) && bytes.Contains(answer, []byte(`"UNAVAILABLE"`)):
		t.refused++
	case !bytes.HasPrefix(answer, []byte(`{"data":{`)):
		return fmt.Errorf("a wrong answer: %.400s", answer)
	default:
		t.latencies = append(t.latencies, took)
		if bytes.Contains(answer, []byte(`"likeCount":null`)) {
			t.shed++
		}
		if bytes.HasPrefix(answer, []byte(`{"data":{"createPost"`)) {
			t.posts++
		}
	}
	return nil
}

func (r *run) send(ctx context.Context, p plan) (*tally, error) {
	got, start := &tally{}, time.Now()
	group, ctx := errgroup.WithContext(ctx)
	going := func() bool { return ctx.Err() == nil && time.Since(start) < p.duration }
	group.Go(func() (err error) {
		for ; going() && err == nil; time.Sleep(flushInterval) {
			err = r.server.Redis.Flush()
		}
		return err
	})
	var idle pool
	defer idle.close()
	one := func(arrival time.Time) error {
		body := page
		if rand.N(postEvery) == 0 {
			body = post
		}
		c := idle.take()
		defer idle.give(c)
		answer, err := c.send(r.server.Request(rand.N(r.users), body), arrival.Add(clientTimeout))
		return got.count(answer, time.Since(arrival), err)
	}
	if p.rate == 0 {
		for range p.connections {
			group.Go(func() (err error) {
				for going() && err == nil {
					err = one(time.Now())
				}
				return err
			})
		}
	}
	inFlight := make(chan struct{}, p.connections)
	for n := 0; n < int(p.rate*p.duration.Seconds()) && ctx.Err() == nil; n++ {
		arrival := start.Add(time.Duration(float64(n) / p.rate * float64(time.Second)))
		time.Sleep(time.Until(arrival))
		inFlight <- struct{}{}
		group.Go(func() error {
			defer func() { <-inFlight }()
			return one(arrival)
		})
	}
	err := group.Wait()
	got.elapsed = time.Since(start)
	return got, err
}

// client uses one connection, and opens it when needed.
type client struct {
	conn   net.Conn
	in     *bufio.Reader
	answer bytes.Buffer
}

func (c *client) send(r load.Request, deadline time.Time) (_ []byte, err error) {
	if c.conn == nil {
		if c.conn, err = (&net.Dialer{Deadline: deadline}).Dial("tcp", r.Address); err != nil {
			return nil, err
		}
		c.in = bufio.NewReader(c.conn)
	}
	defer func() {
		if err != nil {
			c.disconnect()
		}
	}()
	if err := c.conn.SetDeadline(deadline); err != nil {
		return nil, err
	}
	const head = "POST /graphql HTTP/1.1\r\nHost: kith\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
	if _, err := fmt.Fprintf(c.conn, head, r.Token, len(r.Body), r.Body); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.in, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	c.answer.Reset()
	_, err = c.answer.ReadFrom(response.Body)
	return c.answer.Bytes(), err
}

func (c *client) disconnect() {
	if c.conn != nil {
		_ = c.conn.Close()
		c.conn = nil
	}
}

// pool holds idle clients. It returns the most recently used one first, so that no more connections
// are open than needed.
type pool struct {
	mu      sync.Mutex
	clients []*client
}

func (p *pool) take() *client {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.clients) == 0 {
		return &client{}
	}
	last := p.clients[len(p.clients)-1]
	p.clients = p.clients[:len(p.clients)-1]
	return last
}

func (p *pool) give(c *client) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clients = append(p.clients, c)
}

func (p *pool) close() {
	for _, c := range p.clients {
		c.disconnect()
	}
}
