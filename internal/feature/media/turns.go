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
	// openPerAccount also counts the uploads that wait. Each holds one of the server's places for uploads.
	openPerAccount  = 32
	longestTurnWait = 5 * time.Minute
)

// turns bounds the uploads of one account on this server, by every road and whatever logins send
// them. An upload that waits has not been read, so it takes no disk.
type turns struct {
	open, running *fairshare.Places[id.ID]
	// tickets lets one PUT of a ticket run at a time.
	tickets *fairshare.Places[id.ID]
}

func newTurns() turns {
	const anyNumber = math.MaxInt32
	return turns{
		open: fairshare.New[id.ID](anyNumber, openPerAccount), running: fairshare.New[id.ID](anyNumber, runningPerAccount),
		tickets: fairshare.New[id.ID](anyNumber, 1),
	}
}

// take waits until one of the owner's uploads may run. ticket is zero unless the upload is a PUT.
func (t turns) take(ctx context.Context, owner, ticket id.ID) (release func(), err error) {
	if !t.open.TryTake(owner) {
		return nil, errTooManyUploads()
	}
	ctx, cancel := context.WithTimeout(ctx, longestTurnWait)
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
