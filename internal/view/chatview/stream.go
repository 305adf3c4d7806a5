package chatview

import (
	"context"
	"iter"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/view/stream"
)

// chatWatch listens to one kind of signal in all of the viewer's conversations. A direct one
// signals its two users, and a group only itself; so the watch follows the groups as they come and go.
type chatWatch struct {
	*pubsub.Listener
	hub  *pubsub.Hub
	kind cache.Kind
	// reached has an entry for each conversation that the viewer was last known to be in.
	reached map[id.ID]model.Head
	// beganInGroups is set if the watch read a group before it could listen to it.
	beganInGroups bool
}

func (l *Lens) watchChats(ctx context.Context, kind cache.Kind) (*chatWatch, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	hub := l.view.hub
	w := &chatWatch{Listener: hub.Listen(ctx, kind.Of(l.access.Viewer()), cache.ChatJoined.Of(l.access.Viewer())), hub: hub, kind: kind, reached: map[id.ID]model.Head{}}
	all, err := l.chats.All(ctx, l.access.Viewer())
	for _, own := range all {
		w.reached[own.ID] = own.Head
		if own.IsGroup() {
			hub.Add(w.Listener, kind.Of(own.ID))
			w.beganInGroups = true
		}
	}
	return w, err
}

// expect comes before a conversation is read, so that nothing falls between the read and the listening.
func (w *chatWatch) expect(conversation id.ID) (known bool) {
	_, known = w.reached[conversation]
	if !known {
		w.hub.Add(w.Listener, w.kind.Of(conversation))
	}
	return known
}

func (w *chatWatch) forget(conversation id.ID) {
	delete(w.reached, conversation)
	w.hub.Remove(w.Listener, w.kind.Of(conversation))
}

func subjectsOnce(signals cache.Change) []id.ID {
	return slices.Compact(slices.Sorted(slices.Values(signals.Subjects())))
}

// NewMessages streams what is sent and recalled in the viewer's conversations. A signal only
// wakes it to read on from the last numbers, so it has no gap; and while the bus is down it polls.
func (l *Lens) NewMessages(ctx context.Context) (iter.Seq2[*Message, error], error) {
	w, err := l.watchChats(ctx, cache.ChatMessage)
	return func(yield func(*Message, error) bool) {
		var due []id.ID
		var err error
		if w.beganInGroups { // A message may have come between reading a group and listening to it.
			due, err = w.behindIn(l.chats.Groups(ctx, l.access.Viewer()))
		}
		for {
			for len(due) > 0 && err == nil {
				var messages []*Message
				var more bool
				messages, more, err = l.readOn(ctx, w, due[0])
				if !more {
					due = due[1:]
				}
				for _, m := range messages {
					if !yield(m, nil) {
						return
					}
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
			signals, gap, ended := w.Next(ctx)
			switch {
			case ended != nil:
				return
			case gap:
				due, err = w.behindIn(l.chats.All(ctx, l.access.Viewer()))
			default:
				due = subjectsOnce(signals)
			}
		}
	}, err
}

// behindIn returns those of the conversations, as just read, that are ahead of the watch.
func (w *chatWatch) behindIn(read []*model.Membership, err error) (due []id.ID, _ error) {
	for _, own := range read {
		if reached, known := w.reached[own.ID]; !known || reached != own.Head {
			due = append(due, own.ID)
		}
	}
	return due, err
}

// readOn gates the next few messages of a conversation, and moves the watch past them.
func (l *Lens) readOn(ctx context.Context, w *chatWatch, in id.ID) (messages []*Message, more bool, err error) {
	w.expect(in)
	news, err := l.chats.News(ctx, in, l.access.Viewer(), w.reached[in])
	if err != nil || news.Membership == nil {
		w.forget(in)
		return nil, false, err
	}
	w.reached[in] = news.Reached
	if len(news.Messages) > 0 {
		now := l.renewed() // After the read, so that it is no older than any of the messages.
		if err := now.access.Authenticate(ctx, slice.Map(news.Messages, func(m *model.Message) cache.Key { return cache.User.Of(m.Sender) })...); err != nil {
			return nil, false, err
		}
		messages = slice.Present(slice.Map(news.Messages, func(m *model.Message) *Message { return now.message(m, news.Membership) }))
	}
	return messages, news.Reached != news.Membership.Head, nil
}

// ConversationEvent says that one of the viewer's conversations has changed or, without it, is theirs no more.
type ConversationEvent struct {
	ConversationID id.Global
	Conversation   *Conversation
}

// ConversationChanges streams the viewer's joining and leaving, and changes of titles, members and marks.
func (l *Lens) ConversationChanges(ctx context.Context) (iter.Seq2[*ConversationEvent, error], error) {
	w, err := l.watchChats(ctx, cache.ChatChanged)
	return func(yield func(*ConversationEvent, error) bool) {
		for {
			signals, gap, err := w.Next(ctx)
			if err != nil {
				return
			}
			for _, in := range subjectsOnce(signals) {
				known := w.expect(in)
				current, err := l.renewed().Conversation(ctx, in)
				if err != nil {
					yield(nil, err)
					return
				}
				w.reached[in] = (model.Head{})
				if current == nil {
					w.forget(in)
				}
				if (known || current != nil) && !yield(&ConversationEvent{id.Global{Kind: id.Conversation, ID: in}, current}, nil) {
					return
				}
			}
			if gap {
				yield(nil, stream.ErrMissedEvents())
				return
			}
		}
	}, err
}
