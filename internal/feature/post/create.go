package post

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	textCharacters = 5000
	textBytes      = 128 << 10
	areaCharacters = 100
	kindCharacters = 32

	creationLinger = 5 * time.Millisecond
	// mostSharedBytes keeps a commit of many posts far below MySQL's limit on a packet.
	mostSharedBytes = 16 << 10
)

// TextLimit bounds the text of a post.
func TextLimit() text.Limit { return text.Limit{Characters: textCharacters, Bytes: textBytes} }

// Created is the event of a new post on its author's profile.
const Created outbox.Topic[Creation] = "post.created"

// Creation is the payload of Created and of Contributed.
type Creation struct {
	Post           id.ID   `json:"post"`
	Author         id.ID   `json:"author"`
	Media          []id.ID `json:"media,omitempty"`
	Original       id.ID   `json:"original,omitempty"`
	OriginalAuthor id.ID   `json:"originalAuthor,omitempty"`
	// Mentioned are the mentioned users who could see the post when it was created.
	Mentioned []id.ID `json:"mentioned,omitempty"`
}

// Draft is the input for a new post.
type Draft struct {
	content.Draft
	Area, Kind, ExternalID *string
	Topics                 []string
	Original, Community    *id.ID
	Audience               model.Audience
	// Listed may name anyone. Whether they exist is not checked, since the answer
	// would tell the author who blocks them.
	Listed []id.ID
	// Lists names audience lists of the author, whose members are added to Listed.
	Lists          []id.ID
	Visibility     model.InteractionVisibility
	Policy         model.InteractionPolicy
	Poll           *model.Poll
	IdempotencyKey *string
}

// IsBlank is that of the content, for a draft without a poll.
func (d *Draft) IsBlank() bool { return d.Poll == nil && d.Draft.IsBlank() }

func (d *Draft) form() idempotency.Form {
	return d.Form().With("Area", d.Area).With("Topics", d.Topics).With("Original", d.Original).
		With("Audience", d.Audience).With("Listed", d.Listed).With("Visibility", d.Visibility).With("Policy", d.Policy).
		WithGiven("Kind", d.kind()).WithGiven("ExternalID", d.externalID()).
		WithGiven("Lists", d.listsForReceipt()).WithGiven("Poll", string(d.Poll.Pack()))
}

// source returns whose timeline the post is for.
func (d *Draft) source(author id.ID) id.ID { return *cmp.Or(d.Community, &author) }

func (d *Draft) kind() string       { return *cmp.Or(d.Kind, new("")) }
func (d *Draft) externalID() string { return *cmp.Or(d.ExternalID, new("")) }

// normalise validates the draft, fills in its defaults, and puts its lists in canonical form.
func (d *Draft) normalise() error {
	d.Visibility, d.Policy = cmp.Or(d.Visibility, model.SeenByEveryone), cmp.Or(d.Policy, model.OpenToEveryone)
	if d.IsBlank() && d.Original == nil {
		return fault.BadInput("text", "A post needs visible text, mediaIds, a poll, custom or originalId.")
	}
	var listErr, topicErr error
	d.Listed, listErr = audienceList(d.Audience, d.Listed)
	d.Topics, topicErr = topicList(d.Topics)
	return cmp.Or(d.checkCommunity(), d.Check(TextLimit()), checkArea(d.Area), listErr, topicErr, CheckKind(d.Kind), checkExternalID(d.ExternalID), d.normalisePoll())
}

// CheckKind refuses a kind that no post can have. It accepts nil.
func CheckKind(kind *string) error {
	if kind == nil {
		return nil
	}
	return text.Characters(kindCharacters).Require("kind", *kind)
}

func checkExternalID(externalID *string) error {
	if externalID == nil {
		return nil
	}
	return text.CheckExternalID("externalId", *externalID)
}

func checkArea(area *string) error {
	if area == nil {
		return nil
	}
	return text.Characters(areaCharacters).Check("area", *area)
}

// Written is the result of Create.
type Written struct {
	ID id.ID
	// New is the post as it was committed, which saves reading it back. It is nil if the post existed already.
	New *model.Post
}

// Create stores the viewer's post. A second plain repost of one original returns the first, and so does a second post
// with one external id.
func (s *Service) Create(ctx context.Context, gate Gate, draft Draft) (written Written, err error) {
	author, err := gate.ViewerID(ctx)
	err = cmp.Or(err, draft.normalise())
	if err != nil {
		return written, err
	}
	create := func(reservation id.ID) (id.ID, error) {
		written, err = s.create(ctx, gate, author, draft, reservation)
		return written.ID, err
	}
	if draft.ExternalID == nil {
		written.ID, err = create(0)
	} else {
		written.ID, err = s.withExternalID(ctx, author, draft.source(author).Slot(), *draft.ExternalID, create)
	}
	if written.New != nil && written.New.ID != written.ID { // Its transaction was rolled back.
		written.New = nil
	}
	return written, err
}

