// Package chat owns conversations and their messages. All rows of a conversation are in one slot. Every write
// that numbers a message or changes the members locks the conversation's row, so sequence numbers have no
// gaps. A message is stored once, however many members read it.
package chat

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Service reads and changes conversations.
type Service struct {
	shards   *shard.Set
	outbox   *outbox.Outbox
	pipeline content.Pipeline

	rosters *cache.Table[Roster]
	// These groups combine concurrent requests, so that they share one database read.
	lookUps *batch.Group[id.ID, *lookUp]
	news    *batch.Group[newsKey, *lookUp]
	polls   *batch.Group[bool, *poll]
}

// Gate tells the service who the acting user is and whom they may write to.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// RequireFriends fails with NOT_FOUND unless all the users exist for the viewer, and with FORBIDDEN unless all are friends.
	RequireFriends(context.Context, []id.ID) error
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, pipeline content.Pipeline) *Service {
	s := &Service{shards: shards, outbox: o, pipeline: pipeline}
	s.rosters = cache.NewTable(c, cache.Roster, s.readRosters, func(r *Roster) int { return 64 + 32*len(*r) })
	s.lookUps = batch.New(shard.MaxKeys, s.readLookUps)
	s.news = batch.New(shard.MaxKeys, s.readNews)
	s.polls = batch.New(pollsPerRead, s.readPolls)
	Sent.Inline(o, func(ctx context.Context, m Sending) error {
		return pipeline.Files.Bind(ctx, m.Media, id.Global{Kind: id.Message, ID: m.Message})
	})
	return s
}

func errNoConversation() error { return fault.Missing("conversation") }
