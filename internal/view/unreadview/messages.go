package unreadview

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

// recountConversations counts the unread messages of all the viewer's conversations. A group signals its
// messages on its own key, so the watch starts listening to each group first.
func (w *watch) recountConversations(ctx context.Context) error {
	groups, err := w.chats.Groups(ctx, w.viewer)
	if err != nil {
		return err
	}
	w.hub.Add(w.listener, slice.Map(groups, func(own *model.ChatMembership) cache.Key { return cache.ChatMessage.Of(own.ID) })...)
	all, err := w.chats.All(ctx, w.viewer)
	w.messages = map[id.ID]int{}
	for _, own := range all {
		w.store(own)
	}
	return err
}

// recountConversation counts one conversation, which the viewer may just have joined or left. The members of a
// group are woken by the same signal, and so share the query.
func (w *watch) recountConversation(ctx context.Context, in id.ID) error {
	key := cache.ChatMessage.Of(in)
	own, err := w.chats.Membership(ctx, in, w.viewer)
	if own != nil && own.IsGroup() && w.hub.Add(w.listener, key) {
		own, err = w.chats.Membership(ctx, in, w.viewer) // A message may have come between the read and the listening.
	}
	if own == nil {
		w.hub.Remove(w.listener, key)
	}
	delete(w.messages, in)
	if own != nil {
		w.store(own)
	}
	return err
}

func (w *watch) store(own *model.ChatMembership) {
	if unread := own.Unread(); unread > 0 {
		w.messages[own.ID] = unread
	}
}
