// Package screen owns the operator's content check: a list of words, then a
// hook. Text is refused or let through, never altered. A refusal does not
// quote the list, and nothing that a user wrote reaches the log.
package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
)

const defaultHookTimeout = 2 * time.Second

// Config chooses the checks. The zero value allows everything.
type Config struct {
	// WordsFile has one entry a line. A line that starts with # is a comment.
	WordsFile string
	HookURL   string
	// HookTimeout is two seconds if zero.
	HookTimeout time.Duration
	// FailOpen allows content when the hook gives no verdict.
	FailOpen bool
	// Post calls the hook. It fails on any status but 2xx, and when ctx ends.
	Post func(ctx context.Context, url string, body []byte) (answer []byte, err error)
	Log  *slog.Logger
}

// Content is what one write would store.
type Content struct {
	Kind   string
	Author string
	Fields []Field
	// custom is the value of the field "custom", if there is one.
	custom custom.Data
}

const customField = "custom"

// WithCustom adds custom data to the content. The hook is sent its JSON, and the word list is held against
// its keys and strings.
func (c Content) WithCustom(data custom.Data) Content {
	if !data.IsEmpty() {
		c.Fields, c.custom = append(slices.Clip(c.Fields), Field{customField, string(data)}), data
	}
	return c
}

// words returns the text of a field as a reader would see it.
func (c Content) words(field Field) string {
	if field.Name == customField {
		return c.custom.Words()
	}
	return field.Text
}

// Field is a text under the name that the API gives it.
type Field struct{ Name, Text string }

// Screen checks content. It is safe for concurrent use.
type Screen struct {
	config Config
	words  *matcher
}

// New validates the configuration and reads the word list, which is never reloaded.
func New(config Config) (*Screen, error) {
	config.HookTimeout = cmp.Or(config.HookTimeout, defaultHookTimeout)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	if config.HookURL != "" {
		if u, err := url.Parse(config.HookURL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, errors.New("the content hook must be an http or https URL")
		}
		if config.Post == nil || config.HookTimeout < 0 {
			return nil, errors.New("the content hook needs a client and a positive timeout")
		}
	}
	s := &Screen{config: config}
	if config.WordsFile != "" {
		entries, err := readEntries(config.WordsFile)
		if err != nil {
			return nil, fmt.Errorf("reading the word list: %w", err)
		}
		s.words = newMatcher(entries)
	}
	return s, nil
}

// Check fails with CONTENT_REJECTED if the word list or the hook refuses the content. It fails with
// UNAVAILABLE if the hook gives no verdict and FailOpen is off. The hook is not asked about content
// that has no text, or that the list refuses.
func (s *Screen) Check(ctx context.Context, content Content) error {
	if s.words != nil {
		for _, field := range content.Fields {
			if s.words.occursIn(symbols(content.words(field))) {
				return rejected(field.Name, field.Name+" holds a word that is not allowed here. Reword it.")
			}
		}
	}
	if s.config.HookURL == "" || !slices.ContainsFunc(content.Fields, hasText) {
		return nil
	}
	return s.consultHook(ctx, content)
}

func hasText(field Field) bool { return field.Text != "" }

func rejected(field, message string) error {
	return &fault.Error{Code: fault.ContentRejected, Field: field, Message: message}
}

// Write builds the Content to check for a user's write. author is zero during registration. A field
// whose text is nil is left out.
func Write(kind string, author id.ID, fields map[string]*string) Content {
	content := Content{Kind: kind}
	if author != 0 {
		content.Author = id.Global{Kind: id.User, ID: author}.String()
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if fields[name] != nil {
			content.Fields = append(content.Fields, Field{name, *fields[name]})
		}
	}
	return content
}
