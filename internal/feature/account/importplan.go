package account

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/identity"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// This file decides what a batch of users changes, and writes nothing.

// generatedHandle matches what randomHandleInSlot returns.
var generatedHandle = regexp.MustCompile(`^user_[a-z2-7]{12}$`)

// plannedAccount is an account as the rows so far would leave it.
type plannedAccount struct {
	ent.User
	// before is the stored row, or nil for a new account.
	before   *ent.User
	joinedAt time.Time
	// hasLogin and viaProvider are as they were read.
	hasLogin, viaProvider bool
	changed               bool
	// named is set once a row has had both its handle and its external id.
	named bool
	// claims are those that it has to take, besides the handle and the external id of a new account.
	claims []claimKey
}

// importPlan is what one batch does.
type importPlan struct {
	options ImportOptions
	// stored is the result of claimants for all of the batch's claims.
	stored  map[claimKey]*ent.User
	holders map[claimKey]*plannedAccount
	// accounts holds every account that was read or is new, and byRow the one that each row went to.
	accounts []*plannedAccount
	byRow    map[*Imported]*plannedAccount
}

func (im *Import) plan(ctx context.Context, rows []*Imported) (*importPlan, error) {
	p := &importPlan{options: im.options, holders: map[claimKey]*plannedAccount{}, byRow: make(map[*Imported]*plannedAccount, len(rows))}
	if err := im.readHolders(ctx, p, rows); err != nil {
		return nil, err
	}
	for _, row := range rows {
		switch a, refusal := p.accountFor(row); {
		case refusal == nil:
			p.byRow[row] = a
			p.fill(a, row)
		case !p.protect(row):
			row.Refusal = refusal
		}
	}
	return p, nil
}

// protect applies only the setting of a private or suspended user whose row cannot be used. It reports whether
// any account has taken it.
func (p *importPlan) protect(row *Imported) bool {
	if !row.isRestricted() {
		return false
	}
	// Many products rename a user whom they ban or delete.
	if renamed := p.holders[externalClaim(row.ExternalID)]; renamed != nil && renamed.before != nil && !renamed.named {
		renamed.restrict(row)
		p.byRow[row] = renamed
	}
	// Without an account for the handle, a follows file would make a public one.
	if a := p.holders[handleClaim(row.Handle)]; a == nil || !a.inUse() {
		if a == nil {
			a = p.newAccount(row)
		}
		a.restrict(row)
		p.byRow[row] = cmp.Or(p.byRow[row], a)
	}
	if p.byRow[row] != nil {
		row.omits(ErrOnlyRestricted)
	}
	return p.byRow[row] != nil
}

// newAccount plans an account with the row's handle and join date.
func (p *importPlan) newAccount(row *Imported) *plannedAccount {
	a := &plannedAccount{User: ent.User{Handle: row.Handle}, joinedAt: row.JoinedAt}
	p.holders[handleClaim(row.Handle)], p.accounts = a, append(p.accounts, a)
	return a
}

// readHolders reads the accounts that have the rows' handles, phones and external ids.
func (im *Import) readHolders(ctx context.Context, p *importPlan, rows []*Imported) (err error) {
	var keys []claimKey
	for _, row := range rows {
		keys = append(keys, handleClaim(row.Handle))
		if row.Phone != "" {
			keys = append(keys, phoneClaim(row.Phone))
		}
		if row.ExternalID != "" {
			keys = append(keys, externalClaim(row.ExternalID))
		}
	}
	if p.stored, err = im.service.claimants(ctx, keys); err != nil {
		return err
	}
	holders := map[claimKey]id.ID{}
	for key, u := range p.stored {
		if key.heldBy(u) {
			holders[key] = u.ID
		}
	}
	var unclaimed []string
	for _, row := range rows {
		if row.ExternalID != "" && holders[externalClaim(row.ExternalID)] == 0 {
			unclaimed = append(unclaimed, row.ExternalID)
		}
	}
	bySubject, err := im.service.findBySubjects(ctx, unclaimed)
	if err != nil {
		return err
	}
	for subject, user := range bySubject {
		holders[externalClaim(subject)] = user
	}
	users := slices.Compact(slices.Sorted(maps.Values(holders)))
	if p.accounts, err = shard.GatherBy(ctx, im.service.shards, users, id.ID.Slot, claimsPerLookup, readAccounts); err != nil {
		return err
	}
	viaProvider, err := im.service.withIdentities(ctx, users)
	if err != nil {
		return err
	}
	byID := make(map[id.ID]*plannedAccount, len(p.accounts))
	for _, a := range p.accounts {
		a.viaProvider = viaProvider[a.ID]
		byID[a.ID] = a
		if earlier := im.rehearsed[handleClaim(a.Handle)]; earlier != nil {
			byID[a.ID] = earlier
		}
	}
	for _, key := range keys {
		if a := im.rehearsed[key]; a != nil {
			p.holders[key] = a
		} else if a := byID[holders[key]]; a != nil && a.State != model.Deleted {
			p.holders[key] = a
		}
	}
	return nil
}

