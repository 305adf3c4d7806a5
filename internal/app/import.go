package app

import (
	"context"

	"github.com/kith/kith/internal/ops/importer"
)

// Import loads one file.
func (a *App) Import(ctx context.Context, job importer.Job) (importer.Report, error) {
	return importer.New(a.Shards, a.Cache, a.Accounts, a.Relations, a.Posts, a.Interactions).Run(ctx, job)
}
