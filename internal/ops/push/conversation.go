package push

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/push/wording"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/chatview"
	"github.com/kith/kith/internal/view/paging"
)

const (
	// readingTime is how long a message waits for its recipient to read it, before it is pushed.
	readingTime = 3 * time.Second
	// A conversation of more than fewMembers goes through the fan-out queue. Its members are then listed once in each
	// readingTime, however many messages it gets, and not by the outbox's workers.
	fewMembers = 32
	// messagesSearched is how many of a conversation's newest messages are searched for one to push.
	messagesSearched = 20
	membersPerRead   = 1000
)

func (s *Sender) queueMessage(ctx context.Context, sent chat.Sending) error {
	if sent.InRequest || sent.Seq == 0 { // The first release does not give the number.
		return nil
	}
	news := pushqueue.News{Subject: id.Conversation.Of(sent.Conversation), First: int64(sent.Seq), Last: int64(sent.Seq)}
	targets := []pushqueue.Target{{PushDevice: model.PushDevice{Provider: model.FanOut}}}
	if sent.MemberCount <= fewMembers {
		var err error
		if targets, err = s.listeningDevices(ctx, sent.Conversation, sent.Sender); err != nil {
			return err
		}
	}
	return s.Queue.Add(ctx, targets, news, sent.Message.Time().Add(readingTime))
}

func (s *Sender) fanOut(ctx context.Context, news pushqueue.News) error {
	targets, err := s.listeningDevices(ctx, news.Subject.ID, 0)
	if err != nil {
		return err
	}
	return s.Queue.Add(ctx, targets, news, s.Now())
}

// listeningDevices returns the devices of the members who have not muted the conversation. It only saves work: the
// gate decides when each push is sent.
func (s *Sender) listeningDevices(ctx context.Context, conversation, except id.ID) (targets []pushqueue.Target, err error) {
	roster, err := s.Chats.Roster(ctx, s.Cache.Snapshot(), conversation)
	if err != nil {
		return nil, err
	}
	var listening []id.ID
	now := s.Now()
	for member := range roster.FirstSeqs {
		if member != except && !roster.Mutes[member].Holds(now) {
			listening = append(listening, member)
		}
	}
	for some := range slices.Chunk(listening, membersPerRead) {
		members, err := s.Accounts.Users.Get(ctx, s.Cache.Snapshot(), some)
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			targets = append(targets, pushqueue.TargetsOf(member)...)
		}
	}
	return targets, nil
}

// draftMessage tells of the newest message among the news that alerts the viewer and that they have had time to read.
// Later messages stay in the queue.
func (s *Sender) draftMessage(ctx context.Context, l *view.Lens, news pushqueue.News, result *pushqueue.Result) (*draft, error) {
	result.Rest = readingTime
	in, err := s.ChatView.Lens(l).Conversation(ctx, news.Subject.ID)
	if in == nil || in.IsMuted() || in.IsRequest() || int64(in.ViewerReadSeq()) >= news.Last {
		return nil, err
	}
	after := max(in.ViewerReadSeq(), int(news.First)-1)
	// A message after the news has yet to be queued, and would then be pushed again.
	newest := chatview.HistoryOf(paging.BothWays(nil, nil, new(messagesSearched), nil), after, nil).Through(int(news.Last))
	page, err := slice.Only(chatview.Histories(ctx, []*chatview.Conversation{in}, newest))
	if err != nil {
		return nil, err
	}
	// In a busy group all those messages may be too new. But then older ones have gone unread, so nobody is reading.
	isBusy := len(page.Edges) == messagesSearched
	circle := s.Gate.Access(l).Facts().Circle
	alerting := slices.DeleteFunc(slices.Clone(slice.Present(page.Nodes())), func(m *chatview.Message) bool {
		sender, _ := m.Quote()
		return m.IsRecalled() || !privacy.AlertedByMessagesOf(circle[sender])
	})
	if len(alerting) == 0 {
		return nil, page.Failure
	}
	for _, m := range slices.Backward(alerting) {
		if isBusy || s.Now().Sub(m.CreatedAt()) >= readingTime {
			result.Through = int64(m.Seq())
			return draftOf(ctx, m)
		}
	}
	result.Through = int64(alerting[0].Seq() - 1)
	return nil, nil
}

func draftOf(ctx context.Context, m *chatview.Message) (*draft, error) {
	in := m.Conversation()
	d := &draft{
		facts: wording.Facts{Kind: wording.Message, Text: m.Text(), StandIn: standInFor(m)},
		data:  map[string]string{"conversationId": in.ID().String(), "messageId": m.ID().String()},
	}
	if title := in.Title(); title != nil {
		d.facts.Kind, d.facts.Place = wording.GroupMessage, *title
	}
	sender, err := slice.Only(chatview.Senders(ctx, []*chatview.Message{m}))
	if sender != nil {
		d.facts.Actor, d.data["actorId"] = sender.DisplayName(), sender.ID().String()
	}
	return d, err
}

func standInFor(m *chatview.Message) wording.StandIn {
	if m.Packet() != 0 {
		return wording.RedPacket
	}
	if files := m.Media(); len(files) > 0 {
		return map[model.MediaKind]wording.StandIn{model.Image: wording.Image, model.Video: wording.Video, model.Audio: wording.Audio}[files[0].Kind()]
	}
	return wording.NewMessage
}