func readAccounts(ctx context.Context, db *shard.DB, ids []id.ID) ([]*plannedAccount, error) {
	users, err := readUsers(ctx, db, ids)
	if err != nil {
		return nil, err
	}
	hasLogin, err := withLogins(ctx, db, ids)
	return slice.Map(users, func(u *ent.User) *plannedAccount {
		return &plannedAccount{User: *u, before: u, joinedAt: u.ID.Time(), hasLogin: hasLogin[u.ID]}
	}), err
}

// withIdentities asks every shard, since an identity is in the slot of its subject's hash.
func (s *Service) withIdentities(ctx context.Context, users []id.ID) (map[id.ID]bool, error) {
	var linked []int
	for chunk := range slices.Chunk(users, claimsPerLookup) {
		found, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]int, error) {
			return db.Identity.Query().Where(func(q *entsql.Selector) { q.Where(shard.Among(identity.FieldUserID, chunk)) }).Select(identity.FieldUserID).Ints(ctx)
		})
		if err != nil {
			return nil, err
		}
		linked = append(linked, found...)
	}
	return setOf(linked), nil
}

func withLogins(ctx context.Context, db *shard.DB, users []id.ID) (map[id.ID]bool, error) {
	found, err := db.Login.Query().Where(shard.Keyed(login.FieldUserID, users...)).Select(login.FieldUserID).Ints(ctx)
	return setOf(found), err
}

func setOf(ids []int) map[id.ID]bool {
	set := make(map[id.ID]bool, len(ids))
	for _, one := range ids {
		set[id.ID(one)] = true
	}
	return set
}

// accountFor returns the account with the row's external id, or else with its handle, or else a new one.
func (p *importPlan) accountFor(row *Imported) (*plannedAccount, error) {
	byHandle := p.holders[handleClaim(row.Handle)]
	if row.ExternalID != "" {
		if a := p.holders[externalClaim(row.ExternalID)]; a != nil {
			return a, p.settleHandle(a, byHandle, row)
		}
		if byHandle != nil && string(byHandle.ExternalID) != row.ExternalID && (byHandle.ExternalID != nil || byHandle.viaProvider) {
			return nil, ErrHandleTaken
		}
	}
	if byHandle != nil {
		return byHandle, nil
	}
	a := p.newAccount(row)
	if row.ExternalID != "" {
		a.ExternalID, p.holders[externalClaim(row.ExternalID)] = []byte(row.ExternalID), a
	}
	return a, nil
}

// settleHandle deals with an account that has the row's external id and perhaps not its handle. byHandle is
// whoever has that.
func (p *importPlan) settleHandle(a, byHandle *plannedAccount, row *Imported) error {
	generated := generatedHandle.MatchString(a.Handle)
	switch {
	case a == byHandle:
		a.named = true
		return nil
	case generated && byHandle == nil && a.before != nil:
		a.Handle, row.Filled = row.Handle, true
		p.claim(a, handleClaim(row.Handle))
		return nil
	case a.before == nil || a.named:
		return ErrExternalIDTaken
	case !generated && (!a.hasLogin && !a.viaProvider || byHandle != nil && byHandle.inUse()):
		// Only a user who has signed in can have chosen another handle, so the row is more likely someone else's.
		return ErrExternalIDTaken
	}
	row.omits(fmt.Errorf("%w, %s", ErrHandleKept, a.Handle))
	// An account that a follows file has made for the handle gets whatever other files list under it.
	if byHandle != nil && !byHandle.inUse() {
		byHandle.restrict(row)
	}
	return nil
}

func (p *importPlan) claim(a *plannedAccount, key claimKey) {
	p.holders[key], a.claims, a.changed = a, append(a.claims, key), true
}

