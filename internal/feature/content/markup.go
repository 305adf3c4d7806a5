package content

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/model"
)

const (
	// MaxTopics is the most topics that a post can have. Further hashtags stay plain text.
	MaxTopics   = 30
	maxMentions = 50
)

// Context is what a text's entities depend on, beside the text and the accounts.
type Context struct {
	// Topics are the folded names of topics that were given separately. They count towards MaxTopics.
	Topics []string
	// Replaced is the content before an edit. Its mentions stay on their users, whoever has those handles now.
	Replaced model.Content
}

// isMereNumber reports whether a span is a hashtag without a letter, as in "we are #1". A post that has such a
// topic from an earlier version keeps it through an edit.
func (c Context) isMereNumber(span text.Entity) bool {
	if span.Kind != text.Hashtag || strings.ContainsFunc(span.Value, unicode.IsLetter) {
		return false
	}
	name := text.FoldTopic(span.Value)
	return !slices.ContainsFunc(c.Replaced.Entities, func(e model.Entity) bool { return e.Kind == model.Hashtag && e.Value == name })
}

// Prepare runs the operator's content check on the texts, and then sets the entities of c.
func (p Pipeline) Prepare(ctx context.Context, texts screen.Content, c *model.Content, around Context) error {
	if err := p.Screen.Check(ctx, texts); err != nil {
		return err
	}
	return p.MarkUp(ctx, around, c)
}

// MarkUp sets the entities (mentions, hashtags and links) of each text, with one look-up for all
// the handles in them.
func (p Pipeline) MarkUp(ctx context.Context, around Context, texts ...*model.Content) error {
	spans := make([][]text.Entity, len(texts))
	var handles []string
	for n, c := range texts {
		spans[n] = withinLimits(slices.DeleteFunc(text.Entities(c.Text), around.isMereNumber), around.Topics)
		for _, span := range spans[n] {
			handles = append(handles, span.Handles...)
		}
	}
	users, err := p.Accounts.FindAll(ctx, slices.Compact(slices.Sorted(slices.Values(handles))))
	names := mentionsOf(around.Replaced)
	names.current = users
	for n, c := range texts {
		c.Entities = entitiesOf(spans[n], names)
	}
	return err
}

func withinLimits(spans []text.Entity, topics []string) []text.Entity {
	named := map[text.EntityKind][]string{text.Hashtag: slices.Clone(topics)}
	limits := map[text.EntityKind]int{text.Hashtag: MaxTopics, text.Mention: maxMentions}
	return slices.DeleteFunc(spans, func(span text.Entity) bool {
		name := text.FoldTopic(span.Value)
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

func entitiesOf(spans []text.Entity, names directory) (entities []model.Entity) {
	for _, span := range spans {
		e := model.Entity{Kind: model.Link, Start: span.Start, End: span.End, Value: span.Value}
		switch span.Kind {
		case text.Hashtag:
			e.Kind, e.Value = model.Hashtag, text.FoldTopic(span.Value)
		case text.Mention:
			handle, user := names.resolve(span)
			if user == 0 {
				continue
			}
			e = model.Entity{Kind: model.Mention, Start: span.Start, End: span.EndOf(handle), User: user}
		}
		entities = append(entities, e)
	}
	return entities
}

// directory says whom the mentions of a text mean.
type directory struct {
	// current has the user of each handle, as it is written.
	current map[string]id.ID
	// earlier has the user that each folded handle meant before an edit.
	earlier map[string]id.ID
	// passedOver has the folded handles that those mentions could have meant, had they existed.
	passedOver map[string]bool
}

func mentionsOf(c model.Content) directory {
	names := directory{earlier: map[string]id.ID{}, passedOver: map[string]bool{}}
	candidates := map[int][]string{}
	for _, span := range text.Entities(c.Text) {
		candidates[span.Start] = span.Handles
	}
	units := utf16.Encode([]rune(c.Text))
	for _, e := range c.Entities {
		if e.Kind != model.Mention {
			continue
		}
		handle := string(utf16.Decode(units[e.Start+len("@") : e.End]))
		names.earlier[text.Fold(handle)] = e.User
		for _, candidate := range candidates[e.Start] {
			if len(candidate) > len(handle) {
				names.passedOver[text.Fold(candidate)] = true
			}
		}
	}
	return names
}

// resolve returns the longest of a mention's handles that names someone, or a zero user. An edit does not hand a
// mention to a longer handle that has been registered since.
func (d directory) resolve(mention text.Entity) (handle string, user id.ID) {
	for _, handle := range mention.Handles {
		folded := text.Fold(handle)
		if user := d.earlier[folded]; user != 0 {
			return handle, user
		}
		if user := d.current[handle]; user != 0 && !d.passedOver[folded] {
			return handle, user
		}
	}
	return "", 0
}
