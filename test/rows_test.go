package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/ent/member"
	postrow "github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

// The tests in this file count the rows that MySQL examines, because a query that MySQL plans badly
// can look fine on SQLite. CI runs them on MariaDB and on MySQL 8.

func skewOnMySQL(t *testing.T, options ...kit.Option) *skew {
	t.Parallel()
	if !slices.Contains(kit.Backends(t), kit.Servers) || stores.ChosenSetup() != stores.Plain {
		t.Skip("rows are counted on plain MySQL and Redis, which must be on the PATH")
	}
	if testing.Short() {
		t.Skip("the rows are the same under the race detector, where making them takes minutes")
	}
	return &skew{World: kit.NewWorld(t, kit.Servers, options...)}
}

func atMost(t *testing.T, meter *kit.RowMeter, most int, what string, act func()) {
	t.Helper()
	rows, dearest := meter.Examined(act)
	t.Logf("%s: %d rows", what, rows)
	if rows > most || rows == 0 {
		t.Errorf("%s examines %d rows, want at most %d. The dearest query: %.400s", what, rows, most, dearest)
	}
}

const pageOfFeed = `query($after: String) { feed(after: $after) { nodes { text viewerHasLiked } pageInfo { hasNextPage endCursor } } }`

func TestRowsOfAFeedWithALongHistory(t *testing.T) {
	for order, writer := range map[string]func(n int) int{
		"in turns": func(n int) int { return n % 50 },
		// This is the worst case for the merge: its pilot authors are those who fell silent first.
		"one after the other": func(n int) int { return n / 2000 },
	} {
		t.Run(order, func(t *testing.T) {
			s := skewOnMySQL(t)
			reader, authors := s.User("reader").On(0), s.users("author", 50)
			s.relate(id.User.Parse(reader.ID), model.Following, authors)
			s.posts("PUBLIC", 100_000, func(n int) id.ID { return authors[writer(n)] })
			s.Flush()
			meter, vars := s.RowMeter(), kit.Vars{}
			pagesRead := 0
			readUpTo := func(page int) func() {
				return func() {
					for ; pagesRead < page; pagesRead++ {
						feed := reader.Must(pageOfFeed, vars).Get("feed")
						kit.Equal(t, "the page's first post", feed.Get("nodes.0.text").String(), fmt.Sprint(99_999-20*pagesRead))
						vars["after"] = feed.Get("pageInfo.endCursor").String()
					}
				}
			}
			atMost(t, meter, 2200, "page 1, which builds the inbox", readUpTo(1))
			atMost(t, meter, 300, "the other pages of the inbox", readUpTo(6))
			atMost(t, meter, 8000, "page 7, which builds a stretch of four times its size", readUpTo(7))
			atMost(t, meter, 600, "the other pages of that stretch", readUpTo(30))
		})
	}
}

func TestRowsOfAFeedThatIsAllHidden(t *testing.T) {
	s := skewOnMySQL(t)
	reader, authors := s.User("reader").On(0), s.users("author", 500)
	s.relate(id.User.Parse(reader.ID), model.Following, authors)
	s.posts("ONLY_ME", 200_000, func(n int) id.ID { return authors[n%500] })
	s.Flush()
	atMost(t, s.RowMeter(), 20_000, "the first page", func() {
		feed := reader.Must(pageOfFeed, nil).Get("feed")
		kit.Equal(t, "the page", feed.Get("nodes").Raw+feed.Get("pageInfo.hasNextPage").Raw, "[]true")
	})
}

func TestRowsOfTheNotificationsOfAFamousPost(t *testing.T) {
	s := skewOnMySQL(t)
	star := s.User("star").On(0)
	s.like(id.Post.Parse(star.Post("famous")), id.User.Parse(star.ID), s.users("fan", 100_000))
	s.Flush()
	meter := s.RowMeter()
	atMost(t, meter, 10_000, "the count", func() {
		kit.Equal(t, "the count", star.Must(`{ viewer { unreadNotificationCount } }`, nil).Get("viewer.unreadNotificationCount").Int(), 100)
	})
	atMost(t, meter, 10_000, "a page", func() {
		kit.Equal(t, "the page's length", star.Must(`{ viewer { notifications { nodes { id } } } }`, nil).Get("viewer.notifications.nodes.#").Int(), 20)
	})
}

