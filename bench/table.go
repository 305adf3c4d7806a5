package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kith/kith/bench/load"
)

// row is a row of the result table: one server's measurements for one kind of work.
type row struct {
	work   string
	server contender
	next   func(n int) load.Request
	// base, if set, is the baseline. The table shows this row's CPU time as a fraction of the
	// baseline's.
	base *row
	// before, if set, runs before each turn.
	before func() error
	// requests, if set, ends a turn in place of its duration.
	requests int
	// lone sends on one connection.
	lone bool

	load.Result
	cpu time.Duration
}

// takeTurns measures the rows one after the other, for several rounds, so that a change in the
// machine's speed affects them all equally. The first round only warms up.
func (r *run) takeTurns(ctx context.Context, rows ...*row) error {
	progress("measuring: %s", rows[0].work)
	for round := range 1 + r.Rounds {
		for _, row := range rows {
			if err := row.turn(ctx, r.Duration); err != nil {
				return fmt.Errorf("%s, %s: %w", row.work, row.server, err)
			}
			if round == 0 {
				row.Result, row.cpu = load.Result{}, 0
			}
		}
	}
	return nil
}

// turn runs one load. The time and the CPU include the background work that the load causes.
func (row *row) turn(ctx context.Context, duration time.Duration) error {
	plan := load.Plan{Connections: connections, Duration: duration, Next: row.next}
	if row.requests > 0 {
		plan.Requests, plan.Duration = row.requests, 0
	}
	if row.lone {
		plan.Connections = 1
	}
	if row.before != nil {
		if err := row.before(); err != nil {
			return err
		}
	}
	before, err := row.server.CPU()
	if err != nil {
		return err
	}
	result, err := plan.Run(ctx)
	answered := time.Now()
	if err = errors.Join(err, row.server.Settle(ctx)); err != nil {
		return err
	}
	result.Elapsed += time.Since(answered)
	after, err := row.server.CPU()
	row.Add(result)
	row.cpu += after - before
	return err
}

func (row *row) microseconds() float64 { return row.cpu.Seconds() * 1e6 / float64(len(row.Latencies)) }

// printTable prints Markdown.
func printTable(base string, rows []*row) {
	fmt.Printf("\n| Work | Server | Requests/s | p50 ms | p99 ms | p99.9 ms | CPU µs | Of %s |\n|---|---|--:|--:|--:|--:|--:|--:|\n", base)
	for _, row := range rows {
		share := ""
		if row.base != nil {
			share = fmt.Sprintf("%.3f", row.microseconds()/row.base.microseconds())
		}
		fmt.Printf("| %s | %s | %.0f | %.1f | %.1f | %.1f | %.0f | %s |\n", row.work, row.server,
			row.PerSecond(), row.Milliseconds(0.5), row.Milliseconds(0.99), row.Milliseconds(0.999), row.microseconds(), share)
	}
	fmt.Println()
}

// report prints a figure that fits no table.
func report(format string, args ...any) { fmt.Printf("- "+format+"\n", args...) }

// timeSerially sends the requests one at a time on one connection, and reports their latencies.
func timeSerially(ctx context.Context, what string, requests int, next func(n int) load.Request) error {
	result, err := load.Plan{Connections: 1, Requests: requests, Next: next}.Run(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	reportTimes(what, result)
	return nil
}

func reportTimes(what string, result load.Result) {
	report("%s: p50 %.1f ms, p99 %.1f ms, slowest %.1f ms, of %d.", what, result.Milliseconds(0.5), result.Milliseconds(0.99), result.Milliseconds(1), len(result.Latencies))
}
