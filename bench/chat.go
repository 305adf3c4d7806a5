package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
)

// The users of the chat benchmarks. Every user of the crowd is a friend of the host. The first 500
// (the regulars) are also friends of the joiner, and each has one friend among the next 500 to send
// direct messages to.
const (
	host, joiner = crowd, crowd + 1
	regulars     = 500
)

// chat measures messages and red packets, on MySQL and Redis.
func (r *run) chat(ctx context.Context) error {
	return r.onNewKith(ctx, func(ctx context.Context, k *kith, dir string) error {
		err := writeFollows(dir, func(follow func(from, to int)) {
			befriend := func(a, b int) { follow(a, b); follow(b, a) }
			for user := range crowd {
				befriend(user, host)
				if user < regulars {
					befriend(user, joiner)
					befriend(user, regulars+user)
				}
			}
		})
		if err != nil {
			return err
		}
		return inOrder(ctx,
			func(ctx context.Context) error { return k.Import(ctx, dir, "follows") },
			func(ctx context.Context) error { return k.SignIn(ctx, between(0, joiner+1)) },
			func(ctx context.Context) error { return k.Serve(ctx) },
			k.learnUserIDs, k.grabs, k.conversationList, k.directMessages, k.groupMessages)
	})
}

func (k *kith) learnUserIDs(ctx context.Context) (err error) {
	own := load.Body(`{ viewer { user { id } } }`, "")
	k.userIDs, err = k.collect(ctx, joiner+1, "viewer.user.id", func(user int) load.Request { return k.Request(user, own) })
	return err
}

func newGroup(members []string) []byte {
	return operation(`mutation($ids: [ID!]!) { createGroup(input: {title: "Friends", memberIds: $ids}) { id } }`, variables{"ids": members})
}

func newMessage(in, text string) []byte {
	return operation(`mutation($in: ID!, $text: String!) { sendMessage(input: {conversationId: $in, text: $text, idempotencyKey: $text}) { id seq } }`, variables{"in": in, "text": text})
}

func (k *kith) conversationList(ctx context.Context) error {
	groups, err := k.collect(ctx, regulars, "createGroup.id", func(user int) load.Request { return k.Request(user, newGroup(k.userIDs[joiner:])) })
	if err == nil {
		_, err = k.collect(ctx, regulars, "sendMessage.id", func(user int) load.Request { return k.Request(user, newMessage(groups[user], "hello")) })
	}
	if err = errors.Join(err, k.Settle(ctx)); err != nil {
		return err
	}
	list := expectText(k.Request(joiner, load.Body(`{ viewer { unreadMessageCount conversations(first: 20) {
		nodes { id title unreadCount updatedAt lastMessage { text sender { handle } } } } } }`, "")), `"hello"`, pageSize)
	return timeSerially(ctx, fmt.Sprintf("The conversation list of a user in %d groups", regulars), 300, func(int) load.Request { return list })
}

// arrival is a message that has reached a socket.
type arrival struct {
	text string
	at   time.Time
	err  error
}

// receivers is a set of sockets that are subscribed to messages.
type receivers struct {
	sockets  []*websocket.Conn
	arrivals chan arrival
}

func (k *kith) openReceivers(ctx context.Context, users []int) (*receivers, error) {
	in := &receivers{arrivals: make(chan arrival, 1<<17)} // The buffer holds a whole load, so reading a socket never blocks on it.
	for _, user := range users {
		socket, err := k.subscribe(ctx, user, "messageReceived { id seq text sender { handle } conversation { id } }")
		if err != nil {
			return nil, errors.Join(err, in.Close())
		}
		in.sockets = append(in.sockets, socket)
		go func() {
			for err := error(nil); err == nil; {
				var event []byte
				_, event, err = socket.ReadMessage()
				in.arrivals <- arrival{gjson.GetBytes(event, "payload.data.messageReceived.text").Str, time.Now(), err}
			}
		}()
	}
	return in, nil
}

// await waits for count messages and returns their latencies. sentAt holds the time at which each
// expected text was sent.
func (in *receivers) await(count int, sentAt map[string]time.Time) (result load.Result, err error) {
	for range count {
		got := <-in.arrivals
		sent, known := sentAt[got.text]
		if !known {
			return result, errors.Join(fmt.Errorf("a socket got %q in place of a message", got.text), got.err)
		}
		result.Latencies = append(result.Latencies, got.at.Sub(sent))
	}
	return result, nil
}

func (in *receivers) Close() (err error) {
	for _, socket := range in.sockets {
		err = errors.Join(err, socket.Close())
	}
	return err
}

// directMessages raises the rate of direct messages by a quarter at a time, until p99 latency
// passes 100 ms.
func (k *kith) directMessages(ctx context.Context) (err error) {
	const slowest, seconds, highest = 100, 5, 20_000
	directs, err := k.collect(ctx, regulars, "openDirectConversation.id", func(user int) load.Request {
		return k.Request(user, operation(`mutation($id: ID!) { openDirectConversation(userId: $id) { id } }`, variables{"id": k.userIDs[regulars+user]}))
	})
	if err != nil {
		return err
	}
	in, err := k.openReceivers(ctx, between(regulars, 2*regulars))
	if err != nil {
		return err
	}
	defer closeInto(&err, in)
	for rate := 500; rate < highest; rate += rate / 4 {
		start, due := time.Now(), map[string]time.Time{}
		_, err := load.Plan{Connections: 2 * connections, Rate: rate, Requests: rate * seconds, Next: func(n int) load.Request {
			return k.Request(n%regulars, newMessage(directs[n%regulars], fmt.Sprint(rate, "/", n)))
		}}.Run(ctx)
		if err = errors.Join(err, k.Settle(ctx)); err != nil {
			return err
		}
		for n := range rate * seconds {
			due[fmt.Sprint(rate, "/", n)] = start.Add(time.Duration(n) * time.Second / time.Duration(rate))
		}
		result, err := in.await(len(due), due)
		if err != nil {
			return err
		}
		reportTimes(fmt.Sprintf("%d direct messages a second, to the recipient's socket", rate), result)
		if result.Milliseconds(0.99) > slowest {
			break
		}
	}
	return nil
}

func (k *kith) groupMessages(ctx context.Context) (err error) {
	group, err := k.ask(ctx, host, newGroup(k.userIDs[:crowd]))
	if err != nil {
		return err
	}
	in, err := k.openReceivers(ctx, between(0, crowd))
	if err != nil {
		return err
	}
	defer closeInto(&err, in)
	var untilLast load.Result
	for n := range 20 {
		text, sent := fmt.Sprint("announcement ", n), time.Now()
		if _, err := k.ask(ctx, host, newMessage(group.Get("createGroup.id").Str, text)); err != nil {
			return err
		}
		if _, err := in.await(crowd, map[string]time.Time{text: sent}); err != nil {
			return err
		}
		untilLast.Latencies = append(untilLast.Latencies, time.Since(sent))
	}
	reportTimes(fmt.Sprintf("A message, until the last of %d members online has it", crowd), untilLast)
	return nil
}
