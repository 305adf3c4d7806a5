package view

import (
	"context"
	"maps"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

func communityReference(c *Community) Record { return Record{"id": c.ID().String(), "name": c.Name()} }

// communityRecord has the settings only for the owner, whose words they are.
func communityRecord(c *Community) Record {
	line := communityReference(c)
	maps.Copy(line, Record{"role": c.ViewerRole(), "joinedAt": c.place.ID.Time(), "isMuted": c.ViewerHasMuted()})
	if privacy.Owns(c.place) {
		maps.Copy(line, Record{"description": c.Description(), "access": c.Access(), "posting": c.Posting(), "externalId": c.ExternalID(), "custom": c.CustomData()})
	}
	return line
}

// contributions returns a page of the viewer's posts in communities, also in those that they can no longer read. So a
// line has only what the viewer wrote, and nothing that members have done since, such as likes.
func (l *Lens) contributions(ctx context.Context, args paging.Args) (*paging.Connection[Record], error) {
	posts := l.gate.features.Posts
	return paging.List[Record]{Kind: cursor.Own, Scan: paging.Single(posts.ScanContributions), Whole: true,
		Admit: func(ctx context.Context, entries []model.Entry) ([]*Record, error) {
			rows, err := posts.Posts.Get(ctx, l.snapshot, model.Items(entries))
			return slice.Map(rows, func(p *model.Post) *Record {
				if p == nil || p.Deleted || p.Author != l.viewer.ID {
					return nil
				}
				return &Record{
					"id": id.Post.Of(p.ID).String(), "communityId": id.Community.Of(p.Community).String(), "text": p.Text, "createdAt": p.ID.Time(),
					"editedAt": p.EditedAt, "area": p.Area, "topics": append([]string{}, p.Topics...), "media": MediaRecords(l.mediaOf(p.Media)),
					"externalId": l.externalID(p.Author, p.ExternalID), "kind": (&Post{row: p}).Kind(), "custom": p.Custom,
				}
			}), err
		},
	}.Page(ctx, l, l.viewer.ID, args)
}
