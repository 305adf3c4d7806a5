package demo

import (
	"cmp"
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/model"
)

// startChats gives everyone some money. It gives the Handle account a direct conversation, and a group with a
// red packet that it can still grab.
func (s *seeder) startChats(ctx context.Context) error {
	const pocketMoney = 5000
	for _, user := range s.ids {
		// This bypasses Adjust, which would give everyone a notice.
		if err := s.Wallets.Enter(ctx, model.WalletEntry{Owner: user, Kind: model.Adjustment, Cause: user, Amount: pocketMoney}); err != nil {
			return err
		}
	}
	direct, err := s.Chats.OpenDirect(ctx, s.as("linus"), s.ids[Handle])
	if err = cmp.Or(err, s.say(ctx, direct, remark{Handle, "Is it meant to make that noise?"}, remark{"linus", "Only uphill. Bring it round tomorrow."})); err != nil {
		return err
	}
	group, err := s.Chats.CreateGroup(ctx, s.as("grace"), "Thursday climbers", []id.ID{s.ids[Handle], s.ids["linus"], s.ids["noor"]}, nil)
	if err = cmp.Or(err, s.say(ctx, group, remark{"grace", "Seven o'clock at the wall?"}, remark{"noor", "I will bring chalk."})); err != nil {
		return err
	}
	carrier, err := s.Packets.Send(ctx, s.as("grace"), redpacket.Order{
		Conversation: group, Total: 888, ShareCount: 4, Split: model.SplitAtRandom, Greeting: "Tea afterwards is on me", IdempotencyKey: "demo",
	})
	if err != nil {
		return err
	}
	sent, err := s.Chats.Messages(ctx, []id.ID{carrier})
	if err == nil {
		_, err = s.Packets.Grab(ctx, s.MoneyView.Lens(s.as("linus")), sent[carrier].Packet)
	}
	return err
}

func (s *seeder) say(ctx context.Context, in id.ID, remarks ...remark) error {
	for _, r := range remarks {
		if _, err := s.Chats.Send(ctx, s.as(r.author), in, content.Draft{Text: r.text}, r.text); err != nil {
			return err
		}
	}
	return nil
}
