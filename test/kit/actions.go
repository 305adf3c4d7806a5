package kit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"
)

// Equal fails the test unless the values are equal. A nil slice or map equals an empty one.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Relate sends one of the mutations that take a userId, such as follow or block.
func (u *User) Relate(mutation string, others ...*User) {
	u.world.t.Helper()
	for _, other := range others {
		u.Must(fmt.Sprintf(`mutation($id: ID!) { %s(userId: $id) { id } }`, mutation), Vars{"id": other.ID})
	}
}

// Follow follows the others.
func (u *User) Follow(others ...*User) {
	u.world.t.Helper()
	u.Relate("follow", others...)
}

// Befriend follows the others, who follow back.
func (u *User) Befriend(others ...*User) {
	u.world.t.Helper()
	for _, other := range others {
		u.Follow(other)
		other.Follow(u)
	}
}

// SetPrivacy sends updatePrivacy with one setting.
func (u *User) SetPrivacy(setting string, value any) {
	u.world.t.Helper()
	u.Must(`mutation($input: UpdatePrivacyInput!) { updatePrivacy(input: $input) { id } }`, Vars{"input": Vars{setting: value}})
}

// Leave deletes the account.
func (u *User) Leave() {
	u.world.t.Helper()
	u.Must(`mutation($password: String) { deleteAccount(password: $password) }`, Vars{"password": Password})
}

// Post writes a PUBLIC post and returns its id.
func (u *User) Post(text string) string {
	u.world.t.Helper()
	return u.PostTo("PUBLIC", text)
}

// PostTo writes a post for an audience and returns its id.
func (u *User) PostTo(audience, text string, listed ...*User) string {
	u.world.t.Helper()
	ids := []string{}
	for _, other := range listed {
		ids = append(ids, other.ID)
	}
	return u.Must(`mutation($input: CreatePostInput!) { createPost(input: $input) { id } }`,
		Vars{"input": Vars{"text": text, "audience": audience, "audienceUserIds": ids}}).Get("createPost.id").String()
}

// PostMany writes count posts, twenty to a request, and returns their texts newest first.
func (u *User) PostMany(audience, prefix string, count int) []string {
	u.world.t.Helper()
	texts := make([]string, count)
	for n := range texts {
		texts[n] = fmt.Sprint(prefix, n+1)
	}
	for chunk := range slices.Chunk(texts, 20) {
		var fields []byte
		for n, text := range chunk {
			fields = fmt.Appendf(fields, "p%d: createPost(input: {text: %q, audience: %s}) { id } ", n, text, audience)
		}
		u.Must("mutation {"+string(fields)+"}", nil)
	}
	slices.Reverse(texts)
	return texts
}

// With sends a mutation that takes an id, such as likePost, and returns the selected fields of its
// result.
func (u *User) With(mutation, id, selection string) gjson.Result {
	u.world.t.Helper()
	return u.Must(fmt.Sprintf(`mutation($id: ID!) { result: %s(id: $id) %s }`, mutation, selection), Vars{"id": id}).Get("result")
}

// Like likes a post.
func (u *User) Like(post string) {
	u.world.t.Helper()
	u.With("likePost", post, "{ id }")
}

// Comment adds a comment to a post and returns its id. replyTo optionally names the comment that it
// replies to.
func (u *User) Comment(post, text string, replyTo ...string) string {
	u.world.t.Helper()
	input := Vars{"postId": post, "text": text}
	if len(replyTo) > 0 {
		input["replyToId"] = replyTo[0]
	}
	return u.Must(`mutation($input: AddCommentInput!) { addComment(input: $input) { id } }`, Vars{"input": input}).Get("addComment.id").String()
}

// Read returns the selected fields of a post.
func (u *User) Read(post, selection string) gjson.Result {
	u.world.t.Helper()
	return u.Must(`query($id: ID!) { post(id: $id) `+selection+` }`, Vars{"id": post}).Get("post")
}

// Pages walks a connection to its end and returns one field of each page's nodes.
// The query takes $after, and path leads to the connection.
func (u *User) Pages(query, path, field string) (pages [][]string) {
	u.world.t.Helper()
	for vars := (Vars{}); ; {
		list := u.Must(query, vars).Get(path)
		pages = append(pages, Strings(list.Get("nodes.#."+field)))
		if !list.Get("pageInfo.hasNextPage").Bool() {
			return pages
		}
		vars["after"] = list.Get("pageInfo.endCursor").String()
	}
}

const pageInfo = " pageInfo { hasNextPage endCursor } "

// FeedPages returns the texts of the whole feed, page by page.
func (u *User) FeedPages(scope string, size int) [][]string {
	u.world.t.Helper()
	return u.Pages(fmt.Sprintf(`query($after: String) { feed(scope: %s, first: %d, after: $after) { nodes { text } %s } }`, scope, size, pageInfo), "feed", "text")
}

// Feed returns the texts of the whole feed, read in pages of size.
func (u *User) Feed(size int) []string {
	u.world.t.Helper()
	return slices.Concat(u.FeedPages("FOLLOWING", size)...)
}

// FeedBackwards returns the same list, read from its oldest end.
func (u *User) FeedBackwards(size int) (texts []string) {
	u.world.t.Helper()
	for vars := (Vars{"size": size}); ; {
		feed := u.Must(`query($size: Int, $before: String) {
			feed(last: $size, before: $before) { nodes { text } pageInfo { hasPreviousPage startCursor } } }`, vars).Get("feed")
		texts = append(Strings(feed.Get("nodes.#.text")), texts...)
		if !feed.Get("pageInfo.hasPreviousPage").Bool() {
			return texts
		}
		vars["before"] = feed.Get("pageInfo.startCursor").String()
	}
}

// List returns one field of every item in a list, such as the handles of a user's followers. owner
// is the id of the user, post or viewer that has the list. It reads pages of the given size.
func (u *User) List(owner, list, field string, size int) []string {
	u.world.t.Helper()
	kind, _, _ := strings.Cut(owner, "_")
	query := fmt.Sprintf(`query($after: String) { node(id: %q) { ... on %s { %s(first: %d, after: $after) { nodes { %s } %s } } } }`,
		owner, strings.ToUpper(kind[:1])+kind[1:], list, size, field, pageInfo)
	return slices.Concat(u.Pages(query, "node."+list, field)...)
}

// Notifications returns the user's notifications as "KIND actor", latest first.
func (u *User) Notifications() []string {
	u.world.t.Helper()
	u.world.Settle()
	var notifications []string
	for _, n := range u.Must(`{ viewer { notifications(first: 100) { nodes { kind actor { handle } } } } }`, nil).Get("viewer.notifications.nodes").Array() {
		notifications = append(notifications, n.Get("kind").String()+" "+n.Get("actor.handle").String())
	}
	return notifications
}
