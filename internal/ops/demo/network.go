package demo

import (
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

type member struct {
	handle, name, bio string
	follows           []string
}

type story struct {
	author, text   string
	audience       model.Audience
	community      *id.ID
	visibility     model.InteractionVisibility
	listed, likers []string
	// reactions and votes are by handle.
	reactions map[string]string
	poll      []string
	votes     map[string]int
	pinned    bool
	picture   *scenery
	// kind and custom are what an app of its own would add.
	kind, custom string
	// reposts, if not zero, is how many stories back its original is.
	reposts int
	// thread is comments, each of which answers the one before.
	thread []remark
}

type remark struct{ author, text string }

// members are made up. Ada, Grace and Linus are friends; Ada follows Noor, who does
// not follow back; and 小林 follows Ada. Inês is private, and has a request from 小林.
func members() []member {
	return []member{
		{Handle, "Ada", "Demo account. Bakes, climbs, forgets umbrellas.", []string{"grace", "linus", "noor"}},
		{"grace", "Grace", "Demo account. Grows tomatoes on a windy balcony.", []string{Handle, "linus", "noor"}},
		{"linus", "Linus", "Demo account. Mends bicycles.", []string{Handle, "grace", "小林"}},
		{"noor", "Noor", "Demo account. Walks the coast, one bay a week.", []string{"grace"}},
		{"小林", "小林 🍵", "Demo account. Tea and trains.", []string{Handle, "linus", "ines"}},
		{"ines", "Inês", "Demo account, and a private one. Keeps bees.", []string{Handle}},
	}
}

// stories are oldest first. Ada's feed holds all but 小林's, Noor's post for friends and the surprise.
//
// The playground's Search tab depends on them: #tea and #trains each have the three public authors that a topic needs
// to trend, and "Saturday" is in posts of many audiences, of which Ada and Grace find different ones.
func stories() []story {
	return []story{
		{author: "noor", audience: model.AudiencePublic, likers: []string{Handle, "grace"},
			text: "Bay 14 of 52. Fog until noon, then seals. #coast",
			kind: "walk", custom: `{"bay": 14, "km": 11.5}`,
			picture: &scenery{"Grey-blue headlands in the fog", 0x8fb4cf, 0xf1ece2, 0xfffbea, 0x2f5668}},
		{author: "小林", audience: model.AudiencePublic, likers: []string{"linus"},
			text:    "今天的山 #trains #tea The 6:40 stops here for four minutes. Long enough for one cup.",
			picture: &scenery{"Green terraces at sunrise", 0xf6c89f, 0xfdf0d5, 0xffffff, 0x2d6a4f}},
		{author: "linus", audience: model.AudiencePublic, reposts: 1, text: "@ada, this is the line I told you about. #trains"},
		{author: "grace", audience: model.AudiencePublic, reposts: 3},
		{author: "noor", audience: model.AudiencePublic, text: "The branch line ends above the beach, and the signal box is a café now. #trains #tea"},
		{author: "小林", audience: model.AudiencePublic, likers: []string{"grace"}, text: "今年的龙井到了，周六带给大家尝尝。 #tea"},
		{author: "grace", audience: model.AudiencePublic, text: "The mint has taken over. Come and cut some on Saturday morning. #tea"},
		{author: Handle, audience: model.AudiencePublic, likers: []string{"grace"}, reactions: map[string]string{"linus": "👏", "小林": "👏"}, pinned: true,
			text:   "First loaf that rose. The secret was to stop looking at it.",
			thread: []remark{{"grace", "Save me the crust."}, {Handle, "Too late."}}},
		{author: "grace", audience: model.AudiencePublic, text: "One pot is free. What goes in it?", reactions: map[string]string{"noor": "🌱"},
			poll: []string{"Basil", "Chillies", "A decoy for the pigeons"}, votes: map[string]int{"linus": 2, "noor": 0, "小林": 2}},
		{author: "linus", audience: model.AudienceFollowers, likers: []string{"小林"},
			text: "Free to a good home: three left pedals."},
		{author: "noor", audience: model.AudienceFriends, likers: []string{"grace"},
			text: "Only friends see this: bay 15 is the one with the good café.", kind: "walk", custom: `{"bay": 15, "km": 8}`},
		{author: "grace", audience: model.AudienceFriends, visibility: model.SeenByMutualFriends, likers: []string{Handle, "noor"},
			text:   "Tomato count: 3. Pigeon count: 4.",
			thread: []remark{{Handle, "Have you tried negotiating?"}, {"grace", "They have a better lawyer."}}},
		{author: "grace", audience: model.AudienceFriendsExcept, listed: []string{Handle}, likers: []string{"linus"},
			text: "Ada's surprise party is on Saturday. She cannot see this post."},
		{author: "linus", audience: model.AudienceFriends, text: "The workshop closes early on Saturday. No reason."},
		{author: Handle, audience: model.AudienceOnlyMe,
			text: "Note to self: why is everyone busy on Saturday?"},
		{author: "linus", audience: model.AudienceSelectedFriends, listed: []string{Handle},
			text: "Your bicycle is ready, Ada. It no longer sings."},
		{author: Handle, audience: model.AudienceFriends, likers: []string{"linus"},
			text:    "Climbing on Thursday, who is in?",
			picture: &scenery{"Purple ridges at dusk", 0x3d348b, 0xf7a072, 0xffe8a3, 0x2b193d},
			thread:  []remark{{"linus", "In, if someone else ties the knots."}}},
	}
}
