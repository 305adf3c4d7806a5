package account

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rivo/uniseg"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
)

// These refuse a whole row, since it cannot be told whose it is.
var (
	ErrHandleTaken     = errors.New("the handle belongs to an account with another external id")
	ErrExternalIDTaken = errors.New("the external id belongs to an account with another handle")
)

// These leave out a part of a row. The user is imported all the same, since all that they wrote depends on it.
var (
	ErrCut        = errors.New("cut to its limit")
	ErrPhoneTaken = errors.New("the phone number belongs to another account")
	// ErrInUse keeps a row's password and phone from an existing account, and ErrNotLinked its external id too.
	// That account may belong to a different person than the file means, who must not get access to it.
	ErrInUse      = errors.New("the account has its own password, phone or login")
	ErrNotLinked  = errors.New("the account is in use, and nothing but the handle says that it is this user's")
	ErrAdmin      = errors.New("an admin is never given an external id")
	ErrHandleKept = errors.New("the account keeps its handle")
	// ErrOnlyRestricted takes the place of ErrExternalIDTaken for a user who is private or suspended.
	ErrOnlyRestricted = errors.New("the account is only made private or suspended")
	// ErrJoinDateKept is for an account that existed before, since a user's id holds their join date.
	ErrJoinDateKept = errors.New("the account keeps its join date")
)

// Imported is an account from a file, with the result of importing it. An empty field is unset.
type Imported struct {
	Handle, DisplayName, Bio, Phone, PasswordHash, ExternalID string
	Badges                                                    []string
	Custom                                                    custom.Data
	JoinedAt                                                  time.Time
	Private, Suspended                                        bool

	User id.ID
	// Made is set if the import created the account. The others say what it changed in an existing one.
	Made, Filled, MadePrivate, MadeSuspended bool
	// TakesAvatar is set if the account has no avatar, and may be given the row's.
	TakesAvatar bool
	// Refusal is why the row was not used: one of the errors above, or the fault of its handle or external id.
	Refusal error
	// Omitted says which parts were left out: errors above, or the faults of invalid fields.
	Omitted []error
}

// Import loads the batches of one file of users. It creates the accounts that are missing, and fills in the
// fields that are still unset. It makes an account private or suspends it, and never the reverse. It records
// no change, and the caller must invalidate the cache and hold the import lock.
type Import struct {
	service *Service
	options ImportOptions
	// rehearsed holds the accounts as a dry run would have left them, by their claims.
	rehearsed map[claimKey]*plannedAccount
	// placeholders counts the ids that have stood in for those of new accounts.
	placeholders    id.ID
	checkedProvider bool
}

// ImportOptions are the operator's choices for an Import.
type ImportOptions struct {
	// DryRun sets every row's result, and writes nothing.
	DryRun bool
	// LinkExisting gives an external id to the account with the row's handle even if that account is in use.
	LinkExisting bool
}

// NewImport starts an import.
func (s *Service) NewImport(options ImportOptions) *Import {
	return &Import{service: s, options: options, rehearsed: map[claimKey]*plannedAccount{}}
}

// Load imports one batch. It plans the batch from what is stored, and plans again if a server changes one of
// the accounts meanwhile.
func (im *Import) Load(ctx context.Context, rows []*Imported) error {
	for _, row := range rows {
		row.Refusal = im.service.checkImported(row)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *Imported) bool { return row.Refusal != nil })
	if !im.checkedProvider && slices.ContainsFunc(rows, func(row *Imported) bool { return row.ExternalID != "" }) {
		if err := im.service.RequireProvider(ctx); err != nil {
			return err
		}
		im.checkedProvider = true
	}
	invalidFields := slice.Map(rows, func(row *Imported) []error { return slices.Clip(row.Omitted) })
	made := map[id.ID]bool{}
	err := retryClaimRaces(func() error {
		for n, row := range rows {
			row.Refusal, row.Omitted = nil, invalidFields[n]
		}
		p, err := im.plan(ctx, rows)
		if err != nil {
			return err
		}
		if im.options.DryRun {
			im.rehearse(p)
		} else {
			err = im.service.writePlan(ctx, p)
		}
		p.noteUsers(made)
		return err
	})
	for _, row := range rows {
		row.Made = row.Refusal == nil && made[row.User]
		if row.Made {
			delete(made, row.User)
		}
	}
	return err
}

// checkImported validates a row, rewrites its phone in E.164, and drops or cuts the optional fields that
// cannot be stored.
func (s *Service) checkImported(row *Imported) error {
	if err := text.CheckHandle("handle", row.Handle); err != nil {
		return err
	}
	if row.ExternalID != "" {
		err := text.CheckExternalID("external_id", row.ExternalID)
		if err != nil && !row.isRestricted() {
			return err
		}
		if row.omits(err) { // Without this row, a follows file would make a public account for the handle.
			row.ExternalID = ""
		}
	}
	row.DisplayName = row.cut("display_name", row.DisplayName, text.Characters(displayNameCharacters))
	row.Bio = row.cut("bio", row.Bio, text.Characters(bioCharacters))
	if row.DisplayName != "" && row.omits(checkDisplayName("display_name", row.DisplayName)) {
		row.DisplayName = ""
	}
	if row.PasswordHash != "" && row.omits(checkHash("password_hash", row.PasswordHash)) {
		row.PasswordHash = ""
	}
	if row.omits(CheckBadges("badges", row.Badges)) {
		row.Badges = nil
	}
	if row.Phone != "" {
		phone, err := s.normalPhone(row.Phone)
		row.Phone = phone
		if row.omits(err) {
			row.Phone = ""
		}
	}
	return nil
}

func (row *Imported) isRestricted() bool { return row.Private || row.Suspended }

// omits records why a part is left out, and reports whether there is a reason.
func (row *Imported) omits(reason error) bool {
	if reason != nil {
		row.Omitted = append(row.Omitted, reason)
	}
	return reason != nil
}

// cut returns as many whole characters of a field as the limit allows.
func (row *Imported) cut(field, value string, limit text.Limit) string {
	if limit.Check(field, value) == nil {
		return value
	}
	end, characters := 0, uniseg.NewGraphemes(value)
	for n := 0; n < limit.Characters && characters.Next() && end+len(characters.Str()) <= limit.Bytes; n++ {
		end += len(characters.Str())
	}
	row.omits(fmt.Errorf("%s is %w of %d characters, and loses %.64q", field, ErrCut, limit.Characters, value[end:]))
	return value[:end]
}
