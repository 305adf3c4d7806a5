package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/bench/load"
)

// scale compares a cached feed page on the graph with one on a graph ten times as large. Both have
// the same number of readers, chosen at random from all users.
func (r *run) scale(ctx context.Context) (err error) {
	var servers []*kith
	var rows []*row
	defer func() {
		for _, k := range servers {
			closeInto(&err, k)
		}
	}()
	for _, copies := range []int{1, 10} {
		c, err := r.newCommunity(r.graph.Times(copies), rand.Perm(copies * r.graph.Users)[:r.graph.Users])
		if err != nil {
			return err
		}
		k, err := r.startKith(ctx, c, false)
		if err != nil {
			return err
		}
		servers = append(servers, k)
		rows = append(rows, &row{work: fmt.Sprintf("Feed page, %d accounts", c.Users), server: k, next: func(int) load.Request { return k.page(c.anyReader()) }})
	}
	rows[1].base = rows[0]
	if err := r.takeTurns(ctx, rows...); err != nil {
		return err
	}
	k := servers[1]
	printTable("the first", rows)
	store := redis.NewClient(&redis.Options{Addr: k.Redis.Addr()})
	defer closeInto(&err, store)
	_, peak, err := k.Memory()
	report("With ten times the data, the server's peak memory was %d MB.", peak/1e6)
	return errors.Join(err, k.measureInboxes(ctx, store))
}