func TestRowsOfTheEventLog(t *testing.T) {
	s := skewOnMySQL(t, kit.EventLog(time.Hour))
	key, post := s.Key("backend", "events").On(0), id.Post.Parse(s.User("ann").Post("famous"))
	tick := s.Now().Add(-time.Minute).UnixMicro()
	s.Insert("log_entries", 100_000, func(n int) kit.Row {
		return kit.Row{
			"id": (tick+int64(n))*id.Slots + int64(post.Slot()), "slot": post.Slot(), "event_id": s.id(post.Slot()),
			"type": "like.created", "actor_id": 0, "subject_kind": "post", "subject_id": post,
		}
	})
	meter := s.RowMeter()
	for arguments, most := range map[string]int{"first: 100": 1500, `types: ["post.deleted"]`: 5000} {
		atMost(t, meter, most, arguments, func() {
			kit.Equal(t, "hasMore", key.Must(`{ events(`+arguments+`) { hasMore events { id } } }`, nil).Get("events.hasMore").Bool(), true)
		})
	}
}

// everyList has a query for each list and count. The viewer, $post, $group, $club, $hub and $link own most
// of the rows in their tables. A query with PAGE is also read from a cursor, which ends up deep in
// the list as rows are added.
var everyList = []string{
	`feed(after: $after) PAGE`, `feed(scope: FRIENDS, after: $after) PAGE`, `feed(last: 20) { nodes { id } }`,
	`feed(kind: "rare") { nodes { id } }`, `user(id: $hub) { badges posts(kind: "rare") { nodes { id } } }`,
	`post(externalId: "none") { id } user(externalId: "none") { id }`,
	`recommendedFeed { nodes { id } }`, `suggestedUsers { id }`, `reports(after: $after) PAGE`, `reports(open: false) { nodes { media { id } } }`,
	`searchUsers(query: "fan", after: $after) PAGE`, `searchUsers(query: "star") { nodes { id } }`,
	`searchUsers(query: "lee", after: $after) PAGE`, `searchCommunities(query: "club") { nodes { id } }`, `searchTopics(query: "b") { name } trendingTopics { name }`,
	`searchPosts(query: "usual", after: $after) PAGE`, `searchPosts(query: "famous") { nodes { id } }`, `searchPosts(query: "usual", authorId: $hub) { nodes { id } }`,
	`topic(name: "big") { posts(after: $after) PAGE }`, `topic(name: "rare") { posts { nodes { id } } }`, `nodes(ids: [$post, $hub]) { id }`,

	`user(id: $hub) { followerCount followingCount following(after: $after) PAGE }`, `user(id: $hub) { friends(after: $after) PAGE }`,
	`user(id: $hub) { posts(after: $after) PAGE }`, `viewer { user { followers(after: $after) PAGE } }`,
	`viewer { user { followers { nodes { relationship { followedBy } } } } }`, `viewer { followRequests(after: $after) PAGE }`,
	`viewer { blockedUsers { nodes { id } } mutedUsers { nodes { id } } hiddenFromUsers { nodes { id } } devices { id } }`,
	`viewer { relationChanges { changes { userId } } }`,
	`viewer { friendRequests(after: $after) PAGE }`, `viewer { user { followers { nodes { relationship { friendRequestedBy remark } } } } }`,
	`viewer { user { friends(search: "chum") { nodes { id } } } }`, `viewer { audienceLists { members { nodes { id } } } }`,
	`viewer { notifications(kinds: [FRIEND_REQUESTED]) { nodes { id } } }`, `matchContacts(phones: ["+12025550143", "+12025550144"]) { id }`,

	`post(id: $post) { likeCount commentCount repostCount viewerHasLiked viewerHasFavorited media { id } topics { name } mentions { id } entities { kind } }`,
	`post(id: $post) { likers(after: $after) PAGE audienceUsers { nodes { id } } }`, `post(id: $post) { comments(after: $after) PAGE }`,
	`post(id: $post) { comments(last: 20) { nodes { likeCount viewerHasLiked entities { kind } media { id } } } }`,
	`post(id: $narrow) { likeCount commentCount reactions { count } comments(first: 1) { nodes { replyCount } } }`,
	`post(id: $post) { reactions { count } viewerReaction isPinned poll { voterCount options { voteCount viewerHasVoted } } }`,
	`post(id: $post) { likers(emoji: "❤️", after: $after) PAGE }`, `post(id: $post) { likers(emoji: "🔥") { nodes { id } } }`,
	`post(id: $post) { comments(topLevel: true, after: $after) PAGE }`, `post(id: $post) { comments(topLevel: true, last: 5) { nodes { reactions { count } } } }`,
	`node(id: $answered) { ... on Comment { replies(after: $after) PAGE } }`, `viewer { user { pinnedPosts { id } } } community(id: $club) { pinnedPosts { id } }`,

	`viewer { notifications(after: $after) PAGE }`, `viewer { notifications(kinds: [POST_LIKED, FOLLOWED], after: $after) PAGE }`,
	`viewer { notifications(kinds: [MENTIONED]) { nodes { id } } }`, `viewer { unreadNotificationCount }`, `viewer { unreadNotificationCount(kinds: [MENTIONED]) }`,
	`viewer { notificationGroups(first: 1, after: $after) PAGE }`,
	`viewer { notificationPreferences { kind } notificationGroups(first: 1) { nodes { actorCount actors { nodes { id } } } } }`,
	`viewer { deletedPosts(after: $after) PAGE }`, `viewer { favorites(after: $after) PAGE }`, `viewer { favorites(itemType: "rare") { nodes { id } } }`,
	`viewer { hasFavorited(itemType: "song", itemIds: ["1", "none"]) }`, `viewer { shortLinks(after: $after) PAGE }`,
	`node(id: $link) { ... on ShortLink { clickCount clicks(by: DAY) { count } } }`, `viewer { wallet { entries(after: $after) PAGE } }`,

	`feed(scope: COMMUNITIES, after: $after) PAGE`, `feed(scope: EVERYTHING, after: $after) PAGE`, `feed(scope: EVERYTHING, kind: "rare") { nodes { id } }`,
	`viewer { communities { nodes { memberCount } } communityInvitations { nodes { id } } }`, `community(externalId: "none") { id }`,
	`community(id: $club) { posts(after: $after) PAGE }`, `community(id: $club) { posts(kind: "rare") { nodes { id } } }`,
	`community(id: $club) { members(after: $after) PAGE }`, `community(id: $club) { members(role: OWNER) { nodes { id } } }`,
	`community(id: $club) { joinRequests(after: $after) PAGE invitedUsers { nodes { id } } bannedUsers { nodes { id } } }`,

	`viewer { notices(after: $after) PAGE }`, `admin { auditLog(after: $after) PAGE }`, `admin { auditLog(subjectId: $hub, after: $after) PAGE }`,
	`admin { auditLog(by: "star", after: $after) PAGE }`, `admin { auditLog(by: "nobody") { nodes { id } } }`, `admin { auditLog(subjectId: $post, by: "star") { nodes { id } } }`,
	`admin { accounts(after: $after) PAGE }`, `admin { accounts(suspended: false, after: $after) PAGE }`, `admin { accounts(suspended: true, search: "fan") { nodes { id } } }`,
	`admin { accounts(search: "fan", after: $after) PAGE }`, `admin { account(id: $hub) { balance history { nodes { id } } reports { nodes { id } } publicPosts { nodes { id } } } }`,
	`admin { reportQueue { nodes { reportCount author { id } reports { nodes { id } } } } }`, `admin { communities(after: $after) PAGE }`,
	`admin { communities(search: "club") { nodes { memberCount } } }`, `admin { keys { scopes } days { date } shards { isUp } outbox { parkedCount } }`,
	`admin { parkedEvents { nodes { id } } failingWebhooks(after: $after) PAGE webhooks { waitingCount failingCount } }`,
	`admin { pushes { services backlogs { waitingCount failingCount } } }`,

	`viewer { unreadMessageCount conversations { nodes { unreadCount memberCount lastMessage { media { id } } } } }`,
	`conversation(id: $group) { members(after: $after) PAGE }`, `conversation(id: $group) { messages(after: $after) PAGE }`,
	`conversation(id: $group) { messages(last: 20) { nodes { sender { id } } } }`, `conversation(id: $group) { recalls(after: $after) PAGE }`,
	`conversation(id: $group) { changes(after: $after) PAGE }`, `viewer { messageRequests { nodes { id } } }`,
	`conversation(id: $group) { messages(last: 20) { nodes { replyTo { id } reactions { count } viewerReaction } } }`,
	`conversation(id: $chat) { messages(first: 1) { nodes { redPacket { shareCount remainingCount claims { nodes { amount } } } } } }`,
}

