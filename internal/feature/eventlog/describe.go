package eventlog

import (
	"context"
	"slices"
	"time"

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
	externalIDs, err := s.externalIDs(ctx, named[id.User], named[id.Post])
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

// externalIDs returns the external id of each user and post that has one, or had one when it was erased.
func (s *Service) externalIDs(ctx context.Context, userIDs, postIDs []id.ID) (map[id.ID]*string, error) {
	snapshot := s.cache.Snapshot()
	users, err := s.users.Get(ctx, snapshot, userIDs)
	if err != nil {
		return nil, err
	}
	posts, err := s.posts.Get(ctx, snapshot, postIDs)
	if err != nil {
		return nil, err
	}
	found := map[id.ID]*string{}
	var erased []id.ID
	for n, u := range users {
		if u == nil || u.State == model.Deleted {
			erased = append(erased, userIDs[n])
		} else if u.ExternalID != "" {
			found[u.ID] = &u.ExternalID
		}
	}
	for n, p := range posts {
		if p == nil {
			erased = append(erased, postIDs[n])
		} else if p.ExternalID != "" {
			found[p.ID] = &p.ExternalID
		}
	}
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
