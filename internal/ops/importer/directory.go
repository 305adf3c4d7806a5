package importer

import (
	"context"
	"strings"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
)

// maxRemembered bounds the handles that are kept from one batch to the next.
const maxRemembered = 1 << 18

// directory maps handles, as the file spells them, to user ids. ids is valid for the handles of the latest
// lookup, and gives zero for a handle that has no account.
type directory struct {
	accounts *account.Service
	ids      map[string]id.ID
}

func newDirectory(accounts *account.Service) *directory {
	return &directory{accounts: accounts, ids: map[string]id.ID{}}
}

func (d *directory) find(ctx context.Context, handles []string) error {
	found, err := d.accounts.FindAll(ctx, d.unknown(handles))
	d.remember(found)
	return err
}

// findOrMake takes valid handles, and returns how many accounts it made.
func (d *directory) findOrMake(ctx context.Context, handles []string) (int, error) {
	found, made, err := d.accounts.FindOrCreate(ctx, d.unknown(handles))
	d.remember(found)
	return len(made), err
}

func (d *directory) unknown(handles []string) (unknown []string) {
	if len(d.ids) > maxRemembered {
		clear(d.ids)
	}
	listed := map[string]bool{}
	for _, handle := range handles {
		if d.ids[handle] == 0 && !listed[handle] {
			listed[handle], unknown = true, append(unknown, handle)
		}
	}
	return unknown
}

func (d *directory) remember(found map[string]id.ID) {
	for handle, user := range found {
		d.ids[strings.Clone(handle)] = user // Without a copy, the handle would keep its whole row in memory.
	}
}
