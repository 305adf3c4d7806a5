package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

// These tests are the contract of every search engine. They run on SQLite and MariaDB, and under `make test-cluster`
// on MySQL 8, Vitess and OpenSearch. The model test holds who finds what.

const (
	searchPosts = `query($query: String!, $first: Int, $author: ID, $community: ID) {
		searchPosts(query: $query, first: $first, authorId: $author, communityId: $community) {
			edges { cursor node { text } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }`
	changePost = `mutation($input: UpdatePostInput!) { updatePost(input: $input) { id } }`
)

func textsFound(u *kit.User, vars kit.Vars) []string {
	return kit.Strings(u.Must(searchPosts, vars).Get("searchPosts.edges.#.node.text"))
}

func finds(t *testing.T, u *kit.User, query string, texts ...string) {
	t.Helper()
	kit.Equal(t, u.Handle+" searches for "+query, u.Search(query), append([]string{}, texts...))
}

func TestSearchFindsWordsInAnyScript(t *testing.T) {
	const (
		fox     = "The quick brown fox is ok"
		quick   = "Quick, brown: it’s a to-do"
		cat     = "私は東京で猫を見た"
		apart   = "東、京都"
		mixed   = "用iPhone拍的"
		korean  = "서울에서 맛집을 찾았다"
		thai    = "ฉันชอบกินข้าว"
		accents = "Café in Łódź, ΚΑΦΈΣ, ёлка, Straße"
		hindi   = "मुझे किताब पसंद है"
		wide    = "ＷＩＤＥ ｶﾞｲﾄﾞ soft\u00adware 🎉"
		links   = "Ask @ann about #green_tea or 3.14"
		syntax  = "cats AND dogs NOT near"
		joined  = "Alice’s l'été.Thanks note:_bring_ www.kith.org 👍🏽 ไป\u200bโรงเรียน zero\u200bwidth"
	)
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for _, text := range []string{fox, quick, cat, apart, mixed, korean, thai, accents, hindi, wide, links, syntax, joined} {
			ann.Post(text)
		}
		w.Index()
		for query, texts := range map[string][]string{
			"quick": {quick, fox}, "quick ok": {fox}, "OK  QUICK": {fox}, "quick absent": nil, "qui": nil, "a": {quick}, "the": {fox},
			`"quick brown"`: {quick, fox}, `"brown quick"`: nil, `"quick fox"`: nil, "“brown fox” ok": {fox}, "“fox brown”": nil, `"fox quick`: {fox},
			"it's": {quick}, "to-do": {quick},
			"猫": {cat}, "東京": {cat}, "東京で猫": {cat}, "東": {apart, cat}, "京東": nil, "東京都": nil, "東 京都": {apart}, "猫 私": {cat},
			"iphone": {mixed}, "iPhone拍": {mixed}, `"用iphone拍"`: {mixed}, `"iphone用"`: nil,
			"서울": {korean}, "맛": {korean}, `"에서 맛집"`: {korean}, "서맛": nil, "กิน": {thai}, "ข้าว": {thai}, "ขาว": nil,
			"cafe": {accents}, "CAFE\u0301": {accents}, "lodz": {accents}, "καφες": {accents}, "елка": {accents}, "strasse": {accents},
			"किताब": {hindi}, "कताब": nil,
			"wide": {wide}, "ガイド": {wide}, "カイト": nil, "software": {wide}, "🎉": {wide},
			"@ann": {links}, "#green_tea": {links}, "3.14": {links}, "14": nil,
			"alice": {joined}, "aliceʼs": {joined}, "s'alice": nil, "ete thanks": {joined}, "bring": {joined}, "kith.org": {joined}, "org.kith": nil,
			"👍": {joined}, "ไปโรงเรียน": {joined}, "width": {joined},
			// Nothing but quotation marks is an operator, in any engine's syntax.
			"cats AND dogs": {syntax}, "cats OR fox": nil, "cats NOT dogs": {syntax}, "cats -dogs": {syntax}, "+cats (dogs)": {syntax}, "cat*": nil,
			"NEAR(cats dogs)": {syntax}, "terms: cats": nil, `cats') -- \`: {syntax}, "^cats~ %": {syntax}, "cats\x00dogs": {syntax},
			"": nil, "  ": nil, `""`: nil, "?!": nil,
		} {
			finds(t, ann, query, texts...)
		}
		w.CheckIsClean()
	}, kit.PostSearch)
}

func TestSearchRefusesALongQuery(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		tenWords, longest := "a b c d e f g h i j", strings.Repeat("猫犬", 50)
		ann.Post(tenWords)
		ann.Post(strings.Repeat("猫犬", 2500))
		w.Index()
		finds(t, ann, tenWords, tenWords)
		finds(t, ann, longest, strings.Repeat("猫犬", 2500))
		for query, limit := range map[string]string{tenWords + " k": "10", `"` + tenWords + ` k"`: "10", longest + "猫": "100"} {
			refusal := ann.Fails("LIMIT_EXCEEDED", searchPosts, kit.Vars{"query": query})
			kit.Equal(t, "the refusal", refusal.Get("extensions.[field,limit]").Raw, `["query",`+limit+`]`)
		}
		w.Client("").Fails("UNAUTHENTICATED", searchPosts, kit.Vars{"query": "a"})
	}, kit.PostSearch)
}

func TestSearchNarrowsToAnAuthorOrACommunity(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Follow(bob)
		club := ann.Found("SECRET", bob)
		ann.Post("tea 1")
		bob.PostTo("FOLLOWERS", "tea 2")
		ann.PostIn(club, "tea 3")
		bob.PostIn(club, "tea 4")
		w.Index()
		kit.Equal(t, "by bob", textsFound(ann, kit.Vars{"query": "tea", "author": bob.ID}), []string{"tea 4", "tea 2"})
		kit.Equal(t, "in the club", textsFound(ann, kit.Vars{"query": "tea", "community": club}), []string{"tea 4", "tea 3"})
		kit.Equal(t, "by ann there", textsFound(bob, kit.Vars{"query": "tea", "community": club, "author": ann.ID}), []string{"tea 3"})
		outsider := w.User("cat")
		nothing := outsider.Must(searchPosts, kit.Vars{"query": "absent"}).Raw
		for _, vars := range []kit.Vars{{"community": club}, {"community": "nonsense"}, {"author": "nonsense"}} {
			vars["query"] = "tea"
			kit.Equal(t, fmt.Sprint(vars), outsider.Must(searchPosts, vars).Raw, nothing)
		}
	}, kit.PostSearch)
}

func TestSearchFindsANewPostWithoutBeingAsked(t *testing.T) {
	kit.Run(t, func(_ *testing.T, w *kit.World) {
		ann := w.User("ann")
		w.Index() // OpenSearch cannot be searched until its index is made.
		ann.Post("fresh")
		w.Eventually("the post is found", func() bool { return slices.Equal(ann.Search("fresh"), []string{"fresh"}) })
	}, kit.PostSearch)
}

// pauseIndexer takes the lock that every indexer needs.
func pauseIndexer(t *testing.T, w *kit.World) (resume func()) {
	w.Eventually("the indexers are paused", func() bool {
		resume, _ = w.App().Shards.Lock(t.Context(), "search-index")
		return resume != nil
	})
	return resume
}

func TestSearchGivesNothingAwayWhileTheIndexerIsPaused(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		club := ann.Found("OPEN")
		narrowed, edited, deleted := ann.Post("secret 1"), ann.Post("secret 2"), ann.Post("secret 3")
		ann.PostIn(club, "secret 4")
		w.Index()
		finds(t, bob, "secret", "secret 4", "secret 3", "secret 2", "secret 1")

		resume := pauseIndexer(t, w)
		ann.Must(changePost, kit.Vars{"input": kit.Vars{"id": narrowed, "audience": "ONLY_ME"}})
		ann.Must(changePost, kit.Vars{"input": kit.Vars{"id": edited, "text": "harmless"}})
		ann.With("deletePost", deleted, "")
		ann.Must(editCommunity, kit.Vars{"input": kit.Vars{"id": club, "access": "CLOSED"}})
		kit.Equal(t, "bob's answer", bob.Must(searchPosts, kit.Vars{"query": "secret"}).Raw, bob.Must(searchPosts, kit.Vars{"query": "absent"}).Raw)
		finds(t, ann, "secret", "secret 4", "secret 1")
		finds(t, bob, "harmless")

		resume()
		ann.With("restorePost", deleted, "{ id }")
		w.Index()
		finds(t, bob, "harmless", "harmless")
		finds(t, bob, "secret", "secret 3")
		finds(t, ann, "secret", "secret 4", "secret 3", "secret 1")
		w.CheckIsClean()
	}, kit.PostSearch)
}

// importPosts imports count posts of one text, a second apart, from the start of a day in 2024.
func importPosts(t *testing.T, w *kit.World, day, count int, author, audience, community, text string) {
	t.Helper()
	lines := []string{"id,author,audience,community_id,text,created_at"}
	for n := range count {
		lines = append(lines, fmt.Sprintf("%d-%d,%s,%s,%s,%s,2024-01-%02dT%02d:%02d:%02dZ", day, n, author, audience, community, text, day, n/3600, n/60%60, n%60))
	}
	kit.Equal(t, "the posts imported", importLines(t, w, importer.Posts, lines...).Added, count)
}

// importClub imports the community that has the id "club" in files.
func importClub(t *testing.T, w *kit.World, owner *kit.User, access string) string {
	importLines(t, w, importer.Communities, communitiesHeader, "club,Club,"+owner.Handle+","+access)
	return importedCommunity(owner, "club")
}

func TestHiddenMatchesLeaveNoTraceInASearch(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		if testing.Short() {
			t.Skip("it needs thousands of posts, which take minutes under the race detector")
		}
		ann, bob, troll, star := w.User("ann"), w.User("bob"), w.User("troll"), w.User("star")
		club := importClub(t, w, ann, "OPEN")
		troll.Join(club)
		troll.Relate("block", bob)
		star.SetPrivacy("isPrivate", true)
		importPosts(t, w, 10, 1, "ann", "PUBLIC", "", "tea for two")
		w.Index()
		answers := func() (raw []string) {
			for _, query := range []string{"tea", `"tea for"`, "two tea"} {
				raw = append(raw, bob.Must(searchPosts, kit.Vars{"query": query, "first": 1}).Raw)
			}
			return raw
		}
		before := answers()

		// Strangers' posts for followers, and those of a community, never count towards the 2,000.
		importPosts(t, w, 11, 2100, "ann", "FOLLOWERS", "", "tea for two")
		importPosts(t, w, 12, 2100, "troll", "PUBLIC", "club", "tea for two")
		importPosts(t, w, 13, 200, "star", "PUBLIC", "", "tea for two")
		importPosts(t, w, 9, 200, "star", "PUBLIC", "", "tea for two")
		w.Index()
		kit.Equal(t, "the answers", answers(), before)
		kit.Equal(t, "what bob finds", textsFound(bob, kit.Vars{"query": "tea"}), []string{"tea for two"})

		importPosts(t, w, 14, 1900, "star", "PUBLIC", "", "tea for two")
		w.Index()
		page := bob.Must(searchPosts, kit.Vars{"query": "tea"}).Get("searchPosts")
		kit.Equal(t, "a page past 2,000 hidden public matches", page.Get("[edges,pageInfo.hasNextPage]").Raw, "[[],true]")
		finds(t, bob, "tea", "tea for two")
	}, kit.PostSearch)
}

// On MySQL these words are older than the latest documents, which are read without the index.
func TestSearchFindsOldPostsBehindManyNewer(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for day, text := range []string{"rare common 東京", "common rare", "usual common", "京東 common"} {
			importPosts(t, w, day+1, 1, "ann", "PUBLIC", "", text)
		}
		importPosts(t, w, 10, kit.Fewer(2100), "ann", "PUBLIC", "", "common usual 京東")
		ann.Post("rare")
		w.Index()
		finds(t, ann, "rare", "rare", "common rare", "rare common 東京")
		finds(t, ann, "common rare", "common rare", "rare common 東京")
		finds(t, ann, `"rare common"`, "rare common 東京")
		finds(t, ann, `"usual common"`, "usual common")
		finds(t, ann, "東京", "rare common 東京")
	}, kit.PostSearch)
}
