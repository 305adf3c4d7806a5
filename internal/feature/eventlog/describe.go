package eventlog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/formerid"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Described is an event as the operator's backend gets it, from the API and in a webhook.
type Described struct {
	ID                string    `json:"id"`
	Type              string    `json:"type"`
	OccurredAt        time.Time `json:"occurredAt"`
	ActorID           *string   `json:"actorId"`
	ActorExternalID   *string   `json:"actorExternalId"`
	SubjectID         string    `json:"subjectId"`
	SubjectExternalID *string   `json:"subjectExternalId"`
}

// Describe adds the external ids to entries. They are looked up now and not stored with each event, which would
// make every write read its actor and its subject.
func (s *Service) Describe(ctx context.Context, entries []Entry) ([]Described, error) {
	named := map[id.Kind][]id.ID{}
	for _, e := range entries {
		named[e.Subject.Kind] = append(named[e.Subject.Kind], e.Subject.ID)
		if e.Actor != 0 {
			named[id.User] = append(named[id.User], e.Actor)
		}
	}
	externalIDs, err := s.externalIDs(ctx, named)
	return slice.Map(entries, func(e Entry) Described {
		d := Described{
			ID: id.Event.Of(e.ID).String(), Type: string(e.Type), OccurredAt: e.ID.Time(),
			ActorExternalID: externalIDs[e.Actor], SubjectID: e.Subject.String(), SubjectExternalID: externalIDs[e.Subject.ID],
		}
		if e.Actor != 0 {
			d.ActorID = new(id.User.Of(e.Actor).String())
		}
		return d
	}), err
}

// Holders are the things that can have an external id.
type Holders struct {
	Users       *cache.Table[model.User]
	Posts       *cache.Table[model.Post]
	Communities *cache.Table[model.Community]
}

// externalIDs returns the external id of each named thing that has one, or had one when it was erased.
func (s *Service) externalIDs(ctx context.Context, named map[id.Kind][]id.ID) (map[id.ID]*string, error) {
	snapshot := s.cache.Snapshot()
	users, userErr := s.holders.Users.Get(ctx, snapshot, named[id.User])
	posts, postErr := s.holders.Posts.Get(ctx, snapshot, named[id.Post])
	communities, communityErr := s.holders.Communities.Get(ctx, snapshot, named[id.Community])
	if err := cmp.Or(userErr, postErr, communityErr); err != nil {
		return nil, err
	}
	found := map[id.ID]*string{}
	for _, u := range slice.Present(users) {
		if u.State != model.Deleted {
			found[u.ID] = &u.ExternalID
		}
	}
	for _, p := range slice.Present(posts) {
		found[p.ID] = &p.ExternalID
	}
	for _, c := range slice.Present(communities) {
		if !c.Deleted {
			found[c.ID] = &c.ExternalID
		}
	}
	erased := slices.DeleteFunc(slices.Concat(named[id.User], named[id.Post], named[id.Community]), func(thing id.ID) bool { return found[thing] != nil })
	maps.DeleteFunc(found, func(_ id.ID, externalID *string) bool { return *externalID == "" })
	slices.Sort(erased)
	former, err := shard.Gather(ctx, s.shards, slices.Compact(erased), func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.FormerID, error) {
		return db.FormerID.Query().Where(shard.Keyed(formerid.FieldID, ids...)).All(ctx)
	})
	for _, row := range former {
		found[row.ID] = new(string(row.ExternalID))
	}
	return found, err
}

func keepFormerID(tx *outbox.Tx, former model.FormerID) error {
	tx.Queue(shard.OnlyNew(shard.Insert(tx.Tx, &ent.FormerID{ID: former.Of, ExternalID: []byte(former.ExternalID), ErasedAt: tx.Began.UnixMilli()})))
	return nil
}
