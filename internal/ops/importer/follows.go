package importer

import (
	"cmp"
	"context"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/ops/importfile"
)

func (r *run) importFollows(ctx context.Context, from records[importfile.Follow]) error {
	return inBatches(ctx, r, from, func(f importfile.Follow) int { return rowBytes + len(f.From) + len(f.To) }, r.loadFollows)
}

func (r *run) loadFollows(ctx context.Context, batch []importfile.Follow) error {
	var valid []importfile.Follow
	var handles []string
	spellings := spellings{}
	for _, row := range batch {
		if !r.admitFollow(row, spellings) {
			continue
		}
		valid, handles = append(valid, row), append(handles, row.From, row.To)
		if r.job.Mutual {
			valid = append(valid, importfile.Follow{Line: row.Line, From: row.To, To: row.From})
		}
	}
	made, err := r.people.findOrMake(ctx, handles)
	r.report.AccountsMade += made
	if err != nil {
		return err
	}
	follows := slice.Map(valid, func(row importfile.Follow) *relation.Imported {
		return &relation.Imported{Follower: r.people.ids[row.From], Followed: r.people.ids[row.To], Position: r.positions.next()}
	})
	if err := r.relations.Import(ctx, follows); err != nil {
		return err
	}
	for n, follow := range follows {
		if row := valid[n]; follow.Refusal != nil {
			r.skips.add(row.Line, followRefusal(follow.Refusal), quote(row.From)+" to "+quote(row.To))
		} else {
			r.report.count(follow.Added)
		}
	}
	return nil
}

func (r *run) admitFollow(row importfile.Follow, spellings spellings) bool {
	from, to := spellings.of(row.From), spellings.of(row.To)
	switch flaw := cmp.Or(from.flaw, to.flaw); {
	case flaw != "":
		r.skips.add(row.Line, BadHandle, flaw)
	case from.folded == to.folded:
		r.skips.add(row.Line, SelfFollow, quote(row.From))
	default:
		return true
	}
	return false
}

func followRefusal(refusal error) Reason {
	switch {
	case fault.Is(refusal, fault.LimitExceeded):
		return FollowLimit
	case fault.Is(refusal, fault.BadUserInput):
		return SelfFollow
	default:
		return Blocked
	}
}

// spellings caches the validation of handles, so that each is checked once in a batch.
type spellings map[string]spelling

type spelling struct{ folded, flaw string }

func (s spellings) of(handle string) spelling {
	judged, known := s[handle]
	if known {
		return judged
	}
	if err := text.CheckHandle(quote(handle), handle); err != nil {
		judged.flaw = err.Error()
	} else {
		judged.folded = text.Fold(handle)
	}
	s[handle] = judged
	return judged
}
