package importer

// Reason is why a row, or a part of one, was left out.
type Reason string

// The reasons to skip a row, as the summary words them.
const (
	Unreadable       Reason = "unreadable row"
	Deleted          Reason = "the file marks it as deleted"
	BadHandle        Reason = "invalid handle"
	BadValue         Reason = "invalid value"
	BadDate          Reason = "date out of range"
	BadFile          Reason = "unusable file"
	SelfFollow       Reason = "self-follow"
	SameUser         Reason = "both users are the same"
	Blocked          Reason = "one blocks the other"
	FollowLimit      Reason = "follows too many accounts"
	Following        Reason = "a request from someone who follows already"
	HandleTaken      Reason = "handle belongs to an account with another external id"
	ExternalIDTaken  Reason = "external id belongs to an account with another handle"
	UnknownUser      Reason = "unknown user"
	UnknownPost      Reason = "unknown post"
	UnknownCommunity Reason = "unknown community"
	CommunityLimit   Reason = "the user is in too many communities"
	BannedOwner      Reason = "a community's owner cannot be banned"
	UnknownParent    Reason = "reply to an unknown comment"
	ForeignParent    Reason = "reply to a comment on another post"
	DuplicateID      Reason = "id already imported with other content"
)

// The reasons to import a row without one of its parts.
const (
	Cut              Reason = "text cut"
	FieldLeftOut     Reason = "field left out"
	NoAvatar         Reason = "avatar left out"
	NoFiles          Reason = "files not added"
	PhoneTaken       Reason = "phone belongs to another account"
	AccountInUse     Reason = "password and phone not set on an account that has its own way in"
	NotLinked        Reason = "external id not set on an account that has its own way in (see --link-existing)"
	HandleKept       Reason = "handle not changed (import this user's other rows --by external-id)"
	JoinDateKept     Reason = "join date not set on an account that existed before"
	StaysFlat        Reason = "existing comment not linked to its parent"
	StaysVisible     Reason = "existing post not narrowed, since it was written or edited in Kith"
	StaysInCommunity Reason = "existing post not taken out of its community"
	SecondOwner      Reason = "made a moderator, since the community has another owner"
	OnlyRestricted   Reason = "only privacy and suspension set, since the external id belongs to another account"
)

// isPartial reports whether the rest of the row was imported.
func (r Reason) isPartial() bool {
	switch r {
	case Cut, FieldLeftOut, NoAvatar, NoFiles, PhoneTaken, AccountInUse, NotLinked, HandleKept, JoinDateKept, StaysFlat, StaysVisible,
		StaysInCommunity, SecondOwner, OnlyRestricted:
		return true
	}
	return false
}
