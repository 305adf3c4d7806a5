// Package archive writes a user's own data as one zip file of JSON Lines. It reads through
// the gate, a page at a time and each through a new lens, so it holds nothing that the
// user may not see, and its memory does not grow with the account.
package archive

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/view"
)

// record is one line of a file.
type record map[string]any

const pageSize = 100

type writer struct {
	zip  *zip.Writer
	lens *view.Lens
	err  error
}

// Write fails with UNAUTHENTICATED if the lens's login ends meanwhile. What it has written
// when it fails is no valid zip file.
func Write(ctx context.Context, to io.Writer, lens *view.Lens) error {
	w := &writer{zip: zip.NewWriter(to), lens: lens}
	w.err = w.writeProfile(ctx)
	writeList(ctx, w, "posts", (*view.Viewer).WrittenPosts, w.ownPost)
	writeList(ctx, w, "deleted_posts", (*view.Viewer).Trash, w.ownPost)
	writeList(ctx, w, "messages", (*view.Viewer).SentMessages, plain(message))
	writeList(ctx, w, "wallet", ledger, plain(walletEntry))
	writeList(ctx, w, "favorites", favorites, plain(favorite))
	writeList(ctx, w, "short_links", (*view.Viewer).Links, plain(shortLink))
	writeList(ctx, w, "comments", (*view.Viewer).WrittenComments, plain(comment))
	writeList(ctx, w, "liked_posts", (*view.Viewer).LikedPosts, plain(postReference))
	writeList(ctx, w, "liked_comments", (*view.Viewer).LikedComments, plain(commentReference))
	writeList(ctx, w, "notifications", notifications, plain(notification))
	for _, file := range []struct {
		name string
		list relation.List
	}{
		{"following", relation.Following}, {"followers", relation.Followers}, {"follow_requests", relation.Requesters},
		{"blocked", relation.Blocked}, {"muted", relation.Muted}, {"hidden_from", relation.HiddenFrom},
	} {
		writeList(ctx, w, file.name, func(v *view.Viewer, ctx context.Context, paging view.Paging) (*view.UserConnection, error) {
			return v.OwnList(ctx, file.list, paging)
		}, plain(user))
	}
	if w.err == nil {
		w.err = walk(renewing(ctx, w, (*view.Viewer).Uploads), func(m *view.Media) error { return w.copyFile(ctx, m) })
	}
	if w.err != nil {
		return w.err
	}
	return w.zip.Close()
}

func (w *writer) copyFile(ctx context.Context, m *view.Media) error {
	from, err := m.Open(ctx)
	if err != nil {
		return err
	}
	to, err := w.zip.CreateHeader(&zip.FileHeader{Name: fileName(m), Modified: time.Now()})
	if err == nil {
		_, err = io.Copy(to, from)
	}
	return errors.Join(err, from.Close())
}

func fileName(m *view.Media) string {
	return "media/" + m.ID().String() + mimetype.Lookup(m.ContentType()).Extension()
}

// renewing reads each page through a new lens.
func renewing[T any](ctx context.Context, w *writer, read pager[T]) func(view.Paging) (*view.Connection[T], error) {
	return func(paging view.Paging) (*view.Connection[T], error) {
		v, err := w.viewer(ctx)
		if err != nil {
			return nil, err
		}
		return read(v, ctx, paging)
	}
}

func (w *writer) create(name string) (*json.Encoder, error) {
	file, err := w.zip.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
	lines := json.NewEncoder(file)
	lines.SetEscapeHTML(false)
	return lines, err
}

func (w *writer) viewer(ctx context.Context) (*view.Viewer, error) {
	lens := w.lens.Renewed()
	if _, err := lens.ViewerID(ctx); err != nil {
		return nil, err
	}
	return lens.Viewer(ctx)
}

type pager[T any] = func(*view.Viewer, context.Context, view.Paging) (*view.Connection[T], error)

func plain[T any](describe func(*T) record) func(context.Context, *T) (record, error) {
	return func(_ context.Context, item *T) (record, error) { return describe(item), nil }
}

func writeList[T any](ctx context.Context, w *writer, name string, read pager[T], describe func(context.Context, *T) (record, error)) {
	if w.err != nil {
		return
	}
	var lines *json.Encoder
	if lines, w.err = w.create(name + ".jsonl"); w.err != nil {
		return
	}
	w.err = walk(renewing(ctx, w, read), func(item *T) error {
		line, err := describe(ctx, item)
		if err != nil {
			return err
		}
		return lines.Encode(line)
	})
}

// walk visits a whole list, or fails.
func walk[T any](read func(view.Paging) (*view.Connection[T], error), visit func(*T) error) error {
	for after := (*string)(nil); ; {
		page, err := read(view.Forwards(new(pageSize), after))
		if err != nil {
			return err
		}
		err = page.Failure
		for n := 0; n < len(page.Edges) && err == nil; n++ {
			err = visit(page.Edges[n].Node)
		}
		if after = page.PageInfo.EndCursor(); err != nil || !page.PageInfo.HasNextPage {
			return err
		}
	}
}
