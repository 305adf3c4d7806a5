package community

import (
	"cmp"
	"context"
	"reflect"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	nameCharacters        = 100
	descriptionCharacters = 2000
)

// pictured is the event of a new avatar.
const pictured outbox.Topic[picture] = "community.pictured"

type picture struct {
	Community id.ID `json:"community"`
	File      id.ID `json:"file"`
}

// Draft is the input for a new community.
type Draft struct {
	Name                       string
	Description                *string
	Avatar                     *id.ID
	Access                     model.CommunityAccess
	Posting                    model.CommunityPosting
	Custom                     custom.Data
	ExternalID, IdempotencyKey *string
}

func (d Draft) form() idempotency.Form {
	return idempotency.Form{}.With("Name", d.Name).With("Description", d.Description).With("Avatar", d.Avatar).
		With("Access", d.Access).With("Posting", d.Posting).With("Custom", string(d.Custom)).With("ExternalID", d.ExternalID)
}

// Check refuses a draft that is past a limit.
func (d Draft) Check() error {
	if d.ExternalID != nil {
		if err := text.CheckExternalID("externalId", *d.ExternalID); err != nil {
			return err
		}
	}
	return checkTexts(&d.Name, d.Description)
}

func checkTexts(name, description *string) error {
	if name != nil {
		if err := text.Characters(nameCharacters).RequireName("name", *name); err != nil {
			return err
		}
	}
	return text.Characters(descriptionCharacters).Check("description", *cmp.Or(description, new("")))
}

func (s *Service) screen(ctx context.Context, author id.ID, name, description *string, data custom.Data) error {
	return s.pipeline.Screen.Check(ctx, screen.Write("community", author, map[string]*string{"name": name, "description": description}).WithCustom(data))
}

func (d Draft) slot(founder id.ID) id.Slot {
	if d.ExternalID != nil {
		return slotOfExternal(*d.ExternalID)
	}
	return founder.Slot()
}

func (d Draft) row(created, owner id.ID) *ent.Community {
	row := &ent.Community{
		ID: created, OwnerID: owner, Name: d.Name, NameKey: nameKey(d.Name), Description: d.Description, Access: d.Access, Posting: d.Posting, Custom: d.Custom.Column(),
	}
	if d.ExternalID != nil {
		row.ExternalID = []byte(*d.ExternalID)
	}
	return row
}

// Create makes a community that the viewer owns, and returns its id.
func (s *Service) Create(ctx context.Context, gate Gate, draft Draft) (created id.ID, err error) {
	founder, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, draft.Check()); err != nil {
		return 0, err
	}
	attempt := idempotency.Attempt{Key: draft.IdempotencyKey, User: founder, Within: idempotency.Communities, Input: draft.form().Encode()}
	// A refusal applies only to a first attempt. A retry gets the first result, whatever has changed since.
	refusal, avatar := cmp.Or(s.checkRoom(ctx, Seat{User: founder}), s.screen(ctx, founder, &draft.Name, draft.Description, draft.Custom)), &media.Reservation{}
	if refusal == nil {
		avatar, refusal = s.pipeline.Files.ReserveAvatar(ctx, attempt, draft.Avatar)
	}
	if draft.ExternalID != nil {
		if attempt, err = idempotency.Redirect(ctx, s.shards, attempt, id.Hash(*draft.ExternalID), refusal == nil); err != nil {
			return 0, avatar.Settle(ctx, err)
		}
	}
	err = s.outbox.Write(ctx, draft.slot(founder), func(ctx context.Context, tx *outbox.Tx) (err error) {
		created, err = idempotency.Once(ctx, tx.Tx, attempt, func(fresh id.ID) error {
			if refusal != nil {
				return refusal
			}
			return insert(ctx, tx, draft.row(fresh, founder), avatar)
		})
		tx.Stale(cache.Community.Of(created), cache.MemberCount.Of(created), cache.Memberships.Of(founder))
		return err
	})
	return created, avatar.Settle(ctx, err)
}

func insert(ctx context.Context, tx *outbox.Tx, row *ent.Community, avatar *media.Reservation) error {
	c := newLocked(tx, row)
	c.setAvatar(row.OwnerID, avatar.Files)
	added, err := tx.InsertNew(ctx, shard.Insert(tx.Tx, row))
	if added == 0 {
		return cmp.Or[error](err, &fault.Error{Code: fault.Conflict, Field: "externalId", Message: "That external id belongs to another community."})
	}
	tx.Record(model.CommunityCreated, row.OwnerID, id.Community.Of(row.ID))
	c.setStatus(row.OwnerID, model.Owner)
	c.flush()
	return nil
}

