package test

import (
	"testing"

	postrow "github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/test/kit"
)

const (
	editText   = `mutation($id: ID!, $text: String) { updatePost(input: {id: $id, text: $text}) { id } }`
	setProfile = `mutation($input: UpdateProfileInput!) { updateProfile(input: $input) { handle displayName } }`
	signInAs   = `mutation($as: String!, $password: String!) { logIn(identifier: $as, password: $password) { viewer { user { handle } } } }`
)

func mentionsIn(u *kit.User, post string) []string {
	return kit.Strings(u.Read(post, `{ mentions { handle } }`).Get("mentions.#.handle"))
}

func TestMentionIsTheLongestHandleThatExists(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, ben := w.User("ann"), w.User("ben")
		for _, handle := range []string{"小明", "小明明", "mary", "mary.jane", "jean-luc", "_", "example"} {
			w.User(handle)
		}
		for text, want := range map[string][]string{
			"@benさん": {"ben"}, "请@ben看一下": {"ben"}, "@ben님 @benครับ": {"ben"},
			"@小明3点": {"小明"}, "@小明你好": {"小明"}, "@小明明天见": {"小明明"},
			"@mary.jane, @jean-luc.": {"mary.jane", "jean-luc"}, "@mary.See you": {"mary"}, "请@mary.jane看": {"mary.jane"},
			"@benjamin @_@ 用户@example.com": nil,
		} {
			kit.Equal(t, text, mentionsIn(ann, ann.Post(text)), want)
		}
		kit.Equal(t, "ben is told", ben.Notifications(), []string{"MENTIONED ann", "MENTIONED ann", "MENTIONED ann"})
		kit.Equal(t, "the span", ann.Read(ann.Post("😀@ben𠮷さん"), `{ entities { start end } }`).Raw, `{"entities":[{"start":2,"end":6}]}`)
	})
}

func TestHashtagsAndLinksAreWhole(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for _, name := range []string{"col·legi", "ハリー・ポッター", "کتاب\u200Cخانه"} {
			post := ann.Post("we are #1 in #" + name)
			topic := ann.Read(post, `{ topics { id name } }`).Get("topics")
			kit.Equal(t, "the topics", kit.Strings(topic.Get("#.name")), []string{name})
			found := ann.Must(`query($id: ID!, $name: String!) { node(id: $id) { id } topic(name: $name) { posts { nodes { id } } } }`, kit.Vars{"id": topic.Get("0.id").Str, "name": name})
			kit.Equal(t, "by id and by name", kit.Strings(found.Get("[node.id,topic.posts.nodes.0.id]")), []string{topic.Get("0.id").Str, post})
		}
		older := ann.Post("in 2024")
		stored := w.App().Shards.For(id.Post.Parse(older).Slot()).Post.Update().Where(shard.Keyed(postrow.FieldID, id.Post.Parse(older)))
		number := model.Pack([]model.Entity{{Kind: model.Hashtag, Start: 3, End: 8, Value: "2024"}})
		kit.Equal(t, "storing it as the first release did", stored.SetText("in #2024").SetEntities(number).Exec(t.Context()), nil)
		w.Flush()
		ann.Must(editText, kit.Vars{"id": older, "text": "In #2024, not #2025"})
		kit.Equal(t, "a stored topic", ann.Read(older, `{ topics { name } }`).Raw, `{"topics":[{"name":"2024"}]}`)
		kit.Equal(t, "a given topic", ann.Read(postWith(ann, kit.Vars{"text": "x", "topics": []string{"2024"}}), `{ topics { name } }`).Get("topics.0.name").Str, "2024")

		for _, url := range []string{"https://zh.example.org/wiki/马克·吐温", "https://abc中文.example/x", "https://shop.example/sale-50%-off"} {
			kit.Equal(t, "the link", ann.Read(ann.Post("看"+url+"。"), `{ entities { url } }`).Get("entities.0.url").Str, url)
			kit.Equal(t, "the short link", ann.Must(`mutation($url: URL!) { createShortLink(url: $url) { targetUrl } }`, kit.Vars{"url": url}).Get("createShortLink.targetUrl").Str, url)
		}
	})
}

func TestEditKeepsMentionsOnTheirUsersAndWithdrawsThoseRemoved(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, ivy, ben := w.User("ann"), w.User("ivy"), w.User("ben")
		post := ann.Post("helo @ivy, @ben看一虾")
		edit := func(text string) []string {
			ann.Must(editText, kit.Vars{"id": post, "text": text})
			return mentionsIn(ann, post)
		}
		ivy.Must(rename, kit.Vars{"handle": "ivy_green"})
		stranger, longer := w.User("ivy"), w.User("ben看")
		kit.Equal(t, "after a typo is fixed", edit("hello @IVY, @ben看一下"), []string{"ivy_green", "ben"})
		kit.Equal(t, "those who came later", append(stranger.Notifications(), longer.Notifications()...), nil)

		kit.Equal(t, "ben at first", ben.Notifications(), []string{"MENTIONED ann"})
		kit.Equal(t, "with ben edited out", edit("hello @ivyさん"), []string{"ivy_green"})
		w.WarmAndCold(func() {
			kit.Equal(t, "ben's list", ben.Notifications(), nil)
			kit.Equal(t, "ben's count", ben.Must(`{ viewer { unreadNotificationCount } }`, nil).Get("viewer.unreadNotificationCount").Int(), 0)
		})
		edit("hello @ben")
		kit.Equal(t, "named again", ben.Notifications(), []string{"MENTIONED ann"})
		w.CheckIsClean()
	})
}

