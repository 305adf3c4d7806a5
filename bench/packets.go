package main

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
)

// grabs times grabs of red packets. In each round, all the regulars grab one packet, spread evenly
// over one second.
func (k *kith) grabs(ctx context.Context) error {
	const rounds, shares, total = 20, 10, 10_000
	if _, err := k.Command(ctx, "admin", "grant", network.Handle(host)); err != nil {
		return err
	}
	funds := fmt.Sprintf(`mutation { adjustWallet(userId: %q, amount: %d, idempotencyKey: "funds") { id } }`, k.userIDs[host], rounds*total)
	if _, err := k.ask(ctx, host, load.Body(funds, "")); err != nil {
		return err
	}
	group, err := k.ask(ctx, host, newGroup(k.userIDs[:regulars]))
	if err != nil {
		return err
	}
	var all load.Result
	for round := range rounds {
		sent, err := k.ask(ctx, host, load.Body(fmt.Sprintf(
			`mutation { sendRedPacket(input: {conversationId: %s, total: %d, shareCount: %d, idempotencyKey: "%d"}) { redPacket { id } } }`,
			group.Get("createGroup.id").Raw, total, shares, round), ""))
		if err != nil {
			return err
		}
		grab := operation(`mutation($id: ID!) { grabRedPacket(id: $id) { outcome amount redPacket { remainingCount } } }`, variables{"id": sent.Get("sendRedPacket.redPacket.id").Str})
		var wins, won atomic.Int64
		result, err := load.Plan{Connections: connections, Rate: regulars, Requests: regulars, Next: func(user int) load.Request {
			request := k.Request(user, grab)
			request.Check = func(answer []byte) error {
				if got := gjson.GetBytes(answer, "data.grabRedPacket"); got.Get("outcome").Str == "WON" {
					wins.Add(1)
					won.Add(got.Get("amount").Int())
				}
				return nil
			}
			return request
		}}.Run(ctx)
		if err != nil {
			return err
		}
		if wins.Load() != shares || won.Load() != total {
			return fmt.Errorf("%d won %d of a packet of %d in %d shares", wins.Load(), won.Load(), total, shares)
		}
		all.Add(result)
	}
	report("%d members grab %d shares within a second, %d times: p50 %.1f ms, p99 %.1f ms, p99.9 %.1f ms. Each time %[2]d won the total.",
		regulars, shares, rounds, all.Milliseconds(0.5), all.Milliseconds(0.99), all.Milliseconds(0.999))
	return nil
}
