package post

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/tag"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// TrendAuthors is how many authors a topic needs to trend.
	TrendAuthors = 3
	// TrendPeriod is the time in which they must have used it.
	TrendPeriod = 24 * time.Hour

	trendBaseline = 7 * TrendPeriod
	trendLifetime = 30 * time.Second
	// trendCandidates is how many of the day's most used topics are compared with the week before.
	trendCandidates = 300
	// trendWitnesses is how many posts are kept of each, for the gate to check.
	trendWitnesses = 12
)

// Trend is a topic that enough authors have used lately.
type Trend struct {
	// Key is the id.Hash of its name.
	Key id.ID
	// Posts has the latest post of each of some of those authors.
	Posts []id.ID

	today, before int
}

// score is the day's authors, weighted by their share of the day's and the week's together.
func (t *Trend) score() float64 { return float64(t.today*t.today) / float64(t.today+t.before) }

// trends is the ranking that this process last computed.
type trends struct {
	mu     sync.Mutex
	ranked []*Trend
	at     time.Time
	// failure is from the last try that failed, which ended at failedAt.
	failure  error
	failedAt time.Time
}

// Trending returns the topics that trend for a stranger, the highest first. The list may be trendLifetime old, so the caller
// checks its posts.
func (s *Service) Trending() ([]*Trend, error) {
	asked := time.Now()
	s.trends.mu.Lock()
	defer s.trends.mu.Unlock()
	// Those who waited for a try share its failure. Otherwise each would wait for the tries of all before it.
	if s.trends.failedAt.After(asked) {
		return nil, s.trends.failure
	}
	if now := s.shards.Now(); now.Sub(s.trends.at).Abs() >= trendLifetime {
		// All requests share the result, so none pays for it out of its budget, or can cancel it.
		ranked, err := s.rankTopics(context.Background(), now)
		if err != nil {
			s.trends.failure, s.trends.failedAt = err, time.Now()
			return nil, err
		}
		s.trends.ranked, s.trends.at = ranked, now
	}
	return s.trends.ranked, nil
}

// usesByPublicAuthors returns the FROM and WHERE of a query about the tags of posts that a stranger sees. A post on a profile
// is in its author's slot, so no author is counted by two shards.
func usesByPublicAuthors(db *shard.DB, index string) string {
	tags, _ := db.ByIndex(tag.Table, index).Query()
	join := "STRAIGHT_JOIN"
	if db.IsSQLite() {
		join = "CROSS JOIN" // Either keeps the planner from starting at the users.
	}
	return fmt.Sprintf("FROM %s %s users ON users.slot = tags.slot AND users.id = tags.author_id WHERE users.state = %d AND users.is_private = 0", tags, join, model.Active)
}

func (s *Service) rankTopics(ctx context.Context, now time.Time) ([]*Trend, error) {
	ranked, err := s.mostUsedSince(ctx, id.First(now.Add(-TrendPeriod)))
	if err != nil || len(ranked) == 0 {
		return nil, err
	}
	byKey := make(map[id.ID]*Trend, len(ranked))
	for _, trend := range ranked {
		byKey[trend.Key] = trend
	}
	keys, _ := shard.Among(tag.FieldTopicKey, slices.Collect(maps.Keys(byKey))).Query()
	for _, db := range s.shards.All() {
		var key id.ID
		var authors int
		err := db.Select(ctx, entsql.Expr(fmt.Sprintf(
			"SELECT tags.topic_key, COUNT(DISTINCT tags.author_id) %s AND %s AND tags.post_id >= %d AND tags.post_id < %d AND (users.history_window <> '%s' OR tags.post_id >= %d) GROUP BY tags.topic_key",
			usesByPublicAuthors(db, "tag_topic_key_post_id"), keys, id.First(now.Add(-TrendPeriod-trendBaseline)), id.First(now.Add(-TrendPeriod)),
			model.ThreeDays, id.First(now.Add(-model.ThreeDays.Length())))), func() { byKey[key].before += authors }, (*int64)(&key), &authors)
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(ranked, func(a, b *Trend) int { return cmp.Compare(b.score(), a.score()) })
	return ranked, nil
}

// mostUsedSince returns the candidates, those with most authors first, and among equals the one used last.
func (s *Service) mostUsedSince(ctx context.Context, since id.ID) ([]*Trend, error) {
	used := map[id.ID]*Trend{}
	for _, db := range s.shards.All() {
		var key, latest id.ID
		err := db.Select(ctx, entsql.Expr(fmt.Sprintf("SELECT tags.topic_key, MAX(tags.post_id) %s AND tags.post_id >= %d GROUP BY tags.topic_key, tags.author_id",
			usesByPublicAuthors(db, "tag_post_id"), since)), func() {
			if used[key] == nil {
				used[key] = &Trend{Key: key}
			}
			used[key].Posts = append(used[key].Posts, latest)
		}, (*int64)(&key), (*int64)(&latest))
		if err != nil {
			return nil, err
		}
	}
	ranked := slice.Pluck(slices.Collect(maps.Values(used)), func(t *Trend) *Trend {
		if len(t.Posts) < TrendAuthors {
			return nil
		}
		slices.SortFunc(t.Posts, func(a, b id.ID) int { return cmp.Compare(b, a) })
		return &Trend{Key: t.Key, today: len(t.Posts), Posts: slices.Clone(t.Posts[:min(len(t.Posts), trendWitnesses)])}
	})
	slices.SortFunc(ranked, func(a, b *Trend) int {
		return cmp.Or(cmp.Compare(b.today, a.today), cmp.Compare(b.Posts[0], a.Posts[0]), cmp.Compare(a.Key, b.Key))
	})
	return slices.Clone(ranked[:min(len(ranked), trendCandidates)]), nil
}
