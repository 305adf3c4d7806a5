// Command capacity measures how a server behaves above its peak throughput, and how many bytes its
// rows take. Run it from the repository's root with `make bench-capacity`; docs/scaling.md has its
// figures.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/bench/stack"
)

const (
	postsEach = 50
	// The overload is overloadFactor times the peak rate. The server must still answer at
	// targetShare of the peak rate.
	overloadFactor = 3
	targetShare    = 0.7
)

type run struct {
	Duration time.Duration `default:"15s" help:"The length of each overload."`
	Kith     string        `type:"existingfile" default:"./kith" help:"The binary."`

	server *stack.Kith
	users  int
}

func main() {
	var r run
	parsed := kong.Parse(&r, kong.Name("capacity"))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := r.measure(ctx)
	stop()
	parsed.FatalIfErrorf(err)
}

func (r *run) measure(ctx context.Context) (err error) {
	if err := stack.LeaveSearchOff(); err != nil {
		return err
	}
	if r.server, err = stack.NewSharded(r.Kith, 4); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.server.Close()) }()
	if err := r.load(ctx); err != nil {
		return err
	}
	if err := r.reportSizes(ctx); err != nil {
		return err
	}
	peak, err := r.findPeak(ctx)
	if err != nil {
		return err
	}
	// The memory figure is the maximum over all servers so far, so the server that sheds load runs
	// first.
	share, err := r.overload(ctx, "with shedding", peak)
	if err == nil {
		_, err = r.overload(ctx, "without", peak, "--max-in-flight", "0")
	}
	if err == nil && share < targetShare {
		return fmt.Errorf("%.0f%% of the peak is below the target of %.0f%%", 100*share, 100*targetShare)
	}
	return err
}

func (r *run) load(ctx context.Context) (err error) {
	folder, err := os.MkdirTemp("", "kith-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	community := network.Populate(network.SkewedGraph(), postsEach)
	if err := community.Write(folder); err != nil {
		return err
	}
	if err := r.server.Import(ctx, folder, "users", "follows", "posts", "likes", "comments"); err != nil {
		return err
	}
	users := make([]int, community.Users)
	for user := range users {
		users[user] = user
	}
	r.users = len(users)
	return r.server.SignIn(ctx, users)
}

func (r *run) reportSizes(ctx context.Context) error {
	for _, table := range []string{"users", "claims", "logins", "pairs", "relations", "posts", "likes", "comments"} {
		rows, bytes, err := r.server.TableSize(ctx, table)
		if err != nil {
			return err
		}
		fmt.Printf("%-10s %7d rows, %4d bytes each with indexes\n", table, rows, bytes/rows)
	}
	return nil
}

// findPeak returns the highest rate of responses over several numbers of connections, with load
// shedding off. Each connection waits for a response before it sends again.
func (r *run) findPeak(ctx context.Context) (peak float64, err error) {
	if err := r.server.Serve(ctx, "--max-in-flight", "0"); err != nil {
		return 0, err
	}
	for _, connections := range []int{8, 32, 128, 512} {
		before, err := r.server.CPU()
		if err != nil {
			return 0, err
		}
		got, err := r.send(ctx, plan{connections: connections, duration: r.Duration / 2})
		if err = errors.Join(err, r.server.Settle(ctx)); err != nil {
			return 0, err
		}
		after, err := r.server.CPU()
		if err != nil {
			return 0, err
		}
		fmt.Printf("%4d connections: %s; %d µs of CPU each\n", connections, got, (after-before).Microseconds()/int64(len(got.latencies)))
		peak = max(peak, got.perSecond())
	}
	return peak, nil
}

// overload sends more than the peak rate, and returns the rate of responses as a fraction of the
// peak.
func (r *run) overload(ctx context.Context, name string, peak float64, flags ...string) (float64, error) {
	if err := r.server.Serve(ctx, flags...); err != nil {
		return 0, err
	}
	got, err := r.send(ctx, plan{connections: maxOpenRequests, rate: overloadFactor * peak, duration: r.Duration})
	if err != nil {
		return 0, err
	}
	_, memory, err := r.server.Memory()
	if err != nil {
		return 0, err
	}
	share := got.perSecond() / peak
	fmt.Printf("%d times the peak of %.0f, %s: %s; %.0f%% of the peak; at most %d MB\n", overloadFactor, peak, name, got, 100*share, memory/1e6)
	return share, r.awaitRecovery(ctx, peak)
}

// awaitRecovery sends a third of the peak rate, until a whole second of requests is answered in
// time, with nothing shed or refused.
func (r *run) awaitRecovery(ctx context.Context, peak float64) error {
	const timeout, goodMilliseconds = time.Minute, 200
	for ended := time.Now(); time.Since(ended) < timeout; {
		waited := time.Since(ended)
		got, err := r.send(ctx, plan{connections: maxOpenRequests, rate: peak / 3, duration: time.Second})
		if err != nil {
			return err
		}
		if got.shed+got.refused+got.unanswered == 0 && got.milliseconds(0.99) < goodMilliseconds {
			err := r.server.Settle(ctx)
			fmt.Printf("  After its end: whole answers within %d ms from %.1f s on, and an empty outbox by %.1f s.\n",
				goodMilliseconds, waited.Seconds(), time.Since(ended).Seconds())
			return err
		}
	}
	return fmt.Errorf("no recovery within %v", timeout)
}
