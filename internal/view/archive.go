package view

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view/paging"
)

const (
	// ArchivePath is followed by a signed token.
	ArchivePath = "/archive/"
	// An archive's address lasts one to two periods, and stays the same within one.
	archivePeriod   = 15 * time.Minute
	archivePageSize = 100
)

// ArchiveURL returns an address that stands for the viewer's credential for a while.
func (v *Viewer) ArchiveURL(ctx context.Context) *string {
	l := v.user.lens
	ends := l.facts.Now.Truncate(archivePeriod).Add(2 * archivePeriod)
	if expires := l.caller.Expires; !expires.IsZero() && expires.Before(ends) {
		ends = expires
	}
	return new(caller.From(ctx).Origin + ArchivePath + l.gate.archiveKey.Sign(l.viewer.ID, l.caller.Login, id.First(ends)))
}

// ArchiveLens returns a lens for the token in an archive's address. If that is wrong or has
// lapsed, the lens is anonymous.
func (g *Gate) ArchiveLens(signed string) *Lens {
	var user, login, ends id.ID
	if !g.archiveKey.Verify(signed, &user, &login, &ends) || g.now().After(ends.Time()) {
		return g.Lens("")
	}
	if login == 0 {
		return g.LensOf(model.Principal{User: user, Credential: model.ByProvider})
	}
	return g.LensOf(model.Principal{User: user, Credential: model.ByLogin, Login: login})
}

// Record is one line of a file in the archive.
type Record map[string]any

// ArchiveFile is one JSON Lines file of a user's archive.
type ArchiveFile struct {
	// Name has no extension.
	Name string
	// Each calls write with every line.
	Each func(ctx context.Context, l *Lens, write func(Record) error) error
}

// ArchiveFiles returns the files of every part.
func (l *Lens) ArchiveFiles() []ArchiveFile { return l.gate.archiveFiles }

// pager is a method that reads a page of one of the viewer's lists.
type pager[Receiver, T any] = func(Receiver, context.Context, paging.Args) (*paging.Connection[T], error)

// ArchiveList makes a file with a line for each item of one of the viewer's lists. open gives the
// receiver of read, from a lens that has been authenticated.
func ArchiveList[Receiver, T any](name string, open func(*Lens) Receiver, read pager[Receiver, T], describe func(*T) Record) ArchiveFile {
	return ArchiveFile{name, func(ctx context.Context, l *Lens, write func(Record) error) error {
		return eachItem(ctx, l, open, read, func(item *T) error { return write(describe(item)) })
	}}
}

// EachUpload visits all of the viewer's files.
func (l *Lens) EachUpload(ctx context.Context, visit func(*Media) error) error {
	return eachItem(ctx, l, itself, (*Lens).uploads, visit)
}

// eachItem reads each page through a new lens. So a login that ends stops a long download, and
// memory does not grow with the list.
func eachItem[Receiver, T any](ctx context.Context, l *Lens, open func(*Lens) Receiver, read pager[Receiver, T], visit func(*T) error) error {
	return walk(func(args paging.Args) (*paging.Connection[T], error) {
		now := l.Renewed()
		if err := now.authenticate(ctx); err != nil {
			return nil, err
		}
		return read(open(now), ctx, args)
	}, visit)
}

// walk visits a whole list, or fails.
func walk[T any](read func(paging.Args) (*paging.Connection[T], error), visit func(*T) error) error {
	var after *string
	for {
		page, err := read(paging.Forwards(new(archivePageSize), after))
		if err != nil {
			return err
		}
		err = page.Failure
		for n := 0; n < len(page.Edges) && err == nil; n++ {
			err = visit(page.Edges[n].Node)
		}
		if err != nil || !page.PageInfo.HasNextPage {
			return err
		}
		after = page.PageInfo.EndCursor()
	}
}
