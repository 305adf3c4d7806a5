// Package search keeps a full-text index of the posts, and finds candidates in it. The index is derived and may lag, so
// package view checks each candidate against the post and the privacy rules.
package search

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/fulltext"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// turnPatience is how long searches wait for a turn while no other gets one.
const turnPatience = time.Second

// Config says where the index is.
type Config struct {
	// Engine is nil if posts are not searched.
	Engine fulltext.Engine
	// Concurrency is how many searches the engine is given at once.
	Concurrency int
	Log         *slog.Logger
}

// Service indexes and finds posts.
type Service struct {
	Config
	shards      *shard.Set
	posts       *post.Service
	communities *community.Service

	turns    chan struct{}
	lastTurn atomic.Pointer[time.Time]
}

// New returns the service.
func New(config Config, shards *shard.Set, o *outbox.Outbox, posts *post.Service, communities *community.Service) *Service {
	s := &Service{Config: config, shards: shards, posts: posts, communities: communities, turns: make(chan struct{}, config.Concurrency)}
	s.lastTurn.Store(new(time.Now()))
	if s.Engine != nil {
		posts.OnIndexed(queue{})
	}
	community.Closed.Background(o, "search", func(ctx context.Context, closed id.ID) error { return s.requeue(ctx, closing{closed, id.Max}) })
	requeueing.Background(o, "search", s.requeue)
	return s
}

// Request is one viewer's search.
type Request struct {
	Words text.Query
	// Author and Community, if set, narrow it.
	Author, Community *id.ID

	// Viewer is zero for a reader without a token.
	Viewer      id.ID
	Circle      model.Circle
	Memberships model.Memberships
}

// Matches reports whether a post, as it is now, is what the request asks for.
func (r Request) Matches(p *model.Post) bool {
	return (r.Author == nil || *r.Author == p.Author) && (r.Community == nil || *r.Community == p.Community && p.Community != 0) && r.Words.Matches(p.Text)
}

// Refusal returns the error that every search gets while searching is turned off, and otherwise nil.
func (s *Service) Refusal() error {
	if s.Engine != nil {
		return nil
	}
	return fault.New(fault.Forbidden, "Searching posts is turned off on this server.")
}

// Candidates returns a scan of the posts that had the words when they were indexed, and that the viewer may be able to see.
func (s *Service) Candidates(request Request) func(context.Context, model.Range) (model.Run, error) {
	query := request.query()
	return func(ctx context.Context, r model.Range) (model.Run, error) {
		if err := s.takeTurn(ctx); err != nil {
			return model.Run{}, err
		}
		defer func() { <-s.turns }()
		return s.Engine.Find(ctx, query, r)
	}
}

// takeTurn keeps searches from using up the database's connections. While the engine hangs it fails at once, so that
// waiting searches do not fill the server's room for requests either.
func (s *Service) takeTurn(ctx context.Context) error {
	select {
	case s.turns <- struct{}{}:
	default:
		select {
		case s.turns <- struct{}{}:
		case <-time.After(turnPatience - time.Since(*s.lastTurn.Load())):
			return fault.New(fault.Unavailable, "Search is too busy just now. Try again shortly.")
		case <-ctx.Done():
			return fault.Down(ctx.Err())
		}
	}
	s.lastTurn.Store(new(time.Now()))
	return nil
}
