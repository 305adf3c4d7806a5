package resolvers

import (
	"context"
	"io"

	"github.com/kith/kith/graph/scalar"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/view"
)

type mediaWrites interface {
	Finish(ctx context.Context, owner, ticket id.ID, altText *string) (err error)
	Start(ctx context.Context, owner id.ID, contentType string, size int64) (ticket media.Ticket, err error)
	Upload(ctx context.Context, owner id.ID, from io.Reader, altText, idempotencyKey *string) (created id.ID, err error)
}

func (m mutation) UploadMedia(ctx context.Context, file scalar.Upload, altText, idempotencyKey *string) (*view.Media, error) {
	return create(ctx, m, (*view.Lens).Media, func(owner id.ID) (id.ID, error) {
		return m.features.Files.Upload(ctx, owner, file, altText, idempotencyKey)
	})
}

func (m mutation) StartUpload(ctx context.Context, contentType string, size int) (*view.UploadTicket, error) {
	owner, err := m.lens(ctx).ViewerID(ctx)
	if err != nil {
		return nil, err
	}
	ticket, err := m.features.Files.Start(ctx, owner, contentType, int64(size))
	return &view.UploadTicket{ID: id.Global{Kind: id.Ticket, ID: ticket.ID}, URL: caller.From(ctx).Origin + ticket.Path, ExpiresAt: ticket.ExpiresAt}, err
}

func (m mutation) FinishUpload(ctx context.Context, ticketID string, altText *string) (*view.Media, error) {
	ticket := id.Ticket.Parse(ticketID)
	return create(ctx, m, (*view.Lens).Media, func(owner id.ID) (id.ID, error) { return ticket, m.features.Files.Finish(ctx, owner, ticket, altText) })
}

// contentOf returns what a signed-in viewer has written.
func (m mutation) contentOf(ctx context.Context, lens *view.Lens, holder custom.Holder, text *string, mediaIDs []string, free, typed *custom.JSON) (content.Draft, error) {
	if _, err := lens.ViewerID(ctx); err != nil {
		return content.Draft{}, err
	}
	data, err := m.newData(holder, free, typed)
	return content.Draft{Text: orZero(text), Media: slice.Map(mediaIDs, id.Media.Parse), Custom: data}, err
}
