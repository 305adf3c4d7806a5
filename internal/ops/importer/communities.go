package importer

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importfile"
)

func (r *run) importCommunities(ctx context.Context, from records[importfile.Community]) error {
	into := r.Communities.NewImport(r.job.DryRun)
	size := func(c importfile.Community) int {
		return 2*rowBytes + len(c.Name) + len(c.Description) + 2*len(c.Custom)
	}
	return inBatches(ctx, r, from, size, func(ctx context.Context, batch []importfile.Community) error {
		if err := r.people.find(ctx, slice.Map(batch, func(c importfile.Community) string { return c.Owner })); err != nil {
			return err
		}
		drafts := slice.Map(batch, r.draftCommunity)
		if err := into.Communities(ctx, drafts); err != nil {
			return err
		}
		for n, row := range batch {
			if row.Deleted && drafts[n].Outcome == community.Unchanged {
				r.skips.add(row.Line, Deleted, quote(row.ID))
			} else if row.Deleted || !drafts[n].OnlyIfStored {
				r.countOutcome(row.Line, drafts[n].Outcome, row.Owner)
			}
		}
		return nil
	})
}

// draftCommunity drafts even a row that it has skipped, since that still narrows a stored community.
func (r *run) draftCommunity(row importfile.Community) *community.ImportedCommunity {
	draft := &community.ImportedCommunity{Owner: r.people.ids[row.Owner], CreatedAt: r.dateOrNow(row.CreatedAt), OnlyIfStored: row.Deleted}
	draft.ExternalID, draft.Name, draft.Access, draft.Posting = &row.ID, row.Name, row.Access, row.Posting
	if row.Deleted {
		draft.Access = model.AccessSecret
		return draft
	}
	if row.Description != "" {
		draft.Description = &row.Description
	}
	var err error
	draft.Custom, err = r.parseCustom(custom.Community, row.Custom)
	if err = cmp.Or(err, draft.Check()); err != nil {
		r.skips.add(row.Line, BadValue, err.Error())
	}
	draft.OnlyIfStored = err != nil || !r.admitDate(row.Line, draft.CreatedAt) || !r.admitUser(row.Line, row.Owner)
	return draft
}

func (r *run) dateOrNow(date time.Time) time.Time { return cmp.Or(date, r.positions.began) }

func (r *run) countOutcome(line int, outcome community.Outcome, user string) {
	switch outcome {
	case community.TooMany:
		r.skips.add(line, CommunityLimit, quote(user))
	case community.Restricted:
		r.report.Restricted++
	default:
		r.report.count(outcome == community.Added)
	}
}

func (r *run) importMemberships(ctx context.Context, from records[importfile.Membership]) error {
	into := r.Communities.NewImport(r.job.DryRun)
	size := func(m importfile.Membership) int { return rowBytes + len(m.User) + len(m.CommunityID) }
	return inBatches(ctx, r, from, size, func(ctx context.Context, batch []importfile.Membership) error {
		communities, err := r.Communities.ByExternalIDs(ctx, slice.Map(batch, func(m importfile.Membership) string { return m.CommunityID }))
		if err = cmp.Or(err, r.people.find(ctx, slice.Map(batch, func(m importfile.Membership) string { return m.User }))); err != nil {
			return err
		}
		var rows []importfile.Membership
		var drafts []*community.ImportedMembership
		for _, row := range batch {
			if draft := r.draftMembership(row, communities[row.CommunityID]); draft != nil {
				rows, drafts = append(rows, row), append(drafts, draft)
			}
		}
		if err := into.Memberships(ctx, drafts); err != nil {
			return err
		}
		for n, row := range rows {
			r.countOutcome(row.Line, drafts[n].Outcome, row.User)
		}
		return nil
	})
}

// draftMembership returns nil for a row that it has skipped. in is nil if there is no such community.
func (r *run) draftMembership(row importfile.Membership, in *model.Community) *community.ImportedMembership {
	draft := &community.ImportedMembership{JoinedAt: r.dateOrNow(row.JoinedAt)}
	if row.Status == model.Banned && r.dateFlaw(draft.JoinedAt) != "" { // A ban must not be lost over its date.
		draft.JoinedAt = r.positions.began
	}
	switch {
	case row.Status == model.Outsider:
		r.skips.add(row.Line, Deleted, quote(row.User)+" in "+quote(row.CommunityID))
	case in == nil:
		r.skips.add(row.Line, UnknownCommunity, quote(row.CommunityID))
	case !r.admitDate(row.Line, draft.JoinedAt), !r.admitUser(row.Line, row.User):
	case row.Status == model.Banned && r.people.ids[row.User] == in.Owner:
		r.skips.add(row.Line, BannedOwner, quote(row.User)+" in "+quote(row.CommunityID))
	default:
		draft.Community, draft.User, draft.Status = in.ID, r.people.ids[row.User], min(row.Status, model.Moderator)
		if row.Status == model.Owner && draft.User != in.Owner {
			r.skips.add(row.Line, SecondOwner, quote(row.User)+" in "+quote(row.CommunityID))
		}
		return draft
	}
	return nil
}
