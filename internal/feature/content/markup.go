package content

import (
	"cmp"
	"context"
	"slices"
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
		spans[n] = withinLimits(text.Entities(c.Text), around.Topics)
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

func entitiesOf(spans []text.Entity, names directory) (entities []model.Entity) {
	for _, span := range spans {
		e := model.Entity{Kind: model.Link, Start: span.Start, End: span.End, Value: span.Value}
		switch span.Kind {
		case text.Hashtag:
			e.Kind, e.Value = model.Hashtag, text.Fold(span.Value)
		case text.Mention:
			handle, user := names.resolve(span)
			if user == 0 {
				continue
			}
			e = model.Entity{Kind: model.Mention, Start: span.Start, End: span.Shortened(handle).End, User: user}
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
	// meant has, for each folded word that followed an @ before an edit, the folded handle that it meant.
	meant map[string]string
}

func mentionsOf(c model.Content) directory {
	names := directory{earlier: map[string]id.ID{}, meant: map[string]string{}}
	words := map[int]string{}
	for _, span := range text.Entities(c.Text) {
		words[span.Start] = span.Value
	}
	units := utf16.Encode([]rune(c.Text))
	for _, e := range c.Entities {
		if e.Kind == model.Mention {
			handle := text.Fold(string(utf16.Decode(units[e.Start+len("@") : e.End])))
			names.earlier[handle], names.meant[text.Fold(words[e.Start])] = e.User, handle
		}
	}
	return names
}

// resolve returns the longest of a mention's handles that names someone, or a zero user. A word that an edit has
// left alone means what it did, even if a longer handle has been registered since.
func (d directory) resolve(mention text.Entity) (handle string, user id.ID) {
	meant, unchanged := d.meant[text.Fold(mention.Value)]
	for _, handle := range mention.Handles {
		folded := text.Fold(handle)
		if user := cmp.Or(d.earlier[folded], d.current[handle]); user != 0 && (!unchanged || folded == meant) {
			return handle, user
		}
	}
	return "", 0
}
