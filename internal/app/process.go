package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"go.opentelemetry.io/otel"
)

// NewLog returns the log that the flags ask for.
func (o Options) NewLog(to io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: o.LogLevel}
	if o.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(to, options))
	}
	return slog.New(slog.NewTextHandler(to, options))
}

// TuneProcess changes process-wide settings: the loggers of libraries, and the garbage collector. Only main
// should call it.
func TuneProcess(options Options) {
	redis.SetLogger(redisLog{options.Log})
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { options.Log.Warn("traces were not sent", "cause", err) }))
	runtime.MemProfileRate = bytesPerMemorySample
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, ballastBytes)
		debug.SetGCPercent(heapGrowthPercent)
	}
}

// By default the garbage collector runs when the heap has doubled: too often for a small heap, and too late
// for a large one. The ballast counts as heap but is never touched, so it takes no physical memory. With it,
// the collector runs when the real heap has grown by 50% plus 64 MiB.
var ballast []byte //nolint:unused // Being reachable is its job.

const (
	ballastBytes      = 128 << 20
	heapGrowthPercent = 50
	// At Go's default of 512 KiB, recording the stacks of allocations takes 3% of a feed page's time.
	bytesPerMemorySample = 4 << 20
)

// redisLog sends the Redis client's messages to the debug level, because it logs every failed dial. Package
// cache already reports an outage, once.
type redisLog struct{ log *slog.Logger }

func (l redisLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, fmt.Sprintf(format, args...))
}

// serveDebug serves metrics and profiles on an address of their own until the context ends.
func serveDebug(ctx context.Context, address string, metrics http.Handler, running *sync.WaitGroup) error {
	if address == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --debug-listen", err)
	}
	routes := http.NewServeMux()
	routes.Handle("/metrics", metrics)
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	routes.HandleFunc("/debug/pprof/trace", pprof.Trace)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	running.Go(func() { _ = server.Serve(listener) })
	return nil
}
