package main

// This file has the mutations of friend requests, remarks, audience lists and contacts.

var friendFiles = []file{
	{"internal/feature/relation/friend.go", []mutation{
		{"a friend request needs no answer", "case «p.request.Sender == other.User»: //", "true"},
		{"friend requests that cross stay requests", "an answer.\n\t\t«p».makeFriends(now)", "new(*p)"},
		{"accepting a friend makes one follow", "p.Sides[«1»].follow(now)", "0"},
		{"a friend is accepted without a request", "«!p.request.AwaitsAnswerOf(actor)»", "false"},
		{"unfriending ends one follow", "\t«other».unfollow()", "own"},
		{"a greeting may be of any length", "text.Characters(«greetingCharacters»)", "1000"},
		{"a greeting skips the content check", `{"greeting": «&written»}`, "nil"},
		{"declining a friend request shows to its sender", "if «p.request.Sender == other.User» {", "false"},
		{"a declined friend request cannot be made again", "«!p.request.declined»", "true"},
		{"a declined friend request is made again at once", "< «declineHolds»:", "0"},
	}},
	{"internal/feature/relation/friendrequest.go", []mutation{
		{"a block leaves a friend request", "«!(p.Sides[0].Acts | p.Sides[1].Acts).Has(model.Blocking)»", "true"},
		{"a declined friend request awaits an answer", "&& «!r.declined»", "true"},
	}},
	{"internal/view/friend.go", []mutation{
		{"a greeting's sender reads it", "return «FriendRequest{Sent: request.Sender == l.viewer.ID}»", "FriendRequest{Sent: request.Sender == l.viewer.ID, Greeting: request.Greeting}"},
		{"remarks are read from another user's", "Remarks(ctx, «l.viewer.ID», slice.Map(users, userID))", "users[len(users)-1].row.ID"},
	}},
	{"internal/feature/notification/again.go", []mutation{
		{"a request never notifies again", "madeAt.Add(«time.Millisecond-repeatAfter»)", "-1000 * repeatAfter"},
		{"a request notifies again on the same day", "id.First(«madeAt».Add(", "madeAt.Add(repeatAfter)"},
	}},
	{"internal/feature/relation/remark.go", []mutation{
		{"a remark may be of any length", "text.Characters(«remarkCharacters»)", "1000"},
	}},
	{"internal/feature/relation/list.go", []mutation{
		{"a search ignores remarks", `«remarks[entry.Item] != ""»`, "false"},
		{"a search of another's list matches remarks", "«searcher == r.Owner»", "true"},
	}},
	{"internal/feature/audience/audience.go", []mutation{
		{"anyone reads an audience list", "«shard.KeyedBy(audiencelist.FieldOwnerID, owner)»", `entsql.ExprP("TRUE")`},
	}},
	{"internal/feature/audience/change.go", []mutation{
		{"an audience list may be of any length", "«len(users) > maxMembers»", "false"},
	}},
	{"internal/feature/post/lists.go", []mutation{
		{"a post copies no members of its lists", "«found[list].Members»", "nil"},
	}},
	{"internal/feature/post/edit.go", []mutation{
		{"an edit ignores its audience lists", "edit.Listed, «edit.Lists»)", "nil"},
	}},
	{"internal/feature/account/phone.go", []mutation{
		{"contacts match users who are not findable", "&& «u.FindableByPhone»", "true"},
	}},
	{"internal/feature/contact/contact.go", []mutation{
		{"contacts are matched in any number at once", "«len(phones) > numbersAtOnce»", "false"},
		{"contacts are matched in any number a day", "«total > numbersPerDay»", "false"},
	}},
}