// create takes the reservation of the draft's external id, if it has one.
func (s *Service) create(ctx context.Context, gate Gate, author id.ID, draft Draft, reservation id.ID) (written Written, err error) {
	p, readers, refusal := s.compose(ctx, gate, author, draft)
	written.ID, err = s.pipeline.Create(ctx, content.Creation{
		Slot: p.Source().Slot(), Media: draft.Media, Refusal: refusal, Community: p.Community, Shared: s.sharedFor(p),
		Attempt: idempotency.Attempt{Key: draft.IdempotencyKey, User: author, Input: draft.form().Encode()},
		Store: func(ctx context.Context, tx *outbox.Tx, created id.ID, files []model.Media) error {
			p.ID, p.Media = created, files
			if reservation != 0 {
				if err := redeem(ctx, tx.Tx, reservation, created, p.ExternalID); err != nil {
					return err
				}
			}
			if event := (Creation{created, author, draft.Media, p.Original, p.OriginalAuthor, readers(p)}); p.Community == 0 {
				Created.Emit(tx, event)
			} else if err := contribute(ctx, tx, p, event); err != nil {
				return err
			}
			schedulePoll(tx, p)
			tx.Count(model.NewPosts, 1)
			tx.Record(model.PostCreated, author, id.Post.Of(created))
			row := toRow(p, draft.Topics)
			_, written.New = toPost(row)
			tx.Queue(shard.Insert(tx.Tx, row))
			return s.reindex(ctx, tx.Tx, absent(), p)
		},
		Invalidate: func(tx *outbox.Tx, created id.ID) { tx.Stale(cache.Post.Of(created), cache.Timeline.Of(p.Source())) },
	})
	switch {
	case !errors.Is(err, errAlreadyReposted):
		return written, err
	case reservation != 0:
		return Written{}, fault.New(fault.Conflict, "The user has reposted that original already, without this external id.")
	}
	earlier, err := s.shareOf(ctx, author, p.Original)
	return Written{ID: earlier}, err
}

// sharedFor returns nil for a post that is too large to share a commit.
func (s *Service) sharedFor(p *model.Post) *outbox.Shared[outbox.Work] {
	if p.Bytes()+p.Poll.Bytes()+id.Size*len(p.Listed) > mostSharedBytes {
		return nil
	}
	return s.creations
}

// compose builds and checks the post, without its id and files. It returns a post even with an
// error, because the retry of a successful attempt still needs one for its invalidation.
func (s *Service) compose(ctx context.Context, gate Gate, author id.ID, d Draft) (p *model.Post, readers content.Readers, err error) {
	p = &model.Post{
		Content: d.Content(), Kind: d.kind(), ExternalID: d.externalID(), Author: author, Area: d.Area,
		Audience: d.Audience, Listed: d.Listed, Visibility: d.Visibility, Policy: d.Policy, Poll: d.Poll,
	}
	if d.Community != nil {
		p.Community = *d.Community
		if err := mayPostIn(ctx, gate, p.Community); err != nil {
			return p, nil, err
		}
	}
	if err := checkPollEnd(d.Poll, s.shards.Now()); err != nil {
		return p, nil, err
	}
	if p.Listed, err = s.withMembers(ctx, author, d.Audience, d.Listed, d.Lists); err != nil {
		return p, nil, err
	}
	if d.Original != nil {
		original, err := gate.Repostable(ctx, *d.Original)
		if err == nil && original.IsPlainRepost() {
			original, err = gate.Repostable(ctx, original.Original)
		}
		if err != nil {
			return p, nil, err
		}
		p.Original, p.OriginalAuthor = original.ID, original.Author
	}
	fields := map[string]*string{"text": &d.Text, "area": d.Area, "kind": d.Kind}
	if len(d.Topics) > 0 {
		fields["topics"] = new(strings.Join(d.Topics, " "))
	}
	if d.Poll != nil {
		fields["poll"] = new(d.Poll.Words())
	}
	readers, err = s.prepareContent(ctx, gate, p, screen.Write("post", author, fields).WithCustom(d.Custom), &p.Content, content.Context{Topics: d.Topics})
	p.Topics = allTopics(d.Topics, p.Entities)
	return p, readers, err
}

// prepareContent runs the content check on the texts and sets the entities of c. It returns a
// function that tells which of the mentioned users can see a post.
func (s *Service) prepareContent(ctx context.Context, gate Gate, of *model.Post, texts screen.Content, c *model.Content, around content.Context) (content.Readers, error) {
	if err := s.pipeline.Prepare(ctx, texts, c, around); err != nil {
		return nil, err
	}
	return gate.ReadersAmong(ctx, of, c.Mentioned())
}
