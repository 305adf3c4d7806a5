// Package linkview is the gate's part for short links, which only their owner sees.
package linkview

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/link"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// View makes the lenses of this package.
type View struct {
	gate  *view.Gate
	links *link.Service
}

// New returns the view, and adds its part to the gate.
func New(gate *view.Gate, links *link.Service) *View {
	v := &View{gate, links}
	gate.Add(view.Part{
		Nodes:   map[id.Kind]view.NodeFinder{id.ShortLink: view.Finder(v.Lens, (*Lens).shortLinks, view.FormBatch[ShortLink])},
		Archive: []view.ArchiveFile{view.ArchiveList("short_links", v.Lens, (*Lens).Links, record)},
	})
	return v
}

// Lens reads short links through a view.Lens.
type Lens struct {
	links  *link.Service
	access view.Access
}

// Lens returns a lens that reads short links through l.
func (v *View) Lens(l *view.Lens) *Lens { return &Lens{v.links, v.gate.Access(l)} }

// The connections and edges of the API.
type (
	// ShortLinkConnection is a page of short links.
	ShortLinkConnection = paging.Connection[ShortLink]
	// ShortLinkEdge is an item of such a page.
	ShortLinkEdge = paging.Edge[ShortLink]
)

// ShortLink is one of the viewer's short links.
type ShortLink struct {
	row  *model.ShortLink
	lens *Lens
	view.Batched[ShortLink]
}

func (s *ShortLink) ID() id.Global         { return id.Global{Kind: id.ShortLink, ID: s.row.ID} }
func (s *ShortLink) TargetURL() string     { return s.row.Target }
func (s *ShortLink) CreatedAt() time.Time  { return s.row.ID.Time() }
func (s *ShortLink) ExpiresAt() *time.Time { return s.row.ExpiresAt }

func (s *ShortLink) ShortURL(ctx context.Context) string {
	return caller.From(ctx).Origin + link.Path + s.lens.links.Code(s.row.ID)
}

func (l *Lens) shortLinks(ctx context.Context, ids []id.ID) ([]*ShortLink, error) {
	rows, err := l.links.Links.Get(ctx, l.access.Snapshot(), ids)
	return slice.Map(rows, func(row *model.ShortLink) *ShortLink {
		if row == nil || row.Owner != l.access.Viewer() || row.Target == "" {
			return nil
		}
		return &ShortLink{row: row, lens: l}
	}), err
}

// ShortLink returns nil unless the link is the viewer's.
func (l *Lens) ShortLink(ctx context.Context, target id.ID) (*ShortLink, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	return slice.Only(l.shortLinks(ctx, []id.ID{target}))
}

// Links returns a page of the viewer's short links, expired ones too.
func (l *Lens) Links(ctx context.Context, args paging.Args) (*ShortLinkConnection, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	li := paging.List[ShortLink]{Kind: cursor.ShortLinks, Scan: l.links.Scan, Admit: paging.ByItem(l.shortLinks), Batch: view.FormBatch[ShortLink]}
	return li.Page(ctx, l.access, l.access.Viewer(), args)
}

// Clicks returns each link's click counts, grouped by one dimension.
func Clicks(ctx context.Context, links []*ShortLink, by model.ClickDimension) ([][]model.ClickCount, error) {
	ids := slice.Map(links, func(s *ShortLink) id.ID { return s.row.ID })
	counts, err := links[0].lens.links.Clicks(ctx, ids, by)
	return slice.Map(ids, func(link id.ID) []model.ClickCount { return counts[link] }), err
}

func record(s *ShortLink) view.Record {
	return view.Record{"id": s.ID().String(), "targetUrl": s.TargetURL(), "createdAt": s.CreatedAt(), "expiresAt": s.ExpiresAt()}
}