// inUse reports whether someone has signed in to the account, or can.
func (a *plannedAccount) inUse() bool {
	return a.hasLogin || a.viaProvider || a.PasswordHash != "" || a.ExternalID != nil
}

func (a *plannedAccount) restrict(row *Imported) {
	if row.Private && !a.IsPrivate {
		a.IsPrivate, a.changed, row.MadePrivate = true, true, true
	}
	if row.Suspended && a.State != model.Suspended {
		a.State, row.MadeSuspended = model.Suspended, true
	}
}

// fill copies the row's fields to the account, where it has no value yet.
func (p *importPlan) fill(a *plannedAccount, row *Imported) {
	a.restrict(row)
	filled := false
	if a.DisplayName == nil && row.DisplayName != "" {
		a.DisplayName, filled = &row.DisplayName, true
	}
	if a.Bio == nil && row.Bio != "" {
		a.Bio, filled = &row.Bio, true
	}
	gaveAccess, isTheirs := p.giveAccess(a, row)
	if isTheirs && len(a.Badges) == 0 && len(row.Badges) > 0 {
		a.Badges, filled = model.Pack(row.Badges), true
	}
	if isTheirs && len(a.Custom) == 0 && !row.Custom.IsEmpty() {
		a.Custom, filled = row.Custom.Column(), true
	}
	row.TakesAvatar = isTheirs && a.AvatarID == 0
	if filled || gaveAccess {
		a.changed, row.Filled = true, true
	}
	// Users who joined within one millisecond may have been moved to later ones.
	if !row.JoinedAt.IsZero() && a.joinedAt.Sub(row.JoinedAt).Abs() > time.Second {
		row.omits(ErrJoinDateKept)
	}
}

// giveAccess sets the fields by which a user signs in: external id, password and phone. isTheirs is false if
// the account may be another person's than the row means.
func (p *importPlan) giveAccess(a *plannedAccount, row *Imported) (gave, isTheirs bool) {
	phone := row.Phone
	if phone != "" {
		if holder := p.holders[phoneClaim(phone)]; holder != nil && holder != a {
			phone = ""
			row.omits(ErrPhoneTaken)
		}
	}
	newID := row.ExternalID != "" && a.ExternalID == nil
	newPassword := row.PasswordHash != "" && row.PasswordHash != a.PasswordHash
	newPhone := phone != "" && (a.Phone == nil || *a.Phone != phone)
	foundByID := row.ExternalID != "" && p.holders[externalClaim(row.ExternalID)] == a
	sharesSecret := row.PasswordHash != "" && !newPassword || phone != "" && !newPhone
	unused := !a.inUse() && (a.Phone == nil || !newPhone)

	switch {
	case newID && !foundByID && a.IsAdmin:
		row.omits(ErrAdmin)
		return false, false
	case newID && !foundByID && !unused && !sharesSecret && !p.options.LinkExisting:
		row.omits(ErrNotLinked)
		return false, false
	case newID:
		a.ExternalID, gave = []byte(row.ExternalID), true
		p.claim(a, externalClaim(row.ExternalID))
	}
	if !newPassword && !newPhone {
		return gave, true
	}
	// The external id shows whose account it is, unless the handle says otherwise.
	identified := foundByID && p.holders[handleClaim(row.Handle)] == a && !a.IsAdmin
	if !unused && (!identified || a.PasswordHash != "" || newPhone && a.Phone != nil) {
		row.omits(ErrInUse)
		return gave, row.ExternalID != ""
	}
	a.PasswordHash = row.PasswordHash
	if newPhone {
		a.Phone = &row.Phone
		p.claim(a, phoneClaim(phone))
	}
	return true, true
}

// rehearse stands in for writing the plan.
func (im *Import) rehearse(p *importPlan) {
	for _, a := range p.accounts {
		if a.before == nil {
			im.placeholders++
			a.ID = im.placeholders
		}
	}
	for key, a := range p.holders {
		im.rehearsed[key] = a
		im.rehearsed[handleClaim(a.Handle)] = a
	}
}

// noteUsers gives each row its user, and adds the ids of the new accounts to made. An attempt that lost a race
// has stored only some of those, but no row ends up with the id of one that it has not.
func (p *importPlan) noteUsers(made map[id.ID]bool) {
	for row, a := range p.byRow {
		row.User = a.ID
	}
	for _, a := range p.accounts {
		if a.before == nil {
			made[a.ID] = true
		}
	}
}
