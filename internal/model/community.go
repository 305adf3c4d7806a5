package model

import (
	"io"
	"slices"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
)

// Community is a community as stored, whoever may see it.
type Community struct {
	ID, Owner   id.ID
	Name        string
	Description *string
	Avatar      id.ID
	Access      CommunityAccess
	Posting     CommunityPosting
	Custom      custom.Data
	// ExternalID is its id in the operator's own product, or "".
	ExternalID string
	Deleted    bool
}

// MemberStatus is what a user is to a community. The values are stored, and from Member up they rise with the
// user's rights.
type MemberStatus uint8

// The statuses.
const (
	Outsider MemberStatus = iota
	Banned
	Requested
	Invited
	Member
	Moderator
	Owner
)

// IsMember reports whether the user has joined, in any role.
func (s MemberStatus) IsMember() bool { return s >= Member }

// Role returns a member's role, and "" for anyone else.
func (s MemberStatus) Role() CommunityRole {
	return [...]CommunityRole{Member: RoleMember, Moderator: RoleModerator, Owner: RoleOwner}[s]
}

// Membership is one user's place in one community. The zero value is an outsider's.
type Membership struct {
	// ID says when the user joined, asked, was invited or was banned. A change of role keeps it.
	ID     id.ID
	Status MemberStatus
	Muted  bool
}

// Memberships holds a user's place in each community in which they are not an outsider.
type Memberships map[id.ID]Membership

// CommunityRole is the API's name for a member's status.
type CommunityRole string

// The roles.
const (
	RoleOwner     CommunityRole = "OWNER"
	RoleModerator CommunityRole = "MODERATOR"
	RoleMember    CommunityRole = "MEMBER"
)

// Status returns the status of a member who has the role.
func (r CommunityRole) Status() MemberStatus {
	return map[CommunityRole]MemberStatus{RoleOwner: Owner, RoleModerator: Moderator, RoleMember: Member}[r]
}

// MarshalGQL writes the value.
func (r CommunityRole) MarshalGQL(w io.Writer) { writeEnum(w, r) }

// UnmarshalGQL reads the value.
func (r *CommunityRole) UnmarshalGQL(value any) error {
	return readEnum(r, "role", value, RoleOwner, RoleModerator, RoleMember)
}

// CommunityAccess says who finds a community, reads it and joins it.
type CommunityAccess string

// The values, as the API and the database spell them.
const (
	AccessOpen   CommunityAccess = "OPEN"
	AccessClosed CommunityAccess = "CLOSED"
	AccessSecret CommunityAccess = "SECRET"
)

// Compare orders the values from the widest to the narrowest.
func (a CommunityAccess) Compare(b CommunityAccess) int {
	widestFirst := []CommunityAccess{AccessOpen, AccessClosed, AccessSecret}
	return slices.Index(widestFirst, a) - slices.Index(widestFirst, b)
}

// MarshalGQL writes the value.
func (a CommunityAccess) MarshalGQL(w io.Writer) { writeEnum(w, a) }

// UnmarshalGQL reads the value.
func (a *CommunityAccess) UnmarshalGQL(value any) error {
	return readEnum(a, "access", value, AccessOpen, AccessClosed, AccessSecret)
}

// CommunityPosting says which of a community's members may post.
type CommunityPosting string

// The values, as the API and the database spell them.
const (
	MembersPost    CommunityPosting = "MEMBERS"
	ModeratorsPost CommunityPosting = "MODERATORS"
)

// MarshalGQL writes the value.
func (p CommunityPosting) MarshalGQL(w io.Writer) { writeEnum(w, p) }

// UnmarshalGQL reads the value.
func (p *CommunityPosting) UnmarshalGQL(value any) error {
	return readEnum(p, "posting", value, MembersPost, ModeratorsPost)
}
