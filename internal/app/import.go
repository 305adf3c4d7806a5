package app

import (
	"context"
	"errors"
	"os"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/internal/store/shard"
)

// Import loads one file.
func (a *App) Import(ctx context.Context, job importer.Job) (importer.Report, error) {
	return importer.Run(ctx, importer.Deps{
		Shards: a.Shards, Cache: a.Cache, Types: a.Types,
		Accounts: a.Accounts, Relations: a.Relations, Communities: a.Communities, Posts: a.Posts, Interactions: a.Interactions, Files: a.Files,
	}, job)
}

// OpenForDryRun is Open that creates no store. If the flags name none that exists, it opens an empty one in a
// temporary folder, which Close removes.
func OpenForDryRun(ctx context.Context, options Options) (*App, error) {
	options.MustExist = true
	a, err := Open(ctx, options)
	if !errors.Is(err, shard.ErrNoData) {
		return a, err
	}
	options.Log.Warn("the data folder or the shards hold no data yet, so the dry run starts from an empty store")
	options.MustExist, options.MySQL, options.Replicas, options.Redis, options.S3 = false, nil, nil, "", ""
	if options.Data, err = os.MkdirTemp("", "kith-dry-run"); err != nil {
		return nil, err
	}
	if a, err = Open(ctx, options); err != nil {
		return nil, errors.Join(err, os.RemoveAll(options.Data))
	}
	a.temporary = options.Data
	return a, nil
}
