package main

import (
	"context"
	"os"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/internal/ops/importfile"
)

type importCommand struct {
	Kind      importer.Kind        `arg:"" enum:"follows,users,posts,likes,comments" help:"What the file holds: follows, users, posts, likes or comments."`
	File      string               `arg:"" help:"The file to import. For follows, a pair of handles on each line; otherwise CSV with a header row, or JSON Lines. It may be gzipped."`
	Mutual    bool                 `help:"Import each row of a follows file as two follows, one in each direction."`
	Header    *bool                `negatable:"" help:"Whether the first line of a follows file is a header. By default the import guesses, and prints its guess."`
	DateOrder importfile.DateOrder `placeholder:"dmy|mdy" help:"How to read an ambiguous date such as 01/02/2024: day first (dmy) or month first (mdy)."`
	Skipped   string               `placeholder:"FILE" help:"Write every skipped row, with its line and reason, to this file."`
}

func (c importCommand) Run(ctx context.Context, kith *app.App) error {
	demo.Warn(ctx, kith.Accounts, os.Stderr)
	file := importfile.Options{DateOrder: c.DateOrder}
	if c.Header != nil {
		file.Header = importfile.NoHeader
		if *c.Header {
			file.Header = importfile.WithHeader
		}
	}
	_, err := kith.Import(ctx, importer.Job{
		Kind: c.Kind, Path: c.File, Mutual: c.Mutual, File: file, SkippedPath: c.Skipped, Out: os.Stdout, Progress: os.Stderr,
	})
	return err
}
