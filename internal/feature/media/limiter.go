package media

import (
	"context"
	"math"
	"time"

	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
)

const (
	// runningPerAccount lets all the images of one post arrive together.
	runningPerAccount = maxImages
	// openPerAccount limits running and waiting uploads together. A waiting upload also counts against the
	// server's limit on uploads.
	openPerAccount    = 32
	longestUploadWait = 5 * time.Minute
)

// uploadLimiter limits one account's concurrent uploads on this server, across all its logins and both ways
// to upload. A waiting upload has not been read yet, so it uses no disk space.
type uploadLimiter struct {
	open, running *fairshare.Places[id.ID]
	// tickets lets one PUT of a ticket run at a time.
	tickets *fairshare.Places[id.ID]
}

func newUploadLimiter() uploadLimiter {
	const unlimited = math.MaxInt32
	return uploadLimiter{
		open: fairshare.New[id.ID](unlimited, openPerAccount), running: fairshare.New[id.ID](unlimited, runningPerAccount),
		tickets: fairshare.New[id.ID](unlimited, 1),
	}
}

// take waits until one of the owner's uploads may run. ticket is zero unless the upload is a PUT.
func (t uploadLimiter) take(ctx context.Context, owner, ticket id.ID) (release func(), err error) {
	if !t.open.TryTake(owner) {
		return nil, errTooManyUploads()
	}
	ctx, cancel := context.WithTimeout(ctx, longestUploadWait)
	defer cancel()
	if ticket != 0 && !t.tickets.Take(ticket, ctx.Done()) {
		t.open.Release(owner)
		return nil, errTooManyUploads()
	}
	leave := func() {
		if ticket != 0 {
			t.tickets.Release(ticket)
		}
		t.open.Release(owner)
	}
	if !t.running.Take(owner, ctx.Done()) {
		leave()
		return nil, errTooManyUploads()
	}
	return func() { t.running.Release(owner); leave() }, nil
}

func errTooManyUploads() error {
	return &fault.Error{Code: fault.RateLimited, RetryAfter: time.Second, Message: "This account has too many uploads under way. Let some end, then send this one again."}
}
