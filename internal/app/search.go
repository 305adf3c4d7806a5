package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/kith/kith/internal/feature/search"
	"github.com/kith/kith/internal/store/backfill"
	"github.com/kith/kith/internal/store/fulltext"
)

// SearchOptions are the flags that say how posts are searched.
type SearchOptions struct {
	PostSearch string `enum:"on,off" default:"on" placeholder:"on|off" help:"Whether posts are indexed and can be searched. Users, communities and topics can be searched either way (default: on)."`
	OpenSearch string `name:"opensearch" env:"KITH_OPENSEARCH" placeholder:"URL" help:"Keep the index of posts in OpenSearch instead of the database, written as http://host:9200 or https://user:password@host:9200."`
}

const (
	// concurrentSearches leaves most of a shard's connections to other requests.
	concurrentSearches = 8
	progressInterval   = 5 * time.Second
)

func (a *App) newSearch() (*search.Service, error) {
	o := a.options
	config := search.Config{Concurrency: concurrentSearches, Log: o.Log}
	switch {
	case o.PostSearch == "off" && o.OpenSearch != "":
		return nil, errors.New("--opensearch has no use with --post-search off; give only one of them")
	case o.PostSearch == "off":
	case o.OpenSearch != "":
		engine, err := fulltext.NewOpenSearch(o.OpenSearch, a.Shards.Deployment(), cmp.Or(o.StoreTimeout, defaultStoreTimeout))
		if err != nil {
			return nil, err
		}
		config.Engine, a.closers = engine, append(a.closers, engine.Close)
	default:
		config.Engine = fulltext.Database{Shards: a.Shards}
		if len(o.MySQL) == 0 { // That is half of SQLite's connections for reading.
			config.Concurrency = runtime.GOMAXPROCS(0)
		}
	}
	return search.New(config, a.Shards, a.Outbox, a.Posts, a.Communities), nil
}

// Reindex compares everything that search holds with the data, and stores what differs.
func (a *App) Reindex(ctx context.Context, out io.Writer) error {
	printed := time.Now()
	report := func(at backfill.Progress) {
		if at.Finished() {
			_, _ = fmt.Fprintf(out, "Indexed %s: %d\n", at.Job, at.Rows)
		} else if time.Since(printed) > progressInterval {
			printed = time.Now()
			_, _ = fmt.Fprintf(out, "Indexing %s: %d done, back to %s\n", at.Job, at.Rows, at.Below.Time().Format(time.DateOnly))
		}
	}
	for _, job := range []backfill.Job{a.Accounts.NameKeys(), a.Posts.TopicNames()} {
		if err := job.Forget(ctx); err != nil {
			return err
		}
		if err := job.Finish(ctx, report); err != nil {
			return err
		}
	}
	return a.Search.Rebuild(ctx, report)
}