// document wraps a selection in a query that declares the variables it uses.
func document(selection string) string {
	var declared []string
	for _, variable := range []string{"$after: String", "$post: ID!", "$narrow: ID!", "$hub: ID!", "$group: ID!", "$chat: ID!", "$link: ID!", "$club: ID!", "$answered: ID!"} {
		if name, _, _ := strings.Cut(variable, ":"); strings.Contains(selection, name) {
			declared = append(declared, variable)
		}
	}
	header := "query"
	if len(declared) > 0 {
		header += "(" + strings.Join(declared, ", ") + ")"
	}
	return header + " { " + strings.Replace(selection, "PAGE", "{ nodes { id } pageInfo { endCursor } }", 1) + " }"
}

func TestRowsOfNoListOrCountGrowWithTheData(t *testing.T) {
	// With a single shard, the first batch of rows is already larger than every fixed read-ahead.
	s := skewOnMySQL(t, func(o *app.Options, _ *app.ServeOptions) { o.MySQL = o.MySQL[:1] }, kit.PostSearch)
	star, vars, grow := famousAccount(t, s)
	s.Index()
	defer pauseIndexer(t, s.World)()
	cursors := map[string]string{}
	measure := func() (rows map[string]int, dearest map[string]string) {
		meter := s.RowMeter()
		rows, dearest = map[string]int{}, map[string]string{}
		for _, selection := range everyList {
			cold := func(name string, after any) {
				s.Flush()
				vars["after"] = after
				rows[name], dearest[name] = meter.Examined(func() {
					if end := star.Must(document(selection), vars).Get("@dig:endCursor|0").String(); cursors[selection] == "" {
						cursors[selection] = end
					}
				})
			}
			cold(selection, nil)
			if strings.Contains(selection, "PAGE") {
				cold(selection+", further down", cursors[selection])
			}
		}
		return rows, dearest
	}
	grow(4500)
	small, _ := measure()
	grow(9000)
	large, dearest := measure()
	for name, rows := range large {
		t.Logf("%6d %6d %s", small[name], rows, name)
		if rows > small[name]+small[name]/10+100 {
			t.Errorf("%s\nexamines %d rows, and %d with three times the data. The dearest query: %.400s", name, small[name], rows, dearest[name])
		}
	}
}

