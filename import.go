package main

import (
	"context"
	"os"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/internal/ops/importfile"
)

// importCommand has a kinds tag on each flag that only some kinds of file use. The help of another kind leaves
// that flag out.
type importCommand struct {
	Kind importer.Kind `arg:"" enum:"users,follows,blocks,mutes,communities,memberships,posts,likes,comments" help:"What the file holds: users, follows, blocks, mutes, communities, memberships, posts, likes or comments."`
	File string        `arg:"" help:"The file to import. For follows, blocks and mutes, a pair of users on each line; otherwise CSV with a header row, or JSON Lines. It may be gzipped."`

	Media        string               `kinds:"users,posts,comments" placeholder:"FOLDER" help:"The folder that holds the photos and videos that rows name. Without it, no files are imported."`
	LinkExisting bool                 `kinds:"users" help:"Give a row's external id to the account with its handle even if that account has its own password or login. Whoever has that external id can then sign in to it."`
	NoCommunity  string               `kinds:"posts" placeholder:"ID" help:"The community id, such as 0, that a posts file writes for a post in no community."`
	Mutual       bool                 `kinds:"follows" help:"Import each row of a follows file as two follows, one in each direction."`
	Header       *bool                `kinds:"follows,blocks,mutes" negatable:"" help:"Whether the first line is a header. By default the import decides, and prints what it took."`
	DateOrder    importfile.DateOrder `kinds:"users,communities,memberships,posts,comments" placeholder:"dmy|mdy" help:"How to read an ambiguous date such as 01/02/2024: day first (dmy) or month first (mdy)."`
	By           string               `enum:"handle,external-id" default:"handle" placeholder:"handle|external-id" help:"How the rows name users (default: handle)."`
	Map          []string             `placeholder:"THEIRS=OURS" help:"Read one of the file's columns as one of Kith's, such as body=text; or leave it out, such as status=ignore. Repeat the flag for each column."`
	DryRun       bool                 `help:"Report all that the import would do, and write nothing."`
	Skipped      string               `placeholder:"FILE" help:"Write every row that was skipped or lost a field, with its line and reason, to this file."`
}

func (c importCommand) Run(ctx context.Context, kith *app.App) error {
	demo.Warn(ctx, kith.Accounts, os.Stderr)
	file := importfile.Options{DateOrder: c.DateOrder, Map: c.Map, ByExternalID: c.By == "external-id", NoCommunity: c.NoCommunity}
	if c.Header != nil {
		file.Header = importfile.NoHeader
		if *c.Header {
			file.Header = importfile.WithHeader
		}
	}
	_, err := kith.Import(ctx, importer.Job{
		Kind: c.Kind, Path: c.File, File: file, Mutual: c.Mutual, LinkExisting: c.LinkExisting, MediaFolder: c.Media, DryRun: c.DryRun,
		SkippedPath: c.Skipped, Out: os.Stdout, Progress: os.Stderr,
	})
	return err
}
