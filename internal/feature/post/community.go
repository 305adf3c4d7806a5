package post

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/contribution"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// A community's post has the community as its source. It is stored once, in the community's slot, and the indexes and
// caches of timelines serve it as they serve a profile's. The author's own timeline never holds it. A contribution row
// lists it under its author, for their archive and their erasure.

// Contributed is the event of a new post in a community. Nothing is fanned out for it.
const Contributed outbox.Topic[Creation] = "post.contributed"

// clearing is the event of a deleted community whose posts are being removed.
const clearing outbox.Topic[clearance] = "post.clearing"

type clearance struct {
	Community id.ID `json:"community"`
	// Below is the position in its timeline that has been reached.
	Below id.ID `json:"below"`
}

func (d *Draft) checkCommunity() error {
	switch inCommunity := d.Audience == model.AudienceCommunity; {
	case inCommunity && d.Community == nil:
		return fault.BadInput("communityId", "The audience COMMUNITY needs a communityId.")
	case inCommunity && d.IsBlank():
		return fault.BadInput("text", "A plain repost belongs on a profile. Add text to quote the original in a community.")
	case !inCommunity && d.Community != nil:
		return fault.BadInput("audience", "A post with a communityId needs the audience COMMUNITY, not %s.", d.Audience)
	case inCommunity && *d.Community == 0:
		return fault.Missing("community")
	}
	return nil
}

// checkStaysInPlace refuses an audience that would move a post into or out of a community. audience may be nil.
func checkStaysInPlace(p *model.Post, audience *model.Audience) error {
	if audience != nil && (*audience == model.AudienceCommunity) != (p.Community != 0) {
		return fault.BadInput("audience", "A post cannot move into or out of a community. Write a new one.")
	}
	return nil
}

func mayPostIn(ctx context.Context, gate Gate, target id.ID) error {
	switch in, err := gate.PlaceIn(ctx, target); {
	case err != nil:
		return err
	case !privacy.FindsCommunity(in):
		return fault.Missing("community")
	case !privacy.TakesPart(in):
		return community.ErrNotMember()
	case !privacy.MayPostIn(in):
		return fault.New(fault.Forbidden, "Only moderators may post in this community.")
	}
	return nil
}

// mayChangeIn checks that the viewer may edit or restore their own post in a community. It accepts zero.
func mayChangeIn(ctx context.Context, gate Gate, target id.ID) error {
	switch in, err := gate.PlaceIn(ctx, target); {
	case err != nil || target == 0:
		return err
	case !privacy.ReadsCommunity(in):
		return fault.Missing("post")
	case !privacy.TakesPart(in):
		return community.ErrNotMember()
	}
	return nil
}

// mayRestore is mayChangeIn for a post that the gate hides. It leaves other users' posts for changeOwn to refuse.
func (s *Service) mayRestore(ctx context.Context, gate Gate, target id.ID) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	rows, err := readPosts(ctx, s.shards.For(target.Slot()), []id.ID{target})
	if len(rows) == 0 || authorOf(rows[0]) != viewer {
		return err
	}
	return mayChangeIn(ctx, gate, communityOf(rows[0]))
}

// contribute does what a community's post needs beside its own row.
func contribute(ctx context.Context, tx *outbox.Tx, p *model.Post, event Creation) error {
	if err := community.HoldMember(ctx, tx.Tx, community.Seat{Community: p.Community, User: p.Author}); err != nil {
		return err
	}
	tx.Queue(shard.Insert(tx.Tx, &ent.Contribution{ID: p.ID, AuthorID: p.Author}))
	tx.Signal(cache.CommunityPost.Of(p.Community), p.ID)
	Contributed.Emit(tx, event)
	return nil
}

// removeAsModerator removes another user's post if the viewer moderates its community, and otherwise returns refusal.
func (s *Service) removeAsModerator(ctx context.Context, gate Gate, target id.ID, refusal error) error {
	viewer, viewerErr := gate.ViewerID(ctx)
	seen, err := gate.VisiblePost(ctx, target)
	if err = cmp.Or(viewerErr, err); err != nil {
		return err
	}
	if in, err := gate.PlaceIn(ctx, seen.Community); !privacy.Moderates(in) {
		return cmp.Or(err, refusal)
	}
	return s.removeFromCommunity(ctx, viewer, target)
}

// removeAll removes one batch of a deleted community's posts. They are erased with the rest of the trash.
func (s *Service) removeAll(ctx context.Context, at clearance) error {
	runs, err := s.ScanTimelines(ctx, AnyKind, []model.Range{{Owner: at.Community, Below: at.Below, Limit: postsPerErasure}})
	if err != nil {
		return err
	}
	for _, entry := range runs[0].Entries {
		if err := s.removeFromCommunity(ctx, 0, entry.Item); err != nil {
			return err
		}
		at.Below = entry.Position
	}
	if !runs[0].More {
		return nil
	}
	return clearing.Continue(ctx, at)
}

// ScanContributions returns a range of a user's posts in communities, deleted ones too. It asks every shard.
func (s *Service) ScanContributions(ctx context.Context, r model.Range) (model.Run, error) {
	return s.shards.ScanEverywhere(ctx, shard.List{
		Table: contribution.Table, Owner: contribution.FieldAuthorID, Item: contribution.FieldID, Index: "contribution_author_id_id",
	}, r)
}
