package importer

import (
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/account"
)

// maxRemembered bounds the names that are kept from one batch to the next.
const maxRemembered = 1 << 18

// directory maps the names of users to their ids. A name is a handle as the file spells it, or an external id.
// ids is valid for the names of the latest lookup, and gives zero for one that has no account.
type directory struct {
	accounts             *account.Service
	byExternalID, dryRun bool
	ids                  map[string]id.ID
	// placeholders holds an id for each account that a dry run would have made, by its folded handle.
	placeholders map[string]id.ID
	// strangers are the first few names that were read as handles, and that no account had.
	strangers []string
}

func newDirectory(accounts *account.Service, job Job) *directory {
	return &directory{accounts: accounts, byExternalID: job.File.ByExternalID, dryRun: job.DryRun, ids: map[string]id.ID{}, placeholders: map[string]id.ID{}}
}

func (d *directory) find(ctx context.Context, names []string) error {
	lookUp := d.accounts.FindAll
	if d.byExternalID {
		lookUp = d.accounts.FindByExternalIDs
	}
	found, err := lookUp(ctx, d.unknown(names))
	d.remember(found)
	return err
}

// findOrMake takes valid names, and returns how many accounts it made. It makes none for an external id, which
// does not say what their handle would be.
func (d *directory) findOrMake(ctx context.Context, names []string) (int, error) {
	switch {
	case d.byExternalID:
		return 0, d.find(ctx, names)
	case d.dryRun:
		return d.findOrPretend(ctx, names)
	}
	found, made, err := d.accounts.FindOrCreate(ctx, d.unknown(names))
	d.remember(found)
	for _, name := range names {
		if made[found[name]] {
			d.noteStranger(name)
		}
	}
	return len(made), err
}

func (d *directory) findOrPretend(ctx context.Context, handles []string) (int, error) {
	before := len(d.placeholders)
	err := d.find(ctx, handles)
	for _, handle := range handles {
		if d.ids[handle] != 0 {
			continue
		}
		d.noteStranger(handle)
		folded := strings.Clone(text.Fold(handle))
		if d.placeholders[folded] == 0 {
			d.placeholders[folded] = id.ID(len(d.placeholders) + 1)
		}
		d.ids[strings.Clone(handle)] = d.placeholders[folded]
	}
	return len(d.placeholders) - before, err
}

func (d *directory) unknown(names []string) (unknown []string) {
	if len(d.ids) > maxRemembered {
		clear(d.ids)
	}
	listed := map[string]bool{}
	for _, name := range names {
		if d.ids[name] == 0 && !listed[name] {
			listed[name], unknown = true, append(unknown, name)
		}
	}
	return unknown
}

func (d *directory) remember(found map[string]id.ID) {
	for name, user := range found {
		d.ids[strings.Clone(name)] = user // Without a copy, the name would keep its whole row in memory.
	}
}

func (d *directory) noteStranger(name string) {
	const most = 100
	if !d.byExternalID && len(d.strangers) < most && !slices.Contains(d.strangers, name) {
		d.strangers = append(d.strangers, strings.Clone(name))
	}
}

// mistakenExternalID returns one of the strangers that is a user's external id, or "".
func (d *directory) mistakenExternalID(ctx context.Context) string {
	found, _ := d.accounts.FindByExternalIDs(ctx, d.strangers) // It is only for a hint, which must not fail the import.
	for _, name := range d.strangers {
		if found[name] != 0 {
			return name
		}
	}
	return ""
}
