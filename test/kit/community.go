package kit

import "fmt"

// Found makes a community with the user as its owner, brings the members in, and returns its id.
func (u *User) Found(access string, members ...*User) string {
	u.world.t.Helper()
	created := u.Must(`mutation($access: CommunityAccess!) { createCommunity(input: {name: "Club", access: $access}) { id } }`, Vars{"access": access})
	community := created.Get("createCommunity.id").Str
	for _, member := range members {
		u.Manage("inviteToCommunity", community, member, "")
		member.Join(community)
	}
	return community
}

// Join joins a community, or asks to.
func (u *User) Join(community string) {
	u.world.t.Helper()
	u.With("joinCommunity", community, "{ id }")
}

// Managing returns a mutation that takes a community's id and a user's. more has any further arguments.
func Managing(mutation, community string, other *User, more string) string {
	return fmt.Sprintf(`mutation { %s(id: %q, userId: %q %s) { id } }`, mutation, community, other.ID, more)
}

// Manage sends the mutation that Managing returns.
func (u *User) Manage(mutation, community string, other *User, more string) {
	u.world.t.Helper()
	u.Must(Managing(mutation, community, other, more), nil)
}

// PostInCommunity is the mutation that PostIn sends. It takes $in and $text.
const PostInCommunity = `mutation($in: ID!, $text: String!) { createPost(input: {communityId: $in, audience: COMMUNITY, text: $text}) { id } }`

// PostIn writes a post in a community and returns its id.
func (u *User) PostIn(community, text string) string {
	u.world.t.Helper()
	return u.Must(PostInCommunity, Vars{"in": community, "text": text}).Get("createPost.id").Str
}
