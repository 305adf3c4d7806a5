package main

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/kith/kith/bench/load"
)

// measureColdPages compares first pages after Redis has lost everything, which also invalidates the rows in the server's
// memory, with the peer's usual page. The readers take turns, so none comes twice between two flushes.
func (r *run) measureColdPages(ctx context.Context, peer contender, k *kith) ([]*row, error) {
	if !r.wants("Cold page") {
		return nil, nil
	}
	var sent atomic.Int64
	var flushedAt atomic.Pointer[time.Time]
	flushedAt.Store(new(time.Now()))
	page := func(int) load.Request { return k.page(k.readers[int(sent.Add(1))%len(k.readers)]) }
	usual := &row{work: "Cold page", server: peer, next: func(int) load.Request { return peer.page(k.anyReader()) }}
	rows := []*row{
		usual,
		{work: "Cold page: every reader's first after one flush", server: k, base: usual, next: page, before: k.Redis.Flush, requests: len(k.readers)},
		{work: "Cold page: with a flush every 50 ms", server: k, base: usual, next: func(n int) load.Request {
			request := page(n)
			if last := flushedAt.Load(); time.Since(*last) > 50*time.Millisecond && flushedAt.CompareAndSwap(last, new(time.Now())) {
				return k.afterFlush(request)
			}
			return request
		}},
	}
	if err := r.takeTurns(ctx, rows...); err != nil {
		return nil, err
	}
	// The later rows expect every reader to have an inbox again.
	_, err := load.Plan{Connections: connections, Requests: len(k.readers), Next: page}.Run(ctx)
	return rows, err
}

// afterFlush flushes Redis, which also invalidates the rows in the server's memory. If that fails, so does the request.
func (k *kith) afterFlush(request load.Request) load.Request {
	if err := k.Redis.Flush(); err != nil {
		request.Check = func([]byte) error { return err }
	}
	return request
}
