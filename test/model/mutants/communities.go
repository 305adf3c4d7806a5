package main

// communityFiles break the rules of docs/communities.md. They are tried against the runs among communities.
var communityFiles = []file{
	{"internal/privacy/community.go", []mutation{
		{"a deleted community exists", "&& «!p.Community.Deleted»", "true"},
		{"a secret community is found by all", "(«in.Community.Access != model.AccessSecret» ||", "true"},
		{"a secret community is hidden from the invited", "in.Status.IsMember() || «in.Status == model.Invited»)", "false"},
		{"a closed community is read by all", "|| «in.Community.Access == model.AccessOpen» &&", "in.Community.Access != model.AccessSecret"},
		{"the invited read a community", "(«in.Status.IsMember()» || in.Community.Access == model.AccessOpen", "in.Status >= model.Invited"},
		{"a banned user reads an open community", "«in.Status != model.Banned»", "true"},
		{"outsiders take part", "return in.exists() && «in.Status.IsMember()» }", "true"},
		{"members moderate", "in.Status >= «model.Moderator»", "model.Member"},
		{"moderators own", "«in.Status == model.Owner»", "in.Status >= model.Moderator"},
		{"members post where only moderators may", "«in.Community.Posting == model.MembersPost»", "true"},
		{"members invite to a closed community", "TakesPart(in) && «in.Community.Access == model.AccessOpen»", "true"},
		{"members cannot invite to an open community", "«TakesPart(in)» && in.Community.Access ==", "false"},
		{"a moderator removes the owner", "«other < in.Status»", "true"},
		{"a community becomes open", "«to != model.AccessOpen»", "true"},
		{"moderators do not see across blocks", "if «Moderates(in)» {", "false"},
		{"an invitation shows a moderator who blocks them", "(«!cameUnasked» ||", "true || cameUnasked"},
		{"a community's post shows across a block", "«ListsUser(StandingIn(in, toAuthor))»", "true"},
		{"a community's post shows to all", "return «ReadsCommunity(in)» &&", "true"},
		{"moderators cannot delete comments", "return «Moderates(in)» || post.Author", "false"},
		{"a declined invitation still notifies", "TakesPart(in) || «in.Status == model.Invited»", "true"},
		{"a withdrawn request to join still notifies", "(«actor == model.Requested» ||", "true"},
		{"a muted community is in the feed", "«!m.Muted»", "true"},
		{"a muted author's community posts are in the feed", "«!facts.Circle[post.Author].Has(model.Muting)»", "true"},
	}},
	{"internal/privacy/privacy.go", []mutation{
		{"an author who left sees their post", "return «seesCommunityPost(in, toAuthor)»", "post.Author == facts.Viewer || seesCommunityPost(in, toAuthor)"},
		{"hides and private accounts apply in a community", "case «post.Community != 0»:", "post.Community != 0 && !ShutOut(toAuthor) && !author.IsPrivate"},
		{"the trash shows a community that was left", "«ReadsCommunity(in)»", "true"},
	}},
	{"internal/model/enums.go", []mutation{
		{"COMMUNITIES has the posts of profiles", "«s != ScopeCommunities»", "true"},
		{"FOLLOWING has the posts of communities", "«s == ScopeCommunities» ||", "s != ScopeFriends"},
		{"EVERYTHING lacks the posts of communities", "«s == ScopeEverything»", "false"},
	}},
	{"internal/feature/community/change.go", []mutation{
		{"a banned user joins", "case «in.Status == model.Banned»:\n\t\t\treturn fault", "false"},
		{"a closed community is joined at once", "«c.row.Access == model.AccessOpen»", "true"},
		{"leaving lifts a ban", "case «in.Status == model.Banned»:\n\t\t\treturn nil", "false"},
		{"a member succeeds before a moderator", "«[]model.MemberStatus{model.Moderator, model.Member}»", "[]model.MemberStatus{model.Member, model.Moderator}"},
	}},
	{"internal/feature/community/memberships.go", []mutation{
		{"the newest member succeeds", "OrderBy(«membership.FieldID»)", "entsql.Desc(membership.FieldID)"},
	}},
	{"internal/feature/community/moderate.go", []mutation{
		{"a blocker is invited", "case «!user.isFound()»:", "!privacy.Present(user.account)"},
		{"a blocked user is invited", "«!privacy.ListsUser(user.standing)»", "false"},
		{"a banned user is invited", "case «status == model.Banned»:", "false"},
	}},
	{"internal/feature/post/community.go", []mutation{
		{"a post has a community and another audience", "«!inCommunity && d.Community != nil»", "false"},
		{"a post moves into or out of a community", "if «audience != nil» &&", "false"},
		{"an author who left edits their post", "fault.Missing(\"post\")\n\tcase «!privacy.TakesPart(in)»:", "false"},
		{"members delete others' posts", "«!privacy.Moderates(in)»", "!privacy.TakesPart(in)"},
	}},
	{"internal/view/facts.go", []mutation{
		{"a community's post is reposted", "if «!privacy.ForEveryone(seen.row, seen.author.row)» {", "seen.community == nil && !privacy.ForEveryone(seen.row, seen.author.row)"},
		{"outsiders like and comment", "«!privacy.TakesPart(seen.place())»", "false"},
		{"a mention notifies one who cannot read it", "post, profile, «places[n]»)", "privacy.Place{Community: places[n].Community, Membership: model.Membership{Status: model.Member}}"},
	}},
	{"internal/view/member.go", []mutation{
		{"outsiders read the members", "«!privacy.ReadsCommunity(places[of])»", "false"},
		{"members read the moderators' lists", "«!privacy.Moderates(places[of])»", "false"},
	}},
}
