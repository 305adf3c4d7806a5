package search

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/backfill"
	"github.com/kith/kith/internal/store/fulltext"
)

// record is the part of the job that needs no engine: its stored progress.
func (s *Service) record() backfill.Job { return backfill.Job{Shards: s.shards, Name: "posts"} }

// job compares the whole index with the posts. It starts again for an index that is new, or was lost.
func (s *Service) job(ctx context.Context) (backfill.Job, error) {
	engine, err := s.Engine.Prepare(ctx)
	job := s.record()
	job.Target, job.Scan, job.Differing, job.Confirm, job.Fix = engine+", analyser "+text.AnalyserVersion, s.scanBoth, s.differing, s.confirm, s.index
	return job, err
}

// scanBoth returns the ids of the posts together with those of the documents, which may have outlived their posts.
func (s *Service) scanBoth(ctx context.Context, r model.Range) (model.Run, error) {
	posts, err := s.posts.ScanAll(ctx, r)
	if err != nil {
		return model.Run{}, err
	}
	documents, err := s.Engine.Scan(ctx, r)
	return model.Merge([]*model.Run{&posts, &documents}), err
}

func (s *Service) differing(ctx context.Context, ids []id.ID) ([]id.ID, error) {
	wanted, err := s.documents(ctx, ids)
	if err != nil {
		return nil, err
	}
	return s.notStored(ctx, ids, wanted)
}

func (s *Service) notStored(ctx context.Context, ids []id.ID, wanted []fulltext.Document) (differing []id.ID, err error) {
	stored, err := s.Engine.Digests(ctx, ids)
	for _, document := range wanted {
		if document.Digest() != stored[document.ID] {
			differing = append(differing, document.ID)
		}
	}
	return differing, err
}

// confirm lets the indexer catch up, and then reports only posts that have not changed in the meantime.
func (s *Service) confirm(ctx context.Context, ids []id.ID) ([]id.ID, error) {
	before, err := s.documents(ctx, ids)
	if err == nil {
		err = s.CatchUp(ctx)
	}
	if err != nil {
		return nil, err
	}
	differing, err := s.notStored(ctx, ids, before)
	after, readErr := s.documents(ctx, ids)
	return slices.DeleteFunc(differing, func(target id.ID) bool {
		at := slices.Index(ids, target)
		return err != nil || readErr != nil || before[at] != after[at]
	}), errors.Join(err, readErr)
}

// checkFlags keeps a command from working on the database's index while the servers use another.
func (s *Service) checkFlags(ctx context.Context) error {
	stored, err := s.record().Stored(ctx)
	if s.usesDatabase() && strings.HasPrefix(stored.Target, fulltext.OpenSearchName) {
		return errors.New("the servers last kept their search index in OpenSearch; give this command the same --opensearch")
	}
	return err
}

func (s *Service) usesDatabase() bool {
	_, uses := s.Engine.(fulltext.Database)
	return uses
}

func (s *Service) check(ctx context.Context, a *audit.Audit) error {
	if err := s.checkFlags(ctx); err != nil {
		return err
	}
	job, err := s.job(ctx)
	if err != nil {
		return err
	}
	job.Fix = func(ctx context.Context, ids []id.ID) error {
		return errors.Join(s.whenFree(ctx, func() error { return s.index(ctx, ids) }), s.Engine.Refresh(ctx))
	}
	if err := a.Settle(ctx); err != nil { // A community that has closed may still have posts to queue.
		return err
	}
	return job.Check(ctx, a)
}

// Rebuild compares every post with the index, and stores what differs. Searches go on meanwhile. If it is interrupted, a
// server finishes the work.
func (s *Service) Rebuild(ctx context.Context, report func(backfill.Progress)) error {
	if s.Engine == nil {
		return nil
	}
	if err := s.checkFlags(ctx); err != nil {
		return err
	}
	if err := s.record().Forget(ctx); err != nil {
		return err
	}
	return s.workUntilDone(ctx, report)
}
