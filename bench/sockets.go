package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/bench/load"
)

const allocatedBytes = "go_memstats_alloc_bytes_total"

// sockets subscribes each user of the crowd to their notifications, and times the notification of
// one like each. It starts a new server, so that free space left in the heap cannot hide the memory
// that the sockets take.
func (k *kith) sockets(ctx context.Context) error {
	const rate = 200
	posts, err := k.newPosts(ctx, crowd)
	if err != nil {
		return err
	}
	if err := k.Serve(ctx); err != nil {
		return err
	}
	before, _, err := k.Memory()
	if err != nil {
		return err
	}
	listeners, listening := errgroup.WithContext(ctx)
	sent, delivery := make([]atomic.Pointer[time.Time], crowd), load.Result{Latencies: make([]time.Duration, crowd)}
	for user := range crowd {
		socket, err := k.subscribe(ctx, user, "notificationAdded { cursor node { kind actor { handle } post { id } } }")
		if err != nil {
			return err
		}
		defer func() { _ = socket.Close() }()
		listeners.Go(func() error {
			_, event, err := socket.ReadMessage()
			if err != nil || gjson.GetBytes(event, "payload.data.notificationAdded.node.post.id").Str != posts[user] {
				return errors.Join(fmt.Errorf("user %d was not told of the like: %s", user, event), err)
			}
			delivery.Latencies[user] = time.Since(*sent[user].Load())
			go func() { _, _, _ = socket.ReadMessage() }() // Reading answers the server's pings.
			return nil
		})
	}
	opened, _, err := k.Memory()
	if err != nil {
		return err
	}
	garbage, err := k.Growth(ctx, allocatedBytes, func() error {
		_, err := load.Plan{Connections: connections, Requests: crowd, Rate: rate, Next: func(author int) load.Request {
			sent[author].Store(new(time.Now()))
			return k.Request((author+1)%crowd, likeOf(posts[author]))
		}}.Run(listening)
		return errors.Join(err, listeners.Wait())
	})
	if err != nil {
		return err
	}
	report("Each of these likes, with its notification and the event, allocated %.1f KB.", garbage/1000/crowd)
	reportTimes(fmt.Sprintf("From a like to its notification, with %d sockets and %d likes a second", crowd, rate), delivery)
	used, _, err := k.Memory()
	report("Each socket with its subscription added %.1f KB to the server's resident memory; after the likes, with their garbage and cached rows, %.1f KB.",
		float64(opened-before)/1000/crowd, float64(used-before)/1000/crowd)
	return err
}

// subscribe opens a socket and returns once the subscription is active. The server handles a
// socket's messages in order, so the pong to a later ping proves that.
func (k *kith) subscribe(ctx context.Context, user int, field string) (*websocket.Conn, error) {
	dialer := websocket.Dialer{Subprotocols: []string{"graphql-transport-ws"}}
	socket, response, err := dialer.DialContext(ctx, "ws://"+k.Address+"/graphql", nil)
	if err != nil {
		return nil, err
	}
	send := func(message string) error { return socket.WriteMessage(websocket.TextMessage, []byte(message)) }
	expect := func(kind string) error {
		_, message, err := socket.ReadMessage()
		if err == nil && gjson.GetBytes(message, "type").Str != kind {
			err = fmt.Errorf("want %s, got %s", kind, message)
		}
		return err
	}
	err = errors.Join(response.Body.Close(), socket.SetReadDeadline(time.Now().Add(3*time.Minute)),
		send(`{"type":"connection_init","payload":{"authorization":"Bearer `+k.Token(user)+`"}}`), expect("connection_ack"),
		send(`{"type":"subscribe","id":"1","payload":{"query":"subscription { `+field+` }"}}`),
		send(`{"type":"ping"}`), expect("pong"))
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	return socket, nil
}
