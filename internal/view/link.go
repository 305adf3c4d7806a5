package view

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/link"
	"github.com/kith/kith/internal/model"
)

// ShortLink is one of the viewer's short links.
type ShortLink struct {
	row  *model.ShortLink
	lens *Lens
	seat Seat[ShortLink]
}

func (s *ShortLink) ID() id.Global         { return id.Global{Kind: id.ShortLink, ID: s.row.ID} }
func (s *ShortLink) TargetURL() string     { return s.row.Target }
func (s *ShortLink) CreatedAt() time.Time  { return s.row.ID.Time() }
func (s *ShortLink) ExpiresAt() *time.Time { return s.row.ExpiresAt }
func (s *ShortLink) Seat() Seat[ShortLink] { return s.seat }

func (s *ShortLink) ShortURL(ctx context.Context) string {
	return caller.From(ctx).Origin + link.Path + s.lens.gate.features.Links.Code(s.row.ID)
}

func seatLinks(links []*ShortLink) {
	seatAll(links, func(s *ShortLink) *Seat[ShortLink] { return &s.seat })
}

func (l *Lens) shortLinks(ctx context.Context, ids []id.ID) ([]*ShortLink, error) {
	rows, err := l.gate.features.Links.Links.Get(ctx, l.snapshot, ids)
	return slice.Map(rows, func(row *model.ShortLink) *ShortLink {
		if row == nil || row.Owner != l.viewer.ID || row.Target == "" {
			return nil
		}
		return &ShortLink{row: row, lens: l}
	}), err
}

// ShortLink returns nil unless the link is the viewer's.
func (l *Lens) ShortLink(ctx context.Context, target id.ID) (*ShortLink, error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	return only(l.shortLinks(ctx, []id.ID{target}))
}

// Links returns a page of the viewer's short links, expired ones too.
func (v *Viewer) Links(ctx context.Context, paging Paging) (*ShortLinkConnection, error) {
	l := v.user.lens
	li := list[ShortLink]{kind: cursor.ShortLinks, scan: l.gate.features.Links.Scan, admit: byItem(l.shortLinks), seat: seatLinks}
	return li.page(ctx, l, l.viewer.ID, paging)
}

// Clicks returns each link's clicks along a dimension.
func Clicks(ctx context.Context, links []*ShortLink, by model.ClickDimension) ([][]model.ClickCount, error) {
	ids := slice.Map(links, func(s *ShortLink) id.ID { return s.row.ID })
	counts, err := links[0].lens.gate.features.Links.Clicks(ctx, ids, by)
	return slice.Map(ids, func(link id.ID) []model.ClickCount { return counts[link] }), err
}
