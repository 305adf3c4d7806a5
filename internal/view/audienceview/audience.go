// Package audienceview is the gate's part for audience lists, which only their owner sees.
package audienceview

import (
	"context"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/audience"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// View makes the lenses of this package.
type View struct {
	gate  *view.Gate
	lists *audience.Service
}

// New returns the view, and adds its part to the gate.
func New(gate *view.Gate, lists *audience.Service) *View {
	v := &View{gate, lists}
	gate.Add(view.Part{
		Nodes:   map[id.Kind]view.NodeFinder{id.AudienceList: view.Finder(v.Lens, (*Lens).listsByID, view.FormBatch[AudienceList])},
		Archive: []view.ArchiveFile{{Name: "audience_lists", Each: v.archive}},
	})
	return v
}

// Lens reads audience lists through a view.Lens.
type Lens struct {
	lists  *audience.Service
	access view.Access
}

// Lens returns a lens that reads audience lists through l.
func (v *View) Lens(l *view.Lens) *Lens { return &Lens{v.lists, v.gate.Access(l)} }

// AudienceList is one of the viewer's audience lists.
type AudienceList struct {
	row  *audience.List
	lens *Lens
	view.Batched[AudienceList]
}

func (a *AudienceList) ID() id.Global { return id.AudienceList.Of(a.row.ID) }
func (a *AudienceList) Name() string  { return a.row.Name }

func (l *Lens) show(row *audience.List) *AudienceList {
	if row == nil {
		return nil
	}
	return &AudienceList{row: row, lens: l}
}

func (l *Lens) listsByID(ctx context.Context, ids []id.ID) ([]*AudienceList, error) {
	found, err := l.lists.Get(ctx, l.access.Viewer(), ids)
	return slice.Map(ids, func(list id.ID) *AudienceList { return l.show(found[list]) }), err
}

// List returns nil unless the list is the viewer's.
func (l *Lens) List(ctx context.Context, target id.ID) (*AudienceList, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	return slice.Only(l.listsByID(ctx, []id.ID{target}))
}

// Lists returns all of the viewer's lists, latest first.
func (l *Lens) Lists(ctx context.Context) ([]*AudienceList, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	rows, err := l.lists.All(ctx, l.access.Viewer())
	if err != nil {
		return nil, err
	}
	lists := slice.Map(rows, l.show)
	view.FormBatch(lists)
	return lists, nil
}

// Members returns a page of each list's members, newest account first.
func Members(ctx context.Context, lists []*AudienceList, args paging.Args) ([]*view.UserConnection, error) {
	access, members := lists[0].lens.access, map[id.ID]model.Run{}
	for _, list := range lists {
		members[list.row.ID] = model.Run{Entries: model.Entries(list.row.Members)}
	}
	li := paging.List[view.User]{Kind: cursor.Audience, Scan: paging.InMemory(members), Admit: paging.ByItem(access.ListedUsers), Batch: view.FormBatch[view.User]}
	return li.Pages(ctx, access, slice.Map(lists, func(list *AudienceList) id.ID { return list.row.ID }), args)
}

func (v *View) archive(ctx context.Context, l *view.Lens, write func(view.Record) error) error {
	lists, err := v.Lens(l.Renewed()).Lists(ctx)
	if err != nil {
		return err
	}
	for _, list := range lists {
		members, err := list.lens.access.ListedUsers(ctx, list.row.Members)
		if err == nil {
			err = write(view.Record{"id": list.ID().String(), "name": list.Name(), "members": slice.Map(slice.Present(members), view.UserRecord)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
