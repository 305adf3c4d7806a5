package load

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Plan describes a load to send. The load ends when it reaches Requests or Duration, or at the
// first wrong response.
type Plan struct {
	Connections int
	// Requests and Duration bound the load. At least one must be set.
	Requests int
	Duration time.Duration
	// Rate is how many requests are due each second, whether or not earlier ones were answered (an
	// open loop). Latency then counts from the time a request was due. If Rate is zero, each
	// connection sends its next request when it has the previous response.
	Rate int
	// Next returns the nth request. Many goroutines call it.
	Next func(n int) Request
}

// Result holds the timings of one or more loads.
type Result struct {
	Elapsed   time.Duration
	Latencies []time.Duration
}

// Run sends the load.
func (p Plan) Run(ctx context.Context) (Result, error) {
	group, ctx := errgroup.WithContext(ctx)
	latencies := make([][]time.Duration, p.Connections)
	var taken atomic.Int64
	start := time.Now()
	for worker := range p.Connections {
		group.Go(func() error {
			c := client{connections: map[string]*connection{}}
			defer c.close()
			for ctx.Err() == nil {
				n := int(taken.Add(1) - 1)
				if p.Requests > 0 && n >= p.Requests || p.Duration > 0 && time.Since(start) > p.Duration {
					return nil
				}
				arrival := p.await(start, n)
				request := p.Next(n)
				if p.Rate == 0 {
					arrival = time.Now()
				}
				if err := c.send(request); err != nil {
					return err
				}
				latencies[worker] = append(latencies[worker], time.Since(arrival))
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return Result{time.Since(start), slices.Concat(latencies...)}, err
}

// await sleeps until the nth request of a fixed rate is due.
func (p Plan) await(start time.Time, n int) (due time.Time) {
	if p.Rate > 0 {
		due = start.Add(time.Duration(n) * time.Second / time.Duration(p.Rate))
		time.Sleep(time.Until(due))
	}
	return due
}

// One sends a single request.
func One(ctx context.Context, r Request) error {
	_, err := Plan{Connections: 1, Requests: 1, Next: func(int) Request { return r }}.Run(ctx)
	return err
}

// Add joins another load's result to this one.
func (r *Result) Add(other Result) {
	r.Elapsed += other.Elapsed
	r.Latencies = append(r.Latencies, other.Latencies...)
}

// PerSecond returns the rate of answers.
func (r Result) PerSecond() float64 { return float64(len(r.Latencies)) / r.Elapsed.Seconds() }

// Milliseconds returns a latency percentile. For example, a share of 0.99 gives p99.
func (r Result) Milliseconds(share float64) float64 {
	slices.Sort(r.Latencies)
	return r.Latencies[int(math.Ceil(share*float64(len(r.Latencies))))-1].Seconds() * 1000
}
