package demo

import (
	"context"
	"errors"
	"slices"

	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/model"
)

type club struct {
	name, description, owner string
	access                   model.CommunityAccess
	// members are invited and join. The invited have not joined yet, and the waiting have asked to.
	members, invited, waiting []string
	stories                   []story
}

// clubs gives the Handle account a community to read, one to moderate, and an invitation to answer.
func clubs() []club {
	return []club{
		{name: "Balcony gardeners", description: "Small spaces, strong winds, big hopes.", owner: "grace", access: model.AccessOpen,
			members: []string{Handle, "ines"}, stories: []story{
				{author: "ines", text: "Borage brings the bees up four floors. Seeds to spare, if anyone wants some.", likers: []string{"grace", Handle},
					thread: []remark{{"grace", "Yes, please."}}},
			}},
		{name: "Bread club", description: "One loaf a week, and honest photos of the crumb.", owner: Handle, access: model.AccessClosed,
			members: []string{"linus"}, waiting: []string{"noor"}, stories: []story{
				{author: "linus", text: "My starter smells of nail polish. Is it hungry, or is it over?", thread: []remark{{Handle, "Hungry. Feed it twice today."}}},
				{author: "linus", text: "The bakery lends us its oven on Saturday. What shall we bake?",
					poll: []string{"Rye", "Baguettes", "One enormous focaccia"}, votes: map[string]int{"linus": 2}},
			}},
		{name: "Grace's surprise party", description: "Not a word to Grace.", owner: "linus", access: model.AccessSecret,
			members: []string{"noor"}, invited: []string{Handle}, stories: []story{{author: "linus", text: "Saturday at six. Who can keep her out of the flat?"}}},
	}
}

func (s *seeder) found(ctx context.Context, c club) error {
	created, err := s.Communities.Create(ctx, s.as(c.owner), community.Draft{Name: c.name, Description: &c.description, Access: c.access, Posting: model.MembersPost})
	if err != nil {
		return err
	}
	for _, handle := range slices.Concat(c.members, c.invited) {
		err = errors.Join(err, s.Communities.Invite(ctx, s.as(c.owner), community.Seat{Community: created, User: s.ids[handle]}))
	}
	for _, handle := range slices.Concat(c.members, c.waiting) {
		err = errors.Join(err, s.Communities.Join(ctx, s.as(handle), created))
	}
	for _, st := range c.stories {
		st.audience, st.community = model.AudienceCommunity, &created
		err = errors.Join(err, s.publish(ctx, st))
	}
	return err
}