func TestNamesAndTextsMustBeVisible(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const createGroup = `mutation($title: String!) { createGroup(input: {title: $title, memberIds: []}) { id } }`
		ann := w.User("ann")
		for _, name := range []string{"\u3164", "\u2800 \u200B", "Ann\u202Egnp", "Ann\u2067", "Ann\nLee", "Ann\u2028Lee", "\x07"} {
			ann.Fails("BAD_USER_INPUT", setProfile, kit.Vars{"input": kit.Vars{"displayName": name}})
			ann.Fails("BAD_USER_INPUT", createGroup, kit.Vars{"title": name})
		}
		for _, name := range []string{"👩\u200D👩\u200D👧", "علی\u200Cرضا", "דנה\u200F (Dana)", "❤️"} {
			kit.Equal(t, "the name", ann.Must(setProfile, kit.Vars{"input": kit.Vars{"displayName": name}}).Get("updateProfile.displayName").Str, name)
		}

		post, group := ann.Post("\u200Evisible"), ann.Must(createGroup, kit.Vars{"title": "Group"}).Get("createGroup.id").Str
		for _, blank := range []string{"\u200E", "\u3164\n\u2800", "\uFE0F\U000E0020"} {
			ann.Fails("BAD_USER_INPUT", createPostWith, kit.Vars{"input": kit.Vars{"text": blank}})
			ann.Fails("BAD_USER_INPUT", editText, kit.Vars{"id": post, "text": blank})
			ann.Fails("BAD_USER_INPUT", `mutation($id: ID!, $text: String) { addComment(input: {postId: $id, text: $text}) { id } }`, kit.Vars{"id": post, "text": blank})
			ann.Fails("BAD_USER_INPUT", `mutation($id: ID!, $text: String) { sendMessage(input: {conversationId: $id, text: $text, idempotencyKey: "k"}) { id } }`, kit.Vars{"id": group, "text": blank})
			postWith(ann, kit.Vars{"text": blank, "custom": kit.Vars{"km": 5}})
		}
	})
}

func TestNewHandleCannotPassForAnother(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		nobody := w.Client("")
		for wanted, stored := range map[string]string{
			"ana": "ana", "mary.jane": "mary.jane", "jean-luc": "jean-luc", "анна": "анна", "ben小明": "ben小明", "น้ำ": "น้ำ", "ㅋㅋ": "ㅋㅋ", "𝐛𝐨𝐛": "bob",
		} {
			kit.Equal(t, wanted, nobody.Must(register, registration(wanted)).Get("register.viewer.user.handle").Str, stored)
		}
		cat := w.User("cat")
		for twin, code := range map[string]string{
			"аna": "BAD_USER_INPUT", "\u110F\u110F": "BAD_USER_INPUT", "αna": "BAD_USER_INPUT", "𝛂na": "BAD_USER_INPUT", "𝐚𝐧𝐚": "CONFLICT", "ªna": "CONFLICT", "bob": "CONFLICT", "น้\u0E4D\u0E32": "CONFLICT",
		} {
			nobody.Fails(code, register, registration(twin))
			cat.Fails(code, setProfile, kit.Vars{"input": kit.Vars{"handle": twin}})
		}
		w.CheckIsClean()
	})
}

func TestHandlesAndNamesFromBeforeTheRulesGoOnWorking(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const name = "Ana\nLee"
		plain := w.User("ana")
		importLines(t, w, importer.Follows, "аna 𝐚𝐧𝐚")
		for _, handle := range []string{"аna", "𝐚𝐧𝐚"} {
			old := w.SignIn(handle)
			account := id.User.Parse(old.ID)
			stored := w.App().Shards.For(account.Slot()).User.Update().Where(shard.Keyed(user.FieldID, account))
			kit.Equal(t, "storing the name", stored.SetDisplayName(name).Exec(t.Context()), nil)

			again := old.Must(setProfile, kit.Vars{"input": kit.Vars{"handle": handle, "displayName": name}})
			kit.Equal(t, "sent again", kit.Strings(again.Get("updateProfile.[handle,displayName]")), []string{handle, name})
			old.Fails("BAD_USER_INPUT", setProfile, kit.Vars{"input": kit.Vars{"displayName": name + "!"}})
			kit.Equal(t, "mentioned", mentionsIn(plain, plain.Post("@"+handle)), []string{handle})
			kit.Equal(t, "found", plain.Must(`query($handle: String) { user(handle: $handle) { id } }`, kit.Vars{"handle": handle}).Get("user.id").Str, old.ID)
		}
		plain.Must(rename, kit.Vars{"handle": "anabel"})
		w.Client("").Fails("CONFLICT", register, registration("𝐚𝐧𝐚"))
	})
}

func TestSigningInAndSearchingIgnoreTheAtSignAndSpaces(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ada, bob := w.User("ada"), w.User("bob")
		ada.Follow(bob)
		for _, typed := range []string{"@ada", "ada ", " ＠ADA\u200E", "\u00A0ada\n"} {
			kit.Equal(t, typed, w.Client("").Must(signInAs, kit.Vars{"as": typed, "password": kit.Password}).Get("logIn.viewer.user.handle").Str, "ada")
			found := bob.Must(`query($q: String!) { searchUsers(query: $q) { nodes { handle } } viewer { user { followers(search: $q) { nodes { handle } } } } }`, kit.Vars{"q": typed})
			kit.Equal(t, "searches", found.Get("[searchUsers.nodes,viewer.user.followers.nodes]").Raw, `[[{"handle":"ada"}],[{"handle":"ada"}]]`)
		}
		kit.Equal(t, "the sign alone", bob.Must(`{ searchUsers(query: " @") { nodes { id } } }`, nil).Get("searchUsers.nodes.#").Int(), 0)
	})
}