// setAvatar replaces the avatar with the file that is reserved for it, or with none.
func (c *locked) setAvatar(uploader id.ID, reserved []model.Media) {
	if c.row.AvatarID != 0 {
		media.Release(c.tx.Tx, []id.ID{c.row.AvatarID}, media.AddressLifetime)
	}
	c.row.AvatarID, c.row.AvatarOwnerID = 0, 0
	if len(reserved) > 0 {
		c.row.AvatarID, c.row.AvatarOwnerID = reserved[0].ID, uploader
		pictured.Emit(c.tx, picture{c.row.ID, reserved[0].ID})
	}
}

// Closed is the event of a community that has stopped being OPEN, or may have.
const Closed outbox.Topic[id.ID] = "community.closed"

// Edit is a change to a community. A nil field is left unchanged.
type Edit struct {
	Community   id.ID
	Name        *string
	Description model.Change[string]
	Avatar      model.Change[id.ID]
	Access      *model.CommunityAccess
	Posting     *model.CommunityPosting
	Custom      *custom.Patch
}

// Update changes the settings of a community that the viewer owns.
func (s *Service) Update(ctx context.Context, gate Gate, edit Edit) error {
	viewer, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, checkTexts(edit.Name, edit.Description.Value)); err != nil {
		return err
	}
	// The first check keeps other users' texts from the content check, and their files from being reserved. The
	// one under the lock decides.
	seen, err := s.owned(ctx, Seat{edit.Community, viewer})
	if err != nil {
		return err
	}
	if err := s.screen(ctx, viewer, edit.Name, edit.Description.Value, edit.Custom.Written()); err != nil {
		return err
	}
	if file := edit.Avatar.Value; file != nil && *file == seen.Avatar && *file != 0 {
		edit.Avatar = model.Change[id.ID]{}
	}
	// Overlapping attempts at the same edit share the reservation.
	avatar, err := s.pipeline.Files.ReserveAvatar(ctx, idempotency.Attempt{Key: new("edit"), User: viewer, Within: edit.Community}, edit.Avatar.Value)
	if err != nil {
		return err
	}
	return avatar.Settle(ctx, s.outbox.Write(ctx, edit.Community.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		c, err := lock(ctx, tx, edit.Community, viewer)
		if err != nil {
			return err
		}
		if err := checkOwner(c.place(viewer)); err != nil {
			return err
		}
		tx.Stale(cache.Community.Of(edit.Community))
		return c.edit(viewer, edit, avatar.Files)
	}))
}

func (s *Service) owned(ctx context.Context, seat Seat) (*model.Community, error) {
	found, err := s.Communities.One(ctx, s.cache.Snapshot(), seat.Community)
	seats, seatErr := s.Seats(ctx, []Seat{seat})
	return found, cmp.Or(err, seatErr, checkOwner(privacy.Place{Community: found, Membership: seats[seat]}))
}

func checkOwner(in privacy.Place) error {
	switch {
	case !privacy.FindsCommunity(in):
		return errMissing()
	case !privacy.Owns(in):
		return errNotOwner()
	}
	return nil
}

func (c *locked) edit(owner id.ID, edit Edit, avatar []model.Media) error {
	row, before := c.row, c.place(owner).Community
	if edit.Access != nil && !privacy.MayBecome(row.Access, *edit.Access) {
		return fault.BadInput("access", "A community cannot become OPEN, since what was written among its members would come out. Create a new one.")
	}
	data, err := edit.Custom.Apply(before.Custom)
	if err != nil {
		return err
	}
	if row.Access == model.AccessOpen && edit.Access != nil && *edit.Access != row.Access {
		Closed.Emit(c.tx, row.ID)
	}
	row.Name, row.Access, row.Posting, row.Custom = *cmp.Or(edit.Name, &row.Name), *cmp.Or(edit.Access, &row.Access), *cmp.Or(edit.Posting, &row.Posting), data.Column()
	if edit.Description.Set {
		row.Description = edit.Description.Value
	}
	if edit.Avatar.Set && (len(avatar) == 0 || avatar[0].ID != row.AvatarID) {
		c.setAvatar(owner, avatar)
	}
	if !reflect.DeepEqual(before, c.place(owner).Community) {
		c.recordEdit(owner)
		c.save()
	}
	return nil
}
