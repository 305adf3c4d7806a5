package importfile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kith/kith/internal/model"
)

// Community is a community under the file's own ID.
type Community struct {
	Line                         int
	ID, Owner, Name, Description string
	Access                       model.CommunityAccess
	Posting                      model.CommunityPosting
	Custom                       string
	// CreatedAt is zero if the row has no date.
	CreatedAt time.Time
	Deleted   bool
}

// Membership gives User a status in the community with the file's own id CommunityID.
type Membership struct {
	Line              int
	CommunityID, User string
	// Status is Outsider if the membership has ended, or was refused.
	Status model.MemberStatus
	// JoinedAt is zero if the row has no date.
	JoinedAt time.Time
}

// OpenCommunities checks a CSV or JSON Lines file of communities.
func OpenCommunities(path string, options Options) (*File[Community], error) {
	// It has no default. OPEN could show what was private, and any other could never be changed to OPEN.
	access := guarded("access", "privacy", "visibility")
	access.required, access.unless = true, []string{"private", opposite + "private"}
	cs := slices.Concat(columns{
		required("id", "community_id", "group_id", "external_id"), required("name", "title"), userColumn(options, "owner", "creator", "created_by", "created_by_id"), access,
		optional("description", "about"), optional("posting"), optional("created_at", "created"), structured("custom"),
	}, flag("private"), flag("deleted"))
	// The first pass over the file fills this, so a community that is listed both ways is deleted, whichever row comes first.
	deleted := map[string]bool{}
	return openTable(path, options, cs, func(r *row) Community {
		if r.flag("deleted") {
			deleted[r.id("id")] = true
		}
		return Community{
			Line: r.line, ID: r.id("id"), Owner: r.user("owner"), Name: r.trimmed("name"), Description: r.trimmed("description"),
			Access: r.access(), Posting: r.posting(), Custom: r.custom(), CreatedAt: r.optionalTime("created_at"), Deleted: deleted[r.id("id")],
		}
	})
}

// access returns the narrowest access that the row's columns name. Products mean different things by "private". It
// is read as SECRET, which shows the least, and which the owner can still change to CLOSED.
func (r *row) access() model.CommunityAccess {
	var named []model.CommunityAccess
	for _, word := range r.words("access") {
		switch word {
		case "OPEN", "PUBLIC":
			named = append(named, model.AccessOpen)
		case "CLOSED":
			named = append(named, model.AccessClosed)
		case "SECRET", "PRIVATE", "HIDDEN":
			named = append(named, model.AccessSecret)
		default:
			r.fail(fmt.Sprintf("access %s is not OPEN, CLOSED or SECRET", quote(word)))
		}
	}
	switch {
	case r.flag("private"):
		return model.AccessSecret
	case len(named) > 0:
		return slices.MaxFunc(named, model.CommunityAccess.Compare)
	case len(r.words("private"))+len(r.words(opposite+"private")) == 0:
		r.fail("access is missing")
	}
	return model.AccessOpen
}

func (r *row) posting() model.CommunityPosting {
	switch word := constant(r.trimmed("posting")); word {
	case "", "MEMBERS":
	case "MODERATORS":
		return model.ModeratorsPost
	default:
		r.fail(fmt.Sprintf("posting %s is not MEMBERS or MODERATORS", quote(word)))
	}
	return model.MembersPost
}

// OpenMemberships checks a CSV or JSON Lines file of memberships.
func OpenMemberships(path string, options Options) (*File[Membership], error) {
	cs := slices.Concat(columns{
		required("community_id", "community", "group_id", "group", "club_id", "club"), userColumn(options, "user", "member"),
		guarded("role"), guarded("status", "state"), optional("joined_at", "joined", "join_date", "created_at", "created"),
		guarded("invited", "is_invited"), // It is no flag, since a member keeps their invited_at.
	}, flag("pending"), flag("banned"), flag("deleted", "left", "removed", "kicked", "ended"))
	cs[cs.index(opposite+"deleted")] = guarded(opposite+"deleted", "is_member")
	ended := endedMemberships{}
	return openTable(path, options, cs, func(r *row) Membership {
		m := Membership{Line: r.line, CommunityID: r.id("community_id"), User: r.user("user"), Status: r.memberStatus(), JoinedAt: r.optionalTime("joined_at")}
		key := [2]string{m.CommunityID, m.User}
		if !options.ByExternalID {
			key[1] = strings.ToLower(m.User)
		}
		m.Status = ended.settle(key, m)
		return m
	})
}

// endedMemberships has the date of the latest row that ends a membership, by community and user. The first pass over a
// file fills it, so the order of the rows does not matter.
type endedMemberships map[[2]string]time.Time

// settle returns a row's status in the light of the file's other rows. A user who has left stays out, unless the
// dates show that they came back.
func (e endedMemberships) settle(key [2]string, m Membership) model.MemberStatus {
	switch date, hasEnded := e[key]; {
	case m.Status == model.Outsider && m.JoinedAt.IsZero():
		e[key] = time.Now()
	case m.Status == model.Outsider && m.JoinedAt.After(date):
		e[key] = m.JoinedAt
	case m.Status != model.Banned && hasEnded && !m.JoinedAt.After(date):
		return model.Outsider
	}
	return m.Status
}

// memberStatus reads the role and the status together, since some products keep both in one column. Whatever keeps a user
// out wins over their role, and a ban wins over all else.
func (r *row) memberStatus() model.MemberStatus {
	var named []model.MemberStatus
	for _, word := range append(r.words("role"), r.words("status")...) {
		status, known := memberWord(word)
		if !known {
			r.fail(fmt.Sprintf("%s is no role or status such as owner, moderator, member, pending, invited, banned or left", quote(word)))
		}
		named = append(named, status)
	}
	flagged := map[model.MemberStatus]bool{
		model.Banned: r.flag("banned"), model.Outsider: r.flag("deleted"), model.Requested: r.flag("pending"), model.Invited: r.flag("invited"),
	}
	for _, status := range []model.MemberStatus{model.Banned, model.Outsider, model.Requested, model.Invited, model.Owner, model.Moderator} {
		if flagged[status] || slices.Contains(named, status) {
			return status
		}
	}
	return model.Member
}

func memberWord(word string) (status model.MemberStatus, known bool) {
	switch word {
	case "OWNER", "CREATOR":
		return model.Owner, true
	case "MODERATOR", "MOD", "ADMIN", "ADMINISTRATOR":
		return model.Moderator, true
	case "MEMBER", "USER", "ACTIVE", "ACCEPTED", "APPROVED", "CONFIRMED", "JOINED":
		return model.Member, true
	case "INVITED":
		return model.Invited, true
	case "PENDING", "REQUESTED", "WAITING":
		return model.Requested, true
	case "BANNED", "BLOCKED":
		return model.Banned, true
	case "LEFT", "REMOVED", "KICKED", "REJECTED", "DECLINED", "DELETED", "INACTIVE":
		return model.Outsider, true
	}
	return model.Outsider, false
}
