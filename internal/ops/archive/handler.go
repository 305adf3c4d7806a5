package archive

import (
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/kith/kith/internal/base/deadline"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/view"
)

// Definition registers the route.
func Definition(gate *view.Gate, log *slog.Logger) feature.Definition {
	return feature.Definition{Routes: map[string]http.Handler{"GET " + view.ArchivePath: handler(gate, log)}}
}

// handler serves the addresses that Viewer.archiveUrl returns. Each user may run one download at a time on
// this server.
func handler(gate *view.Gate, log *slog.Logger) http.Handler {
	var running sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		lens := gate.ArchiveLens(strings.TrimPrefix(r.URL.Path, view.ArchivePath))
		user, err := lens.ViewerID(r.Context())
		switch {
		case fault.Is(err, fault.Unauthenticated):
			http.Error(w, "This address is wrong or has lapsed. Ask for a new archiveUrl.", http.StatusForbidden)
			return
		case err != nil:
			http.Error(w, "A store is not answering. Try again shortly.", http.StatusServiceUnavailable)
			return
		}
		if _, busy := running.LoadOrStore(user, true); busy {
			http.Error(w, "This archive is being downloaded already. Wait for that to end.", http.StatusTooManyRequests)
			return
		}
		defer running.Delete(user)
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Disposition", `attachment; filename="kith-archive.zip"`)
		if err := Write(r.Context(), deadline.Writer{ResponseWriter: w}, lens); err != nil {
			log.Warn("an archive was cut short", "cause", err)
			panic(http.ErrAbortHandler) // Abort, so that the client does not mistake a partial archive for a complete one.
		}
	})
}
