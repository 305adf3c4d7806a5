// Package content turns what a user writes into what is stored: it runs the content check on the
// text, finds its mentions, topics and links, and reserves its files. Posts, comments and messages
// share it.
package content

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
)

const (
	// MaxTopics is the most topics that a post can have. Further hashtags stay plain text.
	MaxTopics   = 30
	maxMentions = 50
)

// Pipeline holds the services that are needed to check and store content.
type Pipeline struct {
	Screen   *screen.Screen
	Accounts *account.Service
	Files    *media.Service
	Outbox   *outbox.Outbox
}

// Draft is content as a client sends it.
type Draft struct {
	Text   string
	Media  []id.ID
	Custom custom.Data
}

// Content returns what the draft says, without its files and entities.
func (d Draft) Content() model.Content { return model.Content{Text: d.Text, Custom: d.Custom} }

// Form returns the draft's fields for an idempotency receipt. The caller adds its own fields.
func (d Draft) Form() idempotency.Form {
	return idempotency.Form{}.With("Text", d.Text).With("Media", d.Media).WithGiven("Custom", string(d.Custom))
}

// IsEmpty reports whether the draft has no text, no file and no custom data.
func (d Draft) IsEmpty() bool { return new(d.Content()).IsEmpty() && len(d.Media) == 0 }

// Check refuses a draft that is past its limits.
func (d Draft) Check(limit text.Limit) error {
	return cmp.Or(limit.Check("text", d.Text), media.CheckIDs(d.Media))
}

// Require is like Check, but also refuses an empty draft.
func (d Draft) Require(limit text.Limit) error {
	if d.IsEmpty() {
		return fault.BadInput("text", "text must not be empty, unless there is media or custom data.")
	}
	return d.Check(limit)
}

// Prepare runs the operator's content check on the texts, and then sets the entities of c.
func (p Pipeline) Prepare(ctx context.Context, texts screen.Content, c *model.Content, topics []string) error {
	if err := p.Screen.Check(ctx, texts); err != nil {
		return err
	}
	return p.MarkUp(ctx, topics, c)
}

// MarkUp sets the entities (mentions, hashtags and links) of each text, with one look-up for all
// the handles in them. topics are the folded names of topics that were given separately, which
// count towards MaxTopics.
func (p Pipeline) MarkUp(ctx context.Context, topics []string, texts ...*model.Content) error {
	spans := make([][]text.Entity, len(texts))
	var handles []string
	for n, c := range texts {
		spans[n] = withinLimits(text.Entities(c.Text), topics)
		for _, span := range spans[n] {
			if span.Kind == text.Mention {
				handles = append(handles, span.Value)
			}
		}
	}
	users, err := p.Accounts.FindAll(ctx, slices.Compact(slices.Sorted(slices.Values(handles))))
	for n, c := range texts {
		c.Entities = entitiesOf(spans[n], users)
	}
	return err
}

func withinLimits(spans []text.Entity, topics []string) []text.Entity {
	named := map[text.EntityKind][]string{text.Hashtag: slices.Clone(topics)}
	limits := map[text.EntityKind]int{text.Hashtag: MaxTopics, text.Mention: maxMentions}
	return slices.DeleteFunc(spans, func(span text.Entity) bool {
		name := text.Fold(span.Value)
		if span.Kind == text.Link || slices.Contains(named[span.Kind], name) {
			return false
		}
		if len(named[span.Kind]) == limits[span.Kind] {
			return true
		}
		named[span.Kind] = append(named[span.Kind], name)
		return false
	})
}

func entitiesOf(spans []text.Entity, users map[string]id.ID) (entities []model.Entity) {
	for _, span := range spans {
		e := model.Entity{Kind: model.Link, Start: span.Start, End: span.End, Value: span.Value}
		switch span.Kind {
		case text.Hashtag:
			e.Kind, e.Value = model.Hashtag, text.Fold(span.Value)
		case text.Mention:
			e.Kind, e.Value, e.User = model.Mention, "", users[span.Value]
			if e.User == 0 {
				continue
			}
		}
		entities = append(entities, e)
	}
	return entities
}

// Readers returns which users, of a set that was chosen beforehand, can see a post. The post need
// not be stored yet.
type Readers = func(*model.Post) []id.ID
