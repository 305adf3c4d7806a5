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

// Finish prepares and stores the file that one of the owner's tickets has received. The file's id is the
// ticket's id. It is idempotent.
func (s *Service) Finish(ctx context.Context, owner, ticket id.ID, altText *string) (err error) {
	release, err := s.finishes.take(ctx, owner, 0)
	if err != nil {
		return err
	}
	defer release()
	// Open the raw file before reading the row. A concurrent Finish deletes the file only after it has
	// written the description, so if it has deleted the file, the row shows that.
	received, openErr := s.Open(ctx, ticket, raw)
	if openErr == nil {
		defer func() { err = errors.Join(err, received.Close()) }()
	}
	row, rowErr := s.unreleased(ctx, ticket)
	switch {
	case row == nil || row.OwnerID != owner || row.TicketSize == 0:
		return cmp.Or[error](rowErr, fault.Missing("upload ticket"))
	case len(row.Description) > 0:
		return s.blobs.Delete(ctx, raw.of(ticket)) // An earlier attempt may have crashed before deleting it.
	case errors.Is(openErr, fs.ErrNotExist):
		return fault.BadInput("ticketId", "This ticket has received no file. PUT the file to its url first.")
	case openErr != nil:
		return openErr
	}
	file, err := s.checkAndPrepare(ctx, owner, received, altText)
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
	return s.blobs.Delete(ctx, raw.of(ticket)) // The raw file still has the camera's metadata.
}

// receive stores a ticket's file unchanged. Its content is not checked until Finish.
func (h handler) receive(w http.ResponseWriter, r *http.Request) error {
	ticket, _, err := h.verify(h.keys.ticket, r)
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