// famousAccount returns a viewer, and a function that adds count rows to each list. It does not
// grow the lists that docs/guarantees.md says are read in full, such as whom the viewer follows.
func famousAccount(t *testing.T, s *skew) (star *kit.User, vars kit.Vars, grow func(count int)) {
	star, pal := s.User("star").On(0), s.User("pal")
	me, hub := id.User.Parse(star.ID), s.users("hub", 1)[0]
	kit.Equal(t, "error", s.App().SetAdmin(t.Context(), "star", true, ""), nil)
	famous := star.Must(kit.CreatePost, kit.Vars{"input": kit.Vars{"text": "famous #rare @pal", "audience": "PUBLIC", "poll": kit.Vars{"options": []string{"a", "b"}}}}).Get("createPost.id").Str
	star.React(famous, "🔥")
	star.Vote(famous, 0)
	star.Must(pinPost, kit.Vars{"id": famous})
	answered, deleted := star.Comment(famous, "answered"), star.Comment(famous, "deleted")
	star.With("deleteComment", deleted, "{ id }")
	vars = kit.Vars{"post": famous, "answered": answered, "group": star.Group(pal), "hub": id.Global{Kind: id.User, ID: hub}.String()}
	vars["narrow"] = pal.Must(`mutation { createPost(input: {text: "narrow", audience: PUBLIC, interactionVisibility: MUTUAL_FRIENDS}) { id } }`, nil).Get("createPost.id").Str
	vars["link"] = star.Must(`mutation { createShortLink(url: "https://example.com/") { id } }`, nil).Get("createShortLink.id").Str
	star.Like(vars["narrow"].(string))
	star.Comment(vars["narrow"].(string), "seen")
	star.Must(kit.AdjustWallet, kit.Vars{"id": star.ID, "amount": "9", "key": "k"})
	vars["chat"] = star.Direct(pal)
	star.Must(kit.SendRedPacket, kit.Vars{"in": vars["chat"], "total": "9", "shares": 2, "key": "k"})
	stranger := s.User("stranger")
	stranger.Say(approach(stranger, star), "hello")
	audienceList(star, "pals", pal.ID)
	s.Settle()
	post, narrow, group := id.Post.Parse(vars["post"].(string)), id.Post.Parse(vars["narrow"].(string)), id.Conversation.Parse(vars["group"].(string))
	authors := s.users("author", 30)
	s.relate(me, model.Friends, authors)
	s.relate(me, model.Following, []id.ID{hub})
	s.relate(me, model.Blocking|model.Muting|model.Hiding, s.users("pest", 30))

	vars["club"] = star.Found("CLOSED")
	club, quietClubs := id.Community.Parse(vars["club"].(string)), s.communities(me, 30)

	messages := 1
	return star, vars, func(count int) {
		fans := s.users("fan", count)
		s.relate(me, model.FollowedBy, fans)
		fanatics := s.users("fanatic", count)
		s.relate(me, model.RequestedBy, fanatics)
		s.join(club, model.Member, fans)
		s.join(club, model.Requested, fanatics)
		s.communityPosts(hub, count, func(n int) id.ID { return quietClubs[n%len(quietClubs)] })
		s.communityPosts(hub, count, func(int) id.ID { return club })
		s.relate(hub, model.Friends, fans)
		s.askToBeFriends(me, fans)
		s.remarkAndList(me, fans)
		s.like(post, me, fans)
		s.like(narrow, id.User.Parse(pal.ID), fans)
		for _, on := range []id.ID{post, narrow} {
			s.owned("comments", on.Slot(), count, func(n int) kit.Row {
				return kit.Row{"post_id": on, "author_id": fans[n], "reply_to_id": 0, "text": "hello", "like_count": 1}
			})
		}
		for _, parent := range []string{answered, deleted} {
			s.owned("comments", post.Slot(), count, func(n int) kit.Row {
				return kit.Row{"post_id": post, "author_id": fans[n], "reply_to_id": id.Comment.Parse(parent), "text": "a reply"}
			})
		}
		s.Insert("votes", count, func(n int) kit.Row {
			return kit.Row{"slot": post.Slot(), "subject_id": post, "user_id": fans[n], "options": "1"}
		})
		s.posts("PUBLIC", count, func(int) id.ID { return hub })
		followed := s.posts("PUBLIC", count, func(n int) id.ID { return authors[n%len(authors)] })
		s.Insert("likes", count, func(n int) kit.Row {
			return kit.Row{"slot": followed[n].Slot(), "subject_id": followed[n], "user_id": me, "liked_at": followed[n]}
		})
		tagged := s.posts("PUBLIC", count, func(n int) id.ID { return fans[n] })
		for _, db := range s.App().Shards.All() {
			kit.Must(db.Post.Update().Where(postrow.IDGTE(tagged[0]), postrow.IDLTE(tagged[count-1])).SetTopics(model.Pack([]string{"big"})).Save(t.Context()))
		}
		s.Insert("tags", count, func(n int) kit.Row {
			return kit.Row{"id": tagged[n], "slot": tagged[n].Slot(), "topic_key": id.Hash("big"), "post_id": tagged[n], "name": "big", "author_id": fans[n]}
		})
		s.makeSearchable(fans, tagged)
		s.Insert("reports", count, func(n int) kit.Row {
			return kit.Row{"id": tagged[n], "slot": tagged[n].Slot(), "reporter_id": hub, "author_id": fans[n], "subject_id": tagged[n], "subject_kind": "post", "text": "", "reason": "spam"}
		})
		s.Insert("audit_entries", count, func(n int) kit.Row {
			return kit.Row{
				"id": tagged[n], "slot": tagged[n].Slot(), "action": "wallet.adjusted", "by_kind": "ADMIN", "by_name": "star", "by_id": me, "by_key": id.Hash("star"),
				"subject_kind": "user", "subject_id": []id.ID{me, hub}[n%2], "owner_id": []id.ID{me, hub}[n%2], "reason": "", "detail": "",
			}
		})
		s.owned("webhooks", 0, count, func(int) kit.Row { return kit.Row{"kind": "notification", "payload": "{}", "due_at": 0, "attempts": 1} })
		s.owned("pushes", 0, count, func(int) kit.Row {
			return kit.Row{
				"user_id": me, "registration_id": me, "provider": int(model.ViaAPNs), "subject_kind": "conversation", "subject_id": group,
				"first_item": 1, "last_item": 1, "queued_at": s.Now().UnixMilli(), "due_at": 0, "lease": 0, "attempts": 1,
			}
		})
		var trash []id.ID
		s.owned("posts", me.Slot(), count, func(int) kit.Row {
			trash = append(trash, s.id(me.Slot()))
			return kit.Row{"id": trash[len(trash)-1], "author_id": me, "text": "gone", "audience": "PUBLIC", "deleted_at": 1}
		})
		s.owned("discards", me.Slot(), count, func(n int) kit.Row { return kit.Row{"id": trash[n], "owner_id": me, "discarded_at": trash[n]} })
		s.owned("favorites", me.Slot(), count, func(int) kit.Row {
			return kit.Row{"owner_id": me, "type_key": id.Hash("song"), "item_key": id.Hash(fmt.Sprint(s.minted)), "item_type": "song", "item_id": fmt.Sprint(s.minted)}
		})
		s.owned("short_links", me.Slot(), count, func(int) kit.Row { return kit.Row{"owner_id": me, "target": "https://example.com/"} })
		s.owned("wallet_entries", me.Slot(), count, func(n int) kit.Row {
			return kit.Row{"owner_id": me, "kind": "ADJUSTMENT", "cause_id": fans[n], "amount": 1}
		})
		s.owned("members", group.Slot(), count, func(n int) kit.Row {
			return kit.Row{"conversation_id": group, "user_id": fans[n], "peer_id": 0, "first_seq": 1}
		})
		var sent []id.ID
		s.owned("messages", group.Slot(), count, func(n int) kit.Row {
			messages++
			sent = append(sent, s.id(group.Slot()))
			return kit.Row{
				"id": sent[n], "conversation_id": group, "seq": messages, "sender_id": fans[n], "text": "", "packet_id": 0, "idempotency_key": "",
				"recall_seq": messages * (n % 2), "revision_seq": messages * (1 - n%2), "reply_to_id": sent[0], "reactions": []byte(`{"👍":1}`),
			}
		})
		s.owned("message_reactions", group.Slot(), 2*count, func(n int) kit.Row {
			if n < count {
				return kit.Row{"message_id": sent[n], "user_id": me, "emoji": []byte("👍")}
			}
			return kit.Row{"message_id": sent[count-2], "user_id": fans[n-count], "emoji": []byte("👍")}
		})
		kit.Must(s.App().Shards.For(0).Member.Update().Where(member.ConversationID(group), member.UserID(me)).SetReadSeq(messages - 100).Save(t.Context()))
		kit.Must(s.App().Shards.For(0).Conversation.Update().Where(conversation.ID(group)).SetLastSeq(messages).SetLastRecall(messages).SetLastRevision(messages).Save(t.Context()))
		// Add newer rows of other users. A query plan that scans a table in id order would have to
		// read past them.
		s.Insert("wallet_entries", count, func(n int) kit.Row {
			return kit.Row{"id": s.id(fans[n].Slot()), "slot": fans[n].Slot(), "owner_id": fans[n], "kind": "ADJUSTMENT", "cause_id": tagged[n], "amount": 1}
		})
		s.posts("PUBLIC", count, func(n int) id.ID { return fans[n] })
		star.Must(`{ viewer { notificationGroups(first: 100) { nodes { id } } } }`, nil) // This puts the inserted notifications into groups, once.
	}
}

func TestRowsAreCountedForEveryListAndCount(t *testing.T) {
	schema, read := kit.Schema(), map[string]bool{"EventPage.events": true} // TestRowsOfTheEventLog counts that.
	var note func(ast.SelectionSet)
	note = func(selections ast.SelectionSet) {
		for _, selection := range selections {
			switch selection := selection.(type) {
			case *ast.Field:
				read[selection.ObjectDefinition.Name+"."+selection.Name] = true
				note(selection.SelectionSet)
			case *ast.InlineFragment:
				note(selection.SelectionSet)
			}
		}
	}
	for _, selection := range everyList {
		note(gqlparser.MustLoadQueryWithRules(schema, document(selection), nil).Operations[0].SelectionSet)
	}
	for name, definition := range schema.Types {
		if definition.Kind != ast.Object || definition.BuiltIn || strings.HasSuffix(name, "Connection") || definition == schema.Mutation {
			continue
		}
		for _, field := range definition.Fields {
			if (field.Type.Elem != nil || strings.HasSuffix(field.Type.Name(), "Connection") || strings.HasSuffix(field.Name, "Count")) && !read[name+"."+field.Name] {
				t.Errorf("%s.%s is missing from everyList", name, field.Name)
			}
		}
	}
}
