package resolvers

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/view"
)

func (q query) Conversation(ctx context.Context, conversationID string) (*view.Conversation, error) {
	return q.lens(ctx).Conversation(ctx, id.Conversation.Parse(conversationID))
}

func (viewerResolver) Conversations(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.ConversationConnection, error) {
	return v.Chats(ctx, view.Forwards(first, after))
}

func (conversationResolver) Owner(ctx context.Context, c *view.Conversation) (*view.User, error) {
	return load(ctx).Owner(ctx, c)
}

func (conversationResolver) Peer(ctx context.Context, c *view.Conversation) (*view.User, error) {
	return load(ctx).Peer(ctx, c)
}

func (conversationResolver) LastMessage(ctx context.Context, c *view.Conversation) (*view.Message, error) {
	return load(ctx).LastMessage(ctx, c)
}

func (conversationResolver) Members(ctx context.Context, c *view.Conversation, first *int, after *string) (*view.MemberConnection, error) {
	return page[view.User](ctx)(load(ctx).Members(ctx, c, view.Forwards(first, after)))
}

func (conversationResolver) Messages(ctx context.Context, c *view.Conversation, first *int, after *string, last *int, before *string, afterSeq *int, afterID *string) (*view.MessageConnection, error) {
	return load(ctx).Messages(ctx, c, view.HistoryOf(view.BothWays(first, after, last, before), orZero(afterSeq), afterID))
}

func (conversationResolver) Recalls(ctx context.Context, c *view.Conversation, first *int, after *string) (*view.MessageConnection, error) {
	return load(ctx).Recalls(ctx, c, view.Forwards(first, after))
}

func (messageResolver) Sender(ctx context.Context, m *view.Message) (*view.User, error) {
	return load(ctx).Sender(ctx, m)
}

func (m mutation) OpenDirectConversation(ctx context.Context, userID string) (*view.Conversation, error) {
	return act(ctx, m, (*view.Lens).Conversation, func(lens *view.Lens) (id.ID, error) {
		return m.features.Chats.OpenDirect(ctx, lens, id.User.Parse(userID))
	})
}

func (m mutation) CreateGroup(ctx context.Context, input graph.CreateGroupInput) (*view.Conversation, error) {
	return act(ctx, m, (*view.Lens).Conversation, func(lens *view.Lens) (id.ID, error) {
		return m.features.Chats.CreateGroup(ctx, lens, input.Title, slice.Map(input.MemberIds, id.User.Parse), input.IdempotencyKey)
	})
}

// inConversation is act for a write whose result is the conversation that it names.
func (m mutation) inConversation(ctx context.Context, conversationID string, write func(*view.Lens, id.ID) error) (*view.Conversation, error) {
	in := id.Conversation.Parse(conversationID)
	return act(ctx, m, (*view.Lens).Conversation, func(lens *view.Lens) (id.ID, error) { return in, write(lens, in) })
}

func (m mutation) RenameGroup(ctx context.Context, conversationID, title string) (*view.Conversation, error) {
	return m.inConversation(ctx, conversationID, func(lens *view.Lens, in id.ID) error { return m.features.Chats.Rename(ctx, lens, in, title) })
}

func (m mutation) AddGroupMembers(ctx context.Context, conversationID string, userIDs []string) (*view.Conversation, error) {
	return m.inConversation(ctx, conversationID, func(lens *view.Lens, in id.ID) error {
		return m.features.Chats.AddMembers(ctx, lens, in, slice.Map(userIDs, id.User.Parse))
	})
}

func (m mutation) RemoveGroupMember(ctx context.Context, conversationID, userID string) (*view.Conversation, error) {
	return m.inConversation(ctx, conversationID, func(lens *view.Lens, in id.ID) error {
		return m.features.Chats.RemoveMember(ctx, lens, in, id.User.Parse(userID))
	})
}

func (m mutation) LeaveGroup(ctx context.Context, conversationID string) (*string, error) {
	return &conversationID, m.features.Chats.Leave(ctx, m.lens(ctx), id.Conversation.Parse(conversationID))
}

func (m mutation) MarkDelivered(ctx context.Context, conversationID string, seq int) (*view.Conversation, error) {
	return m.inConversation(ctx, conversationID, func(lens *view.Lens, in id.ID) error { return m.features.Chats.Mark(ctx, lens, in, seq, false) })
}

func (m mutation) MarkRead(ctx context.Context, conversationID string, seq int) (*view.Conversation, error) {
	return m.inConversation(ctx, conversationID, func(lens *view.Lens, in id.ID) error { return m.features.Chats.Mark(ctx, lens, in, seq, true) })
}

func (m mutation) SendMessage(ctx context.Context, input graph.SendMessageInput) (*view.Message, error) {
	return act(ctx, m, (*view.Lens).Message, func(lens *view.Lens) (id.ID, error) {
		return m.features.Chats.Send(ctx, lens, id.Conversation.Parse(input.ConversationID), contentOf(input.Text, input.MediaIds), input.IdempotencyKey)
	})
}

func (m mutation) RecallMessage(ctx context.Context, messageID string) (*view.Message, error) {
	target := id.Message.Parse(messageID)
	return act(ctx, m, (*view.Lens).Message, func(lens *view.Lens) (id.ID, error) { return target, m.features.Chats.Recall(ctx, lens, target) })
}

func (s subscription) MessageReceived(ctx context.Context) (<-chan *view.Message, error) {
	events, err := s.lens(ctx).NewMessages(ctx)
	return channel(ctx, events, err)
}

func (s subscription) ConversationChanged(ctx context.Context) (<-chan *view.ConversationEvent, error) {
	events, err := s.lens(ctx).ConversationChanges(ctx)
	return channel(ctx, events, err)
}
