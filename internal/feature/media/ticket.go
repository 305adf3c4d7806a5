package media

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"time"

	"github.com/kith/kith/internal/base/deadline"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

const ticketLifetime = time.Hour

// Ticket lets whoever holds its path PUT one file.
type Ticket struct {
	ID        id.ID
	Path      string
	ExpiresAt time.Time
}

// Start returns a ticket for a file of that size.
func (s *Service) Start(ctx context.Context, owner id.ID, contentType string, size int64) (ticket Ticket, err error) {
	if err := s.preparer.CheckDeclared(contentType, size); err != nil {
		return ticket, err
	}
	if err := s.measureOldFiles(ctx, owner); err != nil {
		return ticket, err
	}
	err = s.shards.Tx(ctx, owner.Slot(), func(ctx context.Context, tx *shard.Tx) error {
		ticket.ID, ticket.ExpiresAt = tx.NewID(), tx.Began.Add(ticketLifetime)
		return s.insert(ctx, tx, "size", owner, ticket.ID, size)
	})
	ticket.Path = ticketPath + s.keys.ticket.Sign(ticket.ID, id.First(ticket.ExpiresAt))
	return ticket, err
}

// Finish prepares what one of the owner's tickets has received, under the ticket's id. It may be repeated.
func (s *Service) Finish(ctx context.Context, owner, ticket id.ID, altText *string) (err error) {
	release, err := s.finishes.take(ctx, owner, 0)
	if err != nil {
		return err
	}
	defer release()
	// Opened first: an attempt that overlaps this one deletes it only after the row says so.
	received, openErr := s.Open(ctx, ticket, raw)
	if openErr == nil {
		defer func() { err = errors.Join(err, received.Close()) }()
	}
	switch row, err := s.unreleased(ctx, ticket); {
	case row == nil || row.OwnerID != owner || row.TicketSize == 0:
		return cmp.Or[error](err, fault.Missing("upload ticket"))
	case len(row.Description) > 0:
		return s.blobs.Delete(ctx, raw.of(ticket)) // The first attempt may have died before it did.
	case errors.Is(openErr, fs.ErrNotExist):
		return fault.BadInput("ticketId", "This ticket has received no file. PUT the file to its url first.")
	case openErr != nil:
		return openErr
	}
	file, err := s.admit(ctx, owner, received, altText)
	if err != nil {
		return err
	}
	err = s.resize(ctx, owner, ticket, file.Size())
	if err == nil {
		err = s.store(ctx, ticket, file, altText)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return s.blobs.Delete(ctx, raw.of(ticket)) // It still holds the camera's data.
}

// receive stores a ticket's file as it comes. Finish is the first to look at it.
func (h handler) receive(w http.ResponseWriter, r *http.Request) error {
	ticket, _, err := h.open(h.keys.ticket, r)
	if err != nil {
		return err
	}
	row, err := h.unreleased(r.Context(), ticket)
	switch {
	case row == nil:
		return cmp.Or(err, fs.ErrNotExist)
	case len(row.Description) > 0:
		return fault.New(fault.Forbidden, "This ticket has been used. Start another upload.")
	case r.ContentLength != row.TicketSize:
		return fault.BadInput("", "This ticket is for a file of exactly %d bytes, sent with its Content-Length.", row.TicketSize)
	}
	release, err := h.arrivals.take(r.Context(), row.OwnerID, ticket)
	if err != nil {
		return err
	}
	defer release()
	return h.put(r.Context(), ticket, raw, deadline.Body(w, r, row.TicketSize), row.TicketSize, "application/octet-stream")
}
