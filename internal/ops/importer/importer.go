// Package importer loads files of users, follows, blocks, mutes, posts, likes, comments, communities and memberships. It turns a file's
// handles and ids into Kith's, and leaves rules and tables to the features.
//
// An import is never wider than its file: nothing that the file keeps back is shown. It holds one batch in
// memory, may run beside servers, and notifies nobody. It may be killed at any point: the next run over the
// same file finishes the job and creates no duplicates. Every row or field that is left out is reported.
//
// A dry run takes the same path and stops short of each write. It remembers what it would have written, so
// that later batches are judged as in a real run.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/shard"
)

// Lock names the lock that an import holds while it writes.
const Lock = "import"

// ErrNoUsableRow is the result of an import that has skipped every row of its file.
var ErrNoUsableRow = errors.New("no row of the file can be used; the reasons are listed above")

// Kind says what a file holds.
type Kind string

// The kinds, as the command line spells them.
const (
	Users    Kind = "users"
	Follows  Kind = "follows"
	Blocks   Kind = "blocks"
	Mutes    Kind = "mutes"
	Posts    Kind = "posts"
	Likes    Kind = "likes"
	Comments Kind = "comments"

	Communities Kind = "communities"
	Memberships Kind = "memberships"
)

// Job is one file to import.
type Job struct {
	Kind Kind
	Path string
	File importfile.Options
	// Mutual makes each row of a follows file count both ways.
	Mutual bool
	// LinkExisting lets a users file give external ids to accounts that are in use.
	LinkExisting bool
	// MediaFolder, if set, holds the files that rows name.
	MediaFolder string
	// DryRun reports what the import would do, and writes only SkippedPath.
	DryRun bool
	// SkippedPath, if set, names a file that gets every skipped row.
	SkippedPath string
	// Out gets the notes, the first skipped rows and the summary, and Progress how
	// far the import has come. Either may be nil.
	Out, Progress io.Writer
}

// Deps are the parts of one deployment that an import uses.
type Deps struct {
	Shards       *shard.Set
	Cache        *cache.Cache
	Accounts     *account.Service
	Relations    *relation.Service
	Communities  *community.Service
	Posts        *post.Service
	Interactions *interaction.Service
	Files        *media.Service
	Types        custom.Types
}

// run is one job under way.
type run struct {
	Deps
	job       Job
	report    Report
	skips     *skipLog
	progress  *progress
	people    *directory
	folder    *mediaFolder
	positions positions
	// skippedCommunityZero is set once a post has been skipped for that unknown community.
	skippedCommunityZero bool
}

// Run imports the file. A file that cannot be understood is refused before anything is written. Skipped rows
// are not an error, unless all are. After an error, the report covers the batches that were finished.
func Run(ctx context.Context, deps Deps, job Job) (report Report, err error) {
	if job.Mutual && job.Kind != Follows {
		return Report{}, errors.New("--mutual applies only to follows")
	}
	if job.Out == nil {
		job.Out = io.Discard
	}
	job.File.HasMedia = job.MediaFolder != ""
	if job.Kind == Posts {
		if job.File.HasClosedCommunities, err = deps.Communities.AnyClosed(ctx); err != nil {
			return Report{}, err
		}
		if err := checkNoCommunity(ctx, deps, job.File.NoCommunity); err != nil {
			return Report{}, err
		}
	}
	r := &run{Deps: deps, job: job, people: newDirectory(deps.Accounts, job)}
	if job.File.HasMedia {
		if r.folder, err = openMediaFolder(job.MediaFolder); err != nil {
			return Report{}, err
		}
		defer r.folder.close()
	}
	switch job.Kind {
	case Users:
		err = importWith(ctx, r, importfile.OpenUsers, r.importUsers)
	case Follows:
		err = importWith(ctx, r, importfile.OpenFollows, r.importRelations(relation.Follow))
	case Blocks:
		err = importWith(ctx, r, importfile.OpenBlocks, r.importRelations(relation.Block))
	case Mutes:
		err = importWith(ctx, r, importfile.OpenMutes, r.importRelations(relation.Mute))
	case Posts:
		err = importWith(ctx, r, importfile.OpenPosts, r.importPosts)
	case Likes:
		err = importWith(ctx, r, importfile.OpenLikes, r.importLikes)
	case Comments:
		err = importWith(ctx, r, importfile.OpenComments, r.importComments)
	case Communities:
		err = importWith(ctx, r, importfile.OpenCommunities, r.importCommunities)
	case Memberships:
		err = importWith(ctx, r, importfile.OpenMemberships, r.importMemberships)
	default:
		err = fmt.Errorf("cannot import %q; name users, follows, blocks, mutes, communities, memberships, posts, likes or comments", job.Kind)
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
	if r.job.File.ByExternalID {
		if err := r.Accounts.RequireProvider(ctx); err != nil {
			return err
		}
	}
	if !r.job.DryRun {
		unlock, err := r.Shards.Lock(ctx, Lock)
		if errors.Is(err, shard.ErrLocked) {
			return errors.New("another import or a check is running on these databases; run this one when it has ended")
		} else if err != nil {
			return err
		}
		defer unlock()
		if err := auditlog.Announce(ctx, r.Shards, model.ByCommand(), model.Deed{Action: model.StartedImport, Detail: string(r.job.Kind)}); err != nil {
			return err
		}
	}
	if r.skips, err = newSkipLog(r.job); err != nil {
		return err
	}
	for _, note := range file.Notes {
		_, _ = fmt.Fprintln(r.job.Out, note)
	}
	r.positions.began = r.Shards.Now()
	r.progress = newProgress(r.job, file.Rows)
	return r.finish(ctx, load(ctx, file.Records()))
}

// finish invalidates every server's cache and prints the report. It invalidates even if this run wrote
// nothing, since an earlier run may have been killed before it could.
func (r *run) finish(ctx context.Context, failure error) error {
	r.progress.end()
	switch {
	case errors.Is(failure, account.ErrProviderNeeded): // The same command would fail again.
	case failure != nil:
		failure = fmt.Errorf("the import stopped; run it again to finish: %w", failure)
	case r.report.Rows > 0 && !r.report.usedAnyRow():
		failure = ErrNoUsableRow
	}
	if !r.job.DryRun {
		if err := r.Cache.InvalidateAll(context.WithoutCancel(ctx)); err != nil {
			failure = errors.Join(failure, fmt.Errorf("servers may not show the imported rows until the import is run again: %w", err))
		}
	}
	failure = errors.Join(failure, r.skips.close())
	r.report.Skipped, r.report.Partial = r.skips.totals()
	r.skips.print(r.job.Out)
	r.report.print(r.job.Out, r.job.Kind)
	if name := r.people.mistakenExternalID(ctx); name != "" {
		printf(r.job.Out, "%s was read as a handle, but is a user's external id. If the file names users by those, give --by external-id.\n", quote(name))
	}
	if r.skippedCommunityZero {
		printf(r.job.Out, "No community has the id 0. If the file writes 0 for a post in no community, give --no-community 0.\n")
	}
	if r.job.DryRun {
		_, _ = fmt.Fprintln(r.job.Out, "This was a dry run: nothing was written.")
	}
	return failure
}
