package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"net/http"
	"strings"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

// pictures compares feed pages of text posts (the writers') with pages of picture posts (the
// photographers').
func (r *run) pictures(ctx context.Context, k *kith) error {
	const posts = 10 * perKind
	files, err := k.upload(ctx, posts, func(n int) int { return photographers + n%perKind })
	if err != nil {
		return err
	}
	_, err = k.collect(ctx, 2*posts, "createPost.id", func(n int) load.Request {
		author, media := writers+n%perKind, []string{}
		if n < posts {
			author, media = photographers+n%perKind, files[n:n+1]
		}
		return k.Request(author, operation(`mutation($text: String, $media: [ID!]) { createPost(input: {text: $text, audience: PUBLIC, mediaIds: $media}) { id } }`,
			variables{"text": network.Text(n), "media": media}))
	})
	if err = errors.Join(err, k.Settle(ctx)); err != nil {
		return err
	}
	picturePage := load.Body(feedQuery("first: 20", "media { id kind url thumbnailUrl width height altText }"), "")
	plain := &row{work: "Feed page", server: k, next: func(int) load.Request { return k.page(writers + rand.IntN(perKind)) }}
	pictured := &row{work: "With a picture in each post", server: k, base: plain, next: func(int) load.Request {
		return expectText(k.Request(photographers+rand.IntN(perKind), picturePage), `"thumbnailUrl":"`, pageSize)
	}}
	if err := r.takeTurns(ctx, plain, pictured); err != nil {
		return err
	}
	printTable("the plain page's", []*row{plain, pictured})
	return nil
}

// upload uploads count pictures and returns their ids.
func (k *kith) upload(ctx context.Context, count int, owner func(n int) int) ([]string, error) {
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 48)), nil); err != nil {
		return nil, err
	}
	start := load.Body(fmt.Sprintf(`mutation { startUpload(contentType: "image/jpeg", size: %d) { id url } }`, picture.Len()), "")
	tickets, err := k.collect(ctx, count, `startUpload.[id,url]`, func(n int) load.Request { return k.Request(owner(n), start) })
	if err != nil {
		return nil, err
	}
	part := func(n, place int) string { return strings.Split(strings.Trim(tickets[n], `["]`), `","`)[place] }
	_, err = load.Plan{Connections: 4, Requests: count, Next: func(n int) load.Request {
		return load.Request{Address: k.Address, Line: "PUT " + strings.TrimPrefix(part(n, 1), "http://"+k.Address), Body: picture.Bytes(), Status: http.StatusOK}
	}}.Run(ctx)
	if err != nil {
		return nil, err
	}
	return k.collect(ctx, count, "finishUpload.id", func(n int) load.Request {
		return k.Request(owner(n), operation(`mutation($id: ID!) { finishUpload(ticketId: $id) { id } }`, variables{"id": part(n, 0)}))
	})
}
