package link

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/link/visitor"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

const (
	hotLinks = 4096
	// recentLinkTTL is how long a link that was found is served from memory without another lookup.
	recentLinkTTL = 500 * time.Millisecond
)

type recentLink struct {
	link *model.ShortLink
	at   time.Time
}

// find returns nil for a link that is unknown or deleted, or whose owner is hidden.
func (s *Service) find(ctx context.Context, wanted id.ID) (*model.ShortLink, error) {
	asked := time.Now()
	if seen, ok := s.recent.GetIfPresent(wanted); ok && asked.Sub(seen.at) < recentLinkTTL {
		return seen.link, nil
	}
	snapshot := s.cache.Snapshot()
	found, err := s.Links.One(ctx, snapshot, wanted)
	if found == nil || found.Target == "" {
		return nil, err
	}
	if owner, err := s.accounts.Users.One(ctx, snapshot, found.Owner); !privacy.Present(owner) {
		return nil, err
	}
	s.recent.Set(wanted, recentLink{found, asked})
	return found, nil
}

// handler redirects a visitor to a link's target and counts the click. It uses the country that came with the
// request (see package caller), or else looks the address up in s.countries.
func (s *Service) handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Cache-Control"] = []string{"no-store"} // So that a deleted link stops working, and every click is counted.
		var found *model.ShortLink
		var err error
		if wanted, ok := s.codes.Decode(strings.TrimPrefix(r.URL.Path, Path)); ok {
			found, err = s.find(r.Context(), wanted)
		}
		now := s.shards.Now()
		switch {
		case err != nil:
			http.Error(w, "A store is not answering. Try again shortly.", http.StatusServiceUnavailable)
			return
		case found == nil || found.ExpiresAt != nil && !now.Before(*found.ExpiresAt):
			http.Error(w, "This link is unknown, has expired or was deleted.", http.StatusNotFound)
			return
		}
		w.Header()["Location"] = []string{found.Target}
		w.WriteHeader(http.StatusFound)
		if from := caller.From(r.Context()); r.Method == http.MethodGet {
			s.tally.add(visit{found.ID, now.Unix() / secondsPerDay, from.UserAgent, cmp.Or(from.Country, s.countries.Of(from.Address))}, 1)
		}
	})
}

// UseCountries sets the database in which visitors' countries are looked up. Call it before the server
// starts.
func (s *Service) UseCountries(countries *visitor.Countries) { s.countries = countries }
