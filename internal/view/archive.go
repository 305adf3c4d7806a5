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
	// ArchivePath is the start of an archive URL's path. A signed token follows it.
	ArchivePath = "/archive/"
	// An archive URL is valid for one to two periods. Every request within one period gets the same URL.
	archivePeriod   = 15 * time.Minute
	archivePageSize = 100
)

// ArchiveURL returns a signed, short-lived URL that downloads the viewer's archive without a bearer token.
func (v *Viewer) ArchiveURL(ctx context.Context) (*string, error) {
	l := v.user.lens
	if _, err := l.InPerson(ctx); err != nil {
		return nil, err
	}
	ends := l.facts.Now.Truncate(archivePeriod).Add(2 * archivePeriod)
	if expires := l.caller.Expires; !expires.IsZero() && expires.Before(ends) {
		ends = expires
	}
	return new(caller.From(ctx).Origin + ArchivePath + l.gate.archiveKey.Sign(l.viewer.ID, l.caller.Login, id.First(ends))), nil
}

// ArchiveLens returns a lens for the signed token in an archive URL. If the token is invalid or has expired,
// the lens is anonymous.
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

// ArchiveFiles returns the archive files of all registered Parts.
func (l *Lens) ArchiveFiles() []ArchiveFile { return l.gate.archiveFiles }

// pager is a method that reads a page of one of the viewer's lists.
type pager[Receiver, T any] = func(Receiver, context.Context, paging.Args) (*paging.Connection[T], error)

// ArchiveList describes an archive file with one line for each item of one of the viewer's lists. read is the
// method that reads a page, and open returns its receiver for an authenticated lens. describe turns an item
// into a line.
func ArchiveList[Receiver, T any](name string, open func(*Lens) Receiver, read pager[Receiver, T], describe func(*T) Record) ArchiveFile {
	return ArchiveFile{name, func(ctx context.Context, l *Lens, write func(Record) error) error {
		return eachItem(ctx, l, open, read, func(item *T) error { return write(describe(item)) })
	}}
}

// EachUpload visits all of the viewer's files.
func (l *Lens) EachUpload(ctx context.Context, visit func(*Media) error) error {
	return eachItem(ctx, l, itself, (*Lens).uploads, visit)
}

// eachItem visits every item of a list, and reads each page through a new lens. So a long download stops when
// the login ends, and memory does not grow with the list.
func eachItem[Receiver, T any](ctx context.Context, l *Lens, open func(*Lens) Receiver, read pager[Receiver, T], visit func(*T) error) error {
	return walk(func(args paging.Args) (*paging.Connection[T], error) {
		fresh := l.Renewed()
		if err := fresh.authenticate(ctx); err != nil {
			return nil, err
		}
		return read(open(fresh), ctx, args)
	}, visit)
}

// walk visits every item of a list, page by page. It fails if any item cannot be read.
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
