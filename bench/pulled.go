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

// pulledPosts has the whole crowd subscribe to their feeds, and measures the posts of the idol, whom few of them follow.
// The first post indexes the subscribers, and is reported apart.
func (k *kith) pulledPosts(ctx context.Context) error {
	const posts = 200
	var followers []*websocket.Conn
	for user := range crowd {
		socket, err := k.subscribe(ctx, user, "feedPostAdded { node { id } }")
		if err != nil {
			return err
		}
		defer func() { _ = socket.Close() }()
		if user < idolFansInCrowd {
			followers = append(followers, socket)
		} else {
			go func() { _, _, _ = socket.ReadMessage() }() // Reading answers the server's pings.
		}
	}
	for _, count := range []int{1, posts} {
		var delivery load.Result
		rows, err := k.Growth(ctx, "kith_cache_rows_total", func() (err error) {
			for n := 0; n < count && err == nil; n++ {
				sent := time.Now()
				err = k.postToSockets(ctx, idol, followers)
				delivery.Latencies = append(delivery.Latencies, time.Since(sent))
			}
			return err
		})
		if err != nil {
			return err
		}
		reportTimes(fmt.Sprintf("A pulled author's post reads %.0f cached rows, with %d feed subscriptions; until the %d who follow have it",
			rows/float64(count), crowd, len(followers)), delivery)
	}
	return nil
}

func (k *kith) postToSockets(ctx context.Context, author int, sockets []*websocket.Conn) error {
	created, err := k.ask(ctx, author, newPost)
	if err != nil {
		return err
	}
	for _, socket := range sockets {
		_, event, err := socket.ReadMessage()
		if err != nil || gjson.GetBytes(event, "payload.data.feedPostAdded.node.id").Str != created.Get("createPost.id").Str {
			return errors.Join(fmt.Errorf("a follower was not told of the post: %s", event), err)
		}
	}
	return nil
}
