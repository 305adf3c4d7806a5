package importer

import (
	"cmp"
	"context"
	"errors"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/ops/importfile"
)

func relationBytes(row importfile.Relation) int { return rowBytes + len(row.From) + len(row.To) }

// importRelations returns the function that imports follows, blocks or mutes.
func (r *run) importRelations(action relation.Action) func(context.Context, records[importfile.Relation]) error {
	return func(ctx context.Context, from records[importfile.Relation]) error {
		into := r.Relations.NewImport(action, r.job.DryRun)
		return inBatches(ctx, r, from, relationBytes, func(ctx context.Context, batch []importfile.Relation) error {
			return r.loadRelations(ctx, into, batch)
		})
	}
}

func (r *run) loadRelations(ctx context.Context, into *relation.Import, batch []importfile.Relation) error {
	rows, err := r.withAccounts(ctx, batch)
	if err != nil {
		return err
	}
	relations := make([]*relation.Imported, len(rows))
	for n, row := range rows {
		relations[n] = &relation.Imported{From: r.people.ids[row.From], To: r.people.ids[row.To], Pending: row.Pending, Position: r.positions.next()}
	}
	if err := into.Load(ctx, relations); err != nil {
		return err
	}
	for n, result := range relations {
		switch row := rows[n]; {
		case result.Refusal != nil:
			r.skips.add(row.Line, r.reasonFor(result.Refusal), quote(row.From)+" to "+quote(row.To))
		case result.Added && row.Pending:
			r.report.Requests++
		default:
			r.report.count(result.Added)
		}
	}
	return nil
}

// withAccounts returns the rows between two accounts, and makes those that are missing. Under --mutual it adds
// the reverse of each row, unless that is a request: only one of the two has asked.
func (r *run) withAccounts(ctx context.Context, batch []importfile.Relation) (rows []importfile.Relation, err error) {
	var valid []*importfile.Relation
	var names []string
	spellings := spellings{}
	for n, row := range batch {
		if r.admitRelation(row, spellings) {
			valid, names = append(valid, &batch[n]), append(names, row.From, row.To)
		}
	}
	made, err := r.people.findOrMake(ctx, names)
	r.report.AccountsMade += made
	if err != nil {
		return nil, err
	}
	for _, row := range valid {
		if !r.admitUser(row.Line, row.From) || !r.admitUser(row.Line, row.To) {
			continue
		}
		rows = append(rows, *row)
		if r.job.Mutual && !row.Pending {
			rows = append(rows, importfile.Relation{Line: row.Line, From: row.To, To: row.From})
		}
	}
	return rows, nil
}

func (r *run) admitRelation(row importfile.Relation, spellings spellings) bool {
	from, to := spelling{folded: row.From}, spelling{folded: row.To}
	if !r.job.File.ByExternalID {
		from, to = spellings.of(row.From), spellings.of(row.To)
	}
	switch flaw := cmp.Or(from.flaw, to.flaw); {
	case row.Deleted:
		r.skips.add(row.Line, Deleted, quote(row.From)+" to "+quote(row.To))
	case flaw != "":
		r.people.noteStranger(row.From)
		r.skips.add(row.Line, BadHandle, flaw)
	case from.folded == to.folded:
		r.skips.add(row.Line, r.sameUser(), quote(row.From))
	default:
		return true
	}
	return false
}

func (r *run) sameUser() Reason {
	if r.job.Kind == Follows {
		return SelfFollow
	}
	return SameUser
}

func (r *run) reasonFor(refusal error) Reason {
	switch {
	case errors.Is(refusal, relation.ErrFollowing):
		return Following
	case fault.Is(refusal, fault.LimitExceeded):
		return FollowLimit
	case fault.Is(refusal, fault.BadUserInput):
		return r.sameUser()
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
