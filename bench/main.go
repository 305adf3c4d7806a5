// Command bench compares Kith with PostGraphile (the "peer"), and measures Kith's extreme cases.
// Run it from the repository's root with `make bench`; docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/bench/stack"
)

const (
	connections = 32
	shards      = 4
	postsEach   = 50
)

// run is one run of the benchmark.
type run struct {
	Graph    string        `type:"existingfile" help:"An edge list, in any form that kith import takes. By default a skewed graph is generated."`
	Mutual   bool          `help:"Each edge counts both ways."`
	Parts    []string      `enum:"compare,scale,extremes,content,chat,typing,backend,communities,reactions,groups,push,search,fleet,upgrade" default:"compare,scale,extremes,content,chat,typing,backend,communities,reactions,groups,push,search,fleet" help:"What to measure: ${enum}."`
	Only     []string      `placeholder:"WORK" help:"Compare only these rows, such as Like."`
	Rounds   int           `default:"3" help:"How many turns each server has at each kind of work."`
	Duration time.Duration `default:"5s" help:"The length of a turn."`
	Likers   int           `default:"100000" help:"How many users like one post in the part push."`
	Posts    int           `default:"1000000" help:"How many posts the part search has."`
	Accounts int           `default:"1000000" help:"How many accounts the part upgrade has."`
	Engines  []string      `enum:"sqlite,mariadb,opensearch" default:"sqlite,mariadb,opensearch" help:"The engines of the part search: ${enum}."`
	Kith     string        `type:"existingfile" default:"./kith" help:"The binary."`
	Before   string        `type:"existingfile" help:"An earlier binary. The comparison runs it too, on MySQL and Redis, and the part upgrade migrates its data."`

	scratch string
	graph   network.Graph
}

func main() {
	var r run
	parsed := kong.Parse(&r, kong.Name("bench"))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := r.measure(ctx)
	stop()
	parsed.FatalIfErrorf(err)
}

func (r *run) measure(ctx context.Context) (err error) {
	if r.Graph == "" {
		r.graph = network.SkewedGraph()
	} else if r.graph, err = network.ReadGraph(r.Graph, r.Mutual); err != nil {
		return err
	}
	if err := stack.LeaveSearchOff(); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "kith-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.scratch)) }()
	parts := map[string]func(context.Context) error{
		"compare": r.compare, "scale": r.scale, "extremes": r.extremes, "content": r.content, "chat": r.chat, "backend": r.backend,
		"communities": r.communities, "reactions": r.reactions, "groups": r.groups, "push": r.push, "fleet": r.fleet, "typing": r.typing, "search": r.search,
		"upgrade": r.upgrade,
	}
	for _, part := range r.Parts {
		if err := parts[part](ctx); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return nil
}

// community is a network, and the folder that holds its files.
type community struct {
	*network.Network
	dir string
	// readers are the users who send requests.
	readers []int
}

func (r *run) newCommunity(g network.Graph, readers []int) (*community, error) {
	dir, err := os.MkdirTemp(r.scratch, "")
	if err != nil {
		return nil, err
	}
	c := &community{network.Populate(g, postsEach), dir, readers}
	progress("%d accounts, %d follows, %d posts", c.Users, len(c.Follows), len(c.Posts))
	return c, c.Write(dir)
}

// startKith loads the community into a new Kith, and checks its readers' feeds.
func (r *run) startKith(ctx context.Context, c *community, embedded bool) (*kith, error) {
	return startBinary(ctx, "Kith", r.Kith, c, embedded)
}

func startBinary(ctx context.Context, name, binary string, c *community, embedded bool) (k *kith, err error) {
	k = &kith{name: name + ", MySQL + Redis", community: c}
	if embedded {
		k.name = name + ", embedded"
		k.Kith, err = stack.NewEmbedded(binary, filepath.Join(c.dir, "data"))
	} else {
		k.Kith, err = stack.NewSharded(binary, shards)
	}
	if err != nil {
		return nil, err
	}
	progress("loading %s", k.name)
	if err := k.load(ctx); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	return k, nil
}

// closeInto closes the closer and joins its error to *err. Use it with defer.
func closeInto(err *error, closer interface{ Close() error }) {
	*err = errors.Join(*err, closer.Close())
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, time.Now().Format(time.TimeOnly)+" "+format+"\n", args...)
}

// between returns the numbers from first to end-1.
func between(first, end int) []int {
	numbers := slices.Grow([]int(nil), end-first)
	for n := first; n < end; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// onNewKith runs a part on an empty Kith with MySQL and Redis, and a folder for its files.
func (r *run) onNewKith(ctx context.Context, part func(ctx context.Context, k *kith, dir string) error) (err error) {
	dir, err := os.MkdirTemp(r.scratch, "")
	if err != nil {
		return err
	}
	k := &kith{name: "Kith, MySQL + Redis"}
	if k.Kith, err = stack.NewSharded(r.Kith, shards); err != nil {
		return err
	}
	defer closeInto(&err, k)
	if err := part(ctx, k, dir); err != nil {
		return err
	}
	return k.finish(ctx)
}

// inOrder stops at the first step that fails.
func inOrder(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func writeFollows(dir string, all func(follow func(from, to int))) error {
	return network.WriteCSV(dir, "follows", "follower,followee", func(w io.Writer) {
		all(func(from, to int) { _, _ = fmt.Fprintf(w, "%s,%s\n", network.Handle(from), network.Handle(to)) })
	})
}
