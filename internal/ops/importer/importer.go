// Package importer loads files of follows, users, posts, likes and comments. It
// turns a file's handles and ids into Kith's, and leaves rules and tables to the
// features.
//
// An import holds one batch in memory, may run beside servers, and notifies nobody. It may be killed at any
// point: the next run over the same file finishes the job and creates no duplicates. Every row that is left
// out is reported.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/shard"
)

// Lock names the lock that an import holds while it writes.
const Lock = "import"

// Kind says what a file holds.
type Kind string

// The kinds, as the command line spells them.
const (
	Follows  Kind = "follows"
	Users    Kind = "users"
	Posts    Kind = "posts"
	Likes    Kind = "likes"
	Comments Kind = "comments"
)

// Job is one file to import.
type Job struct {
	Kind Kind
	Path string
	// Mutual makes each row of a follows file count both ways.
	Mutual bool
	File   importfile.Options
	// SkippedPath, if set, names a file that gets every skipped row.
	SkippedPath string
	// Out gets the notes, the first skipped rows and the summary, and Progress how
	// far the import has come. Either may be nil.
	Out, Progress io.Writer
}

// Importer runs jobs against one deployment.
type Importer struct {
	shards       *shard.Set
	cache        *cache.Cache
	accounts     *account.Service
	relations    *relation.Service
	posts        *post.Service
	interactions *interaction.Service
}

// New returns the importer.
func New(shards *shard.Set, c *cache.Cache, accounts *account.Service, relations *relation.Service,
	posts *post.Service, interactions *interaction.Service,
) *Importer {
	return &Importer{shards, c, accounts, relations, posts, interactions}
}

// run is one job under way.
type run struct {
	*Importer
	job       Job
	report    Report
	skips     *skipLog
	progress  *progress
	people    *directory
	positions positions
}

// Run imports the file. A file that cannot be understood is refused before anything is written. Skipped rows
// are not an error. After an error, the report covers the batches that were finished.
func (i *Importer) Run(ctx context.Context, job Job) (Report, error) {
	if job.Mutual && job.Kind != Follows {
		return Report{}, errors.New("--mutual applies only to follows")
	}
	if job.Out == nil {
		job.Out = io.Discard
	}
	r := &run{Importer: i, job: job, people: newDirectory(i.accounts)}
	var err error
	switch job.Kind {
	case Follows:
		err = importWith(ctx, r, importfile.OpenFollows, r.importFollows)
	case Users:
		err = importWith(ctx, r, importfile.OpenUsers, r.importUsers)
	case Posts:
		err = importWith(ctx, r, importfile.OpenPosts, r.importPosts)
	case Likes:
		err = importWith(ctx, r, importfile.OpenLikes, r.importLikes)
	case Comments:
		err = importWith(ctx, r, importfile.OpenComments, r.importComments)
	default:
		err = fmt.Errorf("cannot import %q; name follows, users, posts, likes or comments", job.Kind)
	}
	return r.report, err
}

func importWith[T any](ctx context.Context, r *run, open func(string, importfile.Options) (*importfile.File[T], error),
	load func(context.Context, records[T]) error,
) error {
	file, err := open(r.job.Path, r.job.File)
	if err != nil {
		return err
	}
	unlock, err := r.shards.Lock(ctx, Lock)
	if errors.Is(err, shard.ErrLocked) {
		return errors.New("another import or a check is running on these databases; run this one when it has ended")
	} else if err != nil {
		return err
	}
	defer unlock()
	if r.skips, err = newSkipLog(r.job); err != nil {
		return err
	}
	for _, note := range file.Notes {
		_, _ = fmt.Fprintln(r.job.Out, note)
	}
	r.positions.began = r.shards.Now()
	r.progress = newProgress(r.job, file.Rows)
	return r.finish(ctx, load(ctx, file.Records()))
}

// finish invalidates every server's cache and prints the report. It invalidates even if this run wrote
// nothing, since an earlier run may have been killed before it could.
func (r *run) finish(ctx context.Context, failure error) error {
	r.progress.end()
	if failure != nil {
		failure = fmt.Errorf("the import stopped; run it again to finish: %w", failure)
	}
	if err := r.cache.InvalidateAll(context.WithoutCancel(ctx)); err != nil {
		failure = errors.Join(failure, fmt.Errorf("servers may not show the imported rows until the import is run again: %w", err))
	}
	failure = errors.Join(failure, r.skips.close())
	r.report.Skipped = r.skips.counts
	r.skips.print(r.job.Out)
	r.report.print(r.job.Out, r.job.Kind)
	return failure
}
