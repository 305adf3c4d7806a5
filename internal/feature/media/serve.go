package media

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"time"

	"github.com/rs/cors"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/deadline"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/sign"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

const (
	// Path starts the address of every file.
	Path       = "/media/"
	avatarPath = Path + "avatar/"
	ticketPath = Path + "ticket/"

	// A file's address stays the same for one period, so that browsers can cache it. It remains valid for one
	// more period.
	addressPeriod = 30 * time.Minute
	// AddressLifetime is the longest that an address works.
	AddressLifetime = 2 * addressPeriod
)

// AddressExpiry returns when the addresses that are signed at now expire.
func AddressExpiry(now time.Time) time.Time { return now.Truncate(addressPeriod).Add(AddressLifetime) }

// Address returns the signed path of a file's part.
func (s *Service) Address(file id.ID, part Part, now time.Time) string {
	return Path + s.keys.file.Sign(file, id.First(AddressExpiry(now))) + "/" + string(part)
}

// AvatarAddress returns the path of a user's avatar. It does not expire, but works only while that image is
// their avatar.
func (s *Service) AvatarAddress(owner *model.User) string {
	return avatarPath + s.keys.avatar.Sign(owner.ID, owner.Avatar)
}

// Handler serves everything under Path. The signature in an address is the only authorization, so CORS allows
// any origin.
func (s *Service) Handler(c *cache.Cache, users *cache.Table[model.User], log *slog.Logger) http.Handler {
	h := handler{s, c, users}
	routes := http.NewServeMux()
	routes.Handle("GET "+Path+"{signed}/{part}", route{h.serveSigned, log})
	routes.Handle("GET "+avatarPath+"{signed}", route{h.serveAvatar, log})
	routes.Handle("PUT "+ticketPath+"{signed}", route{h.receive, log})
	return cors.AllowAll().Handler(routes)
}

type handler struct {
	*Service
	cache *cache.Cache
	users *cache.Table[model.User]
}

// route turns a handler's error into an HTTP response. A handler may return an error only before it has
// written anything.
type route struct {
	serve func(http.ResponseWriter, *http.Request) error
	log   *slog.Logger
}

func (to route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := to.serve(w, r)
	known, _ := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist), fault.Is(err, fault.NotFound):
		http.Error(w, "There is no such file.", http.StatusNotFound)
	case fault.Is(err, fault.Forbidden):
		http.Error(w, known.Message, http.StatusForbidden)
	case fault.Is(err, fault.BadUserInput):
		http.Error(w, known.Message, http.StatusBadRequest)
	case fault.Is(err, fault.RateLimited):
		w.Header().Set("Retry-After", "1")
		// Otherwise net/http would wait for some of the body before it answers.
		w.Header().Set("Connection", "close")
		http.Error(w, known.Message, http.StatusTooManyRequests)
	default:
		if r.Context().Err() == nil {
			to.log.Warn("a file could not be served or stored", "cause", err)
		}
		http.Error(w, "A store is not answering. Try again shortly.", http.StatusServiceUnavailable)
	}
}

// verify checks the signature in a request's path. It returns the file that the path names, and how long the
// path remains valid.
func (h handler) verify(key sign.Key, r *http.Request) (file id.ID, left time.Duration, err error) {
	var ends id.ID
	valid := key.Verify(r.PathValue("signed"), &file, &ends)
	left = ends.Time().Sub(h.shards.Now())
	if !valid || left <= 0 {
		return 0, 0, fault.New(fault.Forbidden, "This address is wrong or has lapsed. Ask the API for a new one.")
	}
	return file, left, nil
}

func (h handler) serveSigned(w http.ResponseWriter, r *http.Request) error {
	file, left, err := h.verify(h.keys.file, r)
	if err != nil {
		return err
	}
	return h.send(w, r, file, Part(r.PathValue("part")), r.URL.Query().Get(sizeParameter) == feedSize, fmt.Sprintf("private, max-age=%.0f", left.Seconds()))
}

func (h handler) serveAvatar(w http.ResponseWriter, r *http.Request) error {
	var owner, file id.ID
	if !h.keys.avatar.Verify(r.PathValue("signed"), &owner, &file) {
		return fs.ErrNotExist
	}
	if user, err := h.users.One(r.Context(), h.cache.Snapshot(), owner); !privacy.Present(user) || user.Avatar != file {
		return cmp.Or(err, fs.ErrNotExist)
	}
	return h.send(w, r, file, Thumbnail, false, "public, max-age=86400")
}

func (h handler) send(w http.ResponseWriter, r *http.Request, file id.ID, part Part, wantsFeed bool, caching string) error {
	found, err := h.Uploads.One(r.Context(), h.cache.Snapshot(), file)
	if found == nil || part != Body && part != Thumbnail {
		return cmp.Or(err, fs.ErrNotExist)
	}
	blob, err := h.Open(r.Context(), file, part)
	if err != nil {
		return err
	}
	defer func() { _ = blob.Close() }()
	content, contentType := io.ReadSeeker(blob), found.ContentType
	if part == Thumbnail {
		contentType = found.ThumbnailType
		if content, err = preview(blob, found.Feed, wantsFeed); err != nil {
			return err
		}
	}
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Cache-Control", caching)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "default-src 'none'; media-src 'self'; style-src 'unsafe-inline'")
	http.ServeContent(deadline.Writer{ResponseWriter: w}, r, "", file.Time(), content)
	return nil
}
