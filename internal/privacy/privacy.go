// Package privacy decides who may see what. Its functions are pure: they take facts and return a verdict.
// Every standing that they take is the viewer's current standing towards the other user.
package privacy

import (
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// Facts is what the rules know about the viewer. It is loaded once for a whole batch of verdicts.
type Facts struct {
	// Viewer is zero for a reader without a token.
	Viewer id.ID
	Now    time.Time
	Circle model.Circle
	// AllExternalIDs is set for a key and for an admin, and for everyone under --show-external-ids.
	AllExternalIDs bool
}

// SeesPost reports whether the viewer may see a post. The first case that applies decides; docs/privacy.md
// has the table. in is the viewer's place in the post's community, if it has one.
func SeesPost(facts Facts, post *model.Post, author *model.User, in Place) bool {
	toAuthor := facts.Circle[post.Author]
	switch {
	case post.Deleted, !Present(author):
		return false
	case post.Community != 0:
		return seesCommunityPost(in, toAuthor)
	case post.Author == facts.Viewer:
		return true
	case ShutOut(toAuthor):
		return false
	case post.ID < HistoryStart(facts, author):
		return false
	}
	friends := toAuthor.Has(model.Friends)
	switch post.Audience {
	case model.AudiencePublic:
		return OpenTo(facts.Viewer, author, toAuthor)
	case model.AudienceFollowers:
		return toAuthor.Has(model.Following)
	case model.AudienceFriends:
		return friends
	case model.AudienceSelectedFriends:
		return friends && post.Lists(facts.Viewer)
	case model.AudienceFriendsExcept:
		return friends && !post.Lists(facts.Viewer)
	default:
		return false
	}
}

// StrangerSeesPost reports whether a post on a profile is visible to a user who has no relation to its author.
func StrangerSeesPost(now time.Time, post *model.Post, author *model.User) bool {
	return post.Community == 0 && SeesPost(Facts{Now: now}, post, author, Place{})
}

// AdminReadsPost reports whether an admin may read a post in spite of a block. They then see what a stranger would.
func AdminReadsPost(facts Facts, post *model.Post, author *model.User) bool {
	return facts.Circle[post.Author].HasAny(model.Blocking|model.BlockedBy) && StrangerSeesPost(facts.Now, post, author)
}

// InTrash reports whether a post is one of the viewer's deleted ones, which only their trash shows. A post
// there shows its comments, so a community's post needs its community to be readable.
func InTrash(viewer id.ID, post *model.Post, in Place) bool {
	return post.Author == viewer && post.Deleted && (post.Community == 0 || ReadsCommunity(in))
}

// Present reports whether an account, which may be nil, is active. Nobody sees one that is not.
func Present(user *model.User) bool { return user != nil && user.State == model.Active }

// HistoryStart returns the id below which the viewer sees none of an author's posts.
func HistoryStart(facts Facts, author *model.User) id.ID {
	if length := author.HistoryWindow.Length(); length != 0 && author.ID != facts.Viewer {
		return id.First(facts.Now.Add(-length))
	}
	return 0
}

// OpenTo reports whether an account's privacy setting lets the viewer see its lists and public posts. A
// private account shows them only to its owner and its followers.
func OpenTo(viewer id.ID, user *model.User, toUser model.Standing) bool {
	return !user.IsPrivate || user.ID == viewer || toUser.Has(model.Following)
}

// ForEveryone reports whether a post may be spread beyond its author's followers: in a repost, a topic or
// a recommendation. It does not grant access: the viewer must still pass SeesPost.
func ForEveryone(post *model.Post, author *model.User) bool {
	return post.Audience == model.AudiencePublic && !author.IsPrivate
}

// Recommendable reports whether an author's posts may be recommended to the viewer. The author must be
// someone else, whom the viewer neither follows nor mutes, and is not shut out from.
func Recommendable(viewer, author id.ID, toAuthor model.Standing) bool {
	return author != viewer && !toAuthor.HasAny(model.Following|model.Muting) && !ShutOut(toAuthor)
}

// HearsRepostOf reports whether the viewer's feeds include other users' reposts of an author's posts.
// toOriginal is the standing towards that author.
func HearsRepostOf(toOriginal model.Standing) bool { return !toOriginal.Has(model.Muting) }

// SearchesPostsOf reports whether the viewer's searches find an author's posts. It does not grant access.
func SearchesPostsOf(toAuthor model.Standing) bool { return !toAuthor.Has(model.Muting) }

// MayEndSearchPage reports whether a match that the viewer does not get may count towards the limit at which a page is
// cut short. Any other match must leave no trace, however many there are.
func MayEndSearchPage(post *model.Post, toAuthor model.Standing) bool {
	return !post.Deleted && (post.Audience == model.AudiencePublic || toAuthor.Has(model.Following))
}

// SeesPresence reports whether the viewer may know if a user is online.
func SeesPresence(viewer, user id.ID, toUser model.Standing) bool {
	return user == viewer || toUser.Has(model.Friends)
}

// Suggestible reports whether a user may be suggested for the viewer to follow. The viewer must not
// already follow, have asked to follow or mute them, and neither may block the other.
func Suggestible(toUser model.Standing) bool {
	return ListsUser(toUser) && !toUser.HasAny(model.Following|model.Requesting|model.Muting)
}

// ShutOut reports whether the viewer sees none of an author's posts at all.
func ShutOut(toAuthor model.Standing) bool {
	return toAuthor.HasAny(model.Blocking | model.BlockedBy | model.HiddenBy)
}

// AudienceShown returns the audience that the viewer is shown for a post. Only the author learns that a
// post has an audience list: others see FRIENDS.
func AudienceShown(viewer id.ID, post *model.Post) model.Audience {
	if post.Author != viewer && post.Audience.HasList() {
		return model.AudienceFriends
	}
	return post.Audience
}

// SeesExternalID reports whether the viewer may know the external id of an account, a post or a community, and find it by that.
func SeesExternalID(facts Facts, owner id.ID) bool {
	return facts.AllExternalIDs || owner == facts.Viewer
}

// FindsUser reports whether a user exists for the viewer, by id or by handle.
func FindsUser(toUser model.Standing) bool { return !toUser.Has(model.BlockedBy) }

// ListsUser reports whether a user and their comments appear in the lists that the viewer reads.
func ListsUser(toUser model.Standing) bool { return !toUser.HasAny(model.Blocking | model.BlockedBy) }

// SeesComment reports whether the viewer may see a comment. The caller must have checked that they see its
// post.
func SeesComment(comment *model.Comment, toAuthor model.Standing) bool {
	return !comment.Deleted && ListsUser(toAuthor)
}

// Narrowed reports whether a post's MUTUAL_FRIENDS setting limits whose likes and comments the viewer
// sees.
func Narrowed(viewer id.ID, post *model.Post) bool {
	return post.Visibility == model.SeenByMutualFriends && post.Author != viewer
}

// SeesInteraction reports whether a post's interaction visibility lets the viewer see a user's likes and comments
// on it.
func SeesInteraction(viewer id.ID, post *model.Post, user id.ID, toUser model.Standing) bool {
	return !Narrowed(viewer, post) || user == viewer || user == post.Author || toUser.Has(model.Friends)
}

// HearsOfCommentLikes reports whether the viewer gets an event when the likes of a comment on the post change.
// The signal does not say whose like it was, so only a viewer who sees all likes may get it.
func HearsOfCommentLikes(viewer id.ID, post *model.Post) bool { return !Narrowed(viewer, post) }

// StandingShown returns the standing without what the other user keeps secret from the viewer.
func StandingShown(toUser model.Standing) model.Standing { return toUser &^ model.HiddenBy }

// MayInteract reports whether a viewer who sees a post may like it and comment.
func MayInteract(viewer id.ID, post *model.Post, toAuthor model.Standing) bool {
	return post.Policy != model.OpenToFriends || post.Author == viewer || toAuthor.Has(model.Friends)
}

// NotifiedBy reports whether the viewer is notified of what a user does.
func NotifiedBy(toActor model.Standing) bool { return ListsUser(toActor) && !toActor.Has(model.Muting) }

// InFeed reports whether another user's posts belong in the viewer's feed. It does not grant access: each
// post must still pass SeesPost.
func InFeed(scope model.FeedScope, toAuthor model.Standing) bool {
	needed := model.Following
	if scope == model.ScopeFriends {
		needed = model.Friends
	}
	return toAuthor.Has(needed) && !toAuthor.Has(model.Muting) && !ShutOut(toAuthor)
}
