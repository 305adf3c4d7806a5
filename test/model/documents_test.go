package model

import "fmt"

// The selections that operations, reads and subscriptions share.
const (
	userInBrief = `{ id handle }`
	userAlone   = `id handle displayName bio gender birthYear area createdAt followerCount followingCount
		relationship { following followedBy friends blocking muting hidingPosts }`
	userInFull = `{ ` + userAlone + ` posts(first: 5) { nodes { id } }
		following { nodes { id } } followers { nodes { id } } friends { nodes { id } } }`

	commentInFull = `{ id text createdAt likeCount viewerHasLiked author ` + userInBrief + ` post { id } replyTo { id text } }`

	postAlone   = `id text audience createdAt editedAt likeCount commentCount viewerHasLiked author ` + userInBrief
	postInBrief = `{ ` + postAlone + ` }`
	postInFull  = `{ ` + postAlone + ` audienceUsers { nodes { id } } likers { nodes { id } } comments { nodes ` + commentInFull + ` } }`

	notificationInFull = `{ id kind isRead createdAt actor ` + userInBrief + ` post { id text } comment { id text } }`
	viewerInFull       = `{ id isAdmin user { ` + userAlone + ` } unreadNotificationCount notifications { nodes ` + notificationInFull + ` } }`

	anyNode = `{ id ... on Viewer { unreadNotificationCount } ... on User { handle } ... on Post ` + postInBrief + `
		... on Comment ` + commentInFull + ` ... on Notification { kind isRead } }`
)

const (
	register      = `mutation($input: RegisterInput!) { register(input: $input) { token viewer ` + viewerInFull + ` } }`
	logIn         = `mutation($identifier: String!, $password: String!) { logIn(identifier: $identifier, password: $password) { token viewer { id user { id } } } }`
	logOut        = `mutation($deviceId: ID) { logOut(deviceId: $deviceId) }`
	updateProfile = `mutation($input: UpdateProfileInput!) { updateProfile(input: $input) ` + userInFull + ` }`
	createPost    = `mutation($input: CreatePostInput!) { createPost(input: $input) ` + postInFull + ` }`
	updatePost    = `mutation($input: UpdatePostInput!) { updatePost(input: $input) ` + postInFull + ` }`
	addComment    = `mutation($input: AddCommentInput!) { addComment(input: $input) ` + commentInFull + ` }`
	markRead      = `mutation($upTo: String, $kinds: [NotificationKind!]) { markNotificationsRead(upTo: $upTo, kinds: $kinds) ` + viewerInFull + ` }`

	readViewer = `{ viewer ` + viewerInFull + ` }`
	readUser   = `query($id: ID, $handle: String) { user(id: $id, handle: $handle) ` + userInFull + ` }`
	readPost   = `query($id: ID!) { post(id: $id) ` + postInFull + ` }`
	readNode   = `query($id: ID!) { node(id: $id) ` + anyNode + ` }`
	readNodes  = `query($ids: [ID!]!) { nodes(ids: $ids) ` + anyNode + ` }`

	notificationAdded = `subscription($after: String) { notificationAdded(after: $after) { cursor node ` + notificationInFull + ` } }`
	feedPostAdded     = `subscription($scope: FeedScope!) { feedPostAdded(scope: $scope) { cursor node ` + postInBrief + ` } }`
	postChanged       = `subscription($id: ID!) { postChanged(id: $id) ` + postInBrief + ` }`
	commentAdded      = `subscription($id: ID!) { commentAdded(postId: $id) { cursor node ` + commentInFull + ` } }`
)

func onUser(mutation string) string {
	return fmt.Sprintf(`mutation($id: ID!) { %s(userId: $id) %s }`, mutation, userInFull)
}

func onID(mutation, selection string) string {
	return fmt.Sprintf(`mutation($id: ID!) { %s(id: $id) %s }`, mutation, selection)
}

// list is a document that reads one page of a connection.
type list struct {
	document string
	// path leads from the answer to the connection.
	path string
	// reversible lists take last and before.
	reversible bool
}

const (
	forwardVars, forwardArgs   = `$first: Int, $after: String`, `first: $first, after: $after`
	backwardVars, backwardArgs = `, $last: Int, $before: String`, `, last: $last, before: $before`
)

func connection(node string) string {
	return `{ edges { cursor node ` + node + ` } nodes { id } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } }`
}

// listOf is the list of a user or a post, which $id names.
func listOf(owner, name, node string) list {
	return list{path: "data." + owner + "." + name, document: fmt.Sprintf(
		`query($id: ID!, %s) { %s(id: $id) { %s(%s) %s } }`, forwardVars, owner, name, forwardArgs, connection(node))}
}

var (
	feedList = list{path: "data.feed", reversible: true, document: `query($scope: FeedScope!, ` + forwardVars + backwardVars + `) {
		feed(scope: $scope, ` + forwardArgs + backwardArgs + `) ` + connection(postInBrief) + ` }`}
	commentList = list{path: "data.post.comments", reversible: true, document: `query($id: ID!, ` + forwardVars + backwardVars + `) {
		post(id: $id) { comments(` + forwardArgs + backwardArgs + `) ` + connection(commentInFull) + ` } }`}
	notificationList = list{path: "data.viewer.notifications", document: `query($kinds: [NotificationKind!], ` + forwardVars + `) {
		viewer { unreadNotificationCount(kinds: $kinds) notifications(kinds: $kinds, ` + forwardArgs + `) ` + connection(notificationInFull) + ` } }`}
)
