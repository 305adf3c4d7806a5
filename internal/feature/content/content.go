// Package content turns what a user writes into what is stored: it runs the content check on the
// text, finds its mentions, topics and links, and reserves its files. Posts, comments and messages
// share it.
package content

import (
	"cmp"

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
	"github.com/kith/kith/internal/store/shard"
)

// Pipeline holds the services that are needed to check and store content.
type Pipeline struct {
	Screen   *screen.Screen
	Accounts *account.Service
	Files    *media.Service
	Outbox   *outbox.Outbox
	Shards   *shard.Set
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

// IsBlank reports whether the draft has no visible text, no file and no custom data.
func (d Draft) IsBlank() bool { return new(d.Content()).IsBlank() && len(d.Media) == 0 }

// ErrBlank returns the error for content that would show nothing. field is the input that made it so.
func ErrBlank(field string) error {
	return fault.BadInput(field, "text must have a visible character, unless there is media or custom data.")
}

// Check refuses a draft that is past its limits.
func (d Draft) Check(limit text.Limit) error {
	return cmp.Or(limit.Check("text", d.Text), media.CheckIDs(d.Media))
}

// Require is like Check, but also refuses a blank draft.
func (d Draft) Require(limit text.Limit) error {
	if d.IsBlank() {
		return ErrBlank("text")
	}
	return d.Check(limit)
}

// Readers returns which users, of a set that was chosen beforehand, can see a post. The post need
// not be stored yet.
type Readers = func(*model.Post) []id.ID
