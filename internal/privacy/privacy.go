// Package privacy decides who may see what. Its functions are pure, from facts to
// a verdict; each standing is the viewer's, towards the other user, as it is now.
package privacy

import (
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
)

// SeesPost decides by the first line that applies; docs/privacy.md has the table.
func SeesPost(viewer id.ID, post *model.Post, toAuthor model.Standing) bool {
	switch {
	case post.Deleted:
		return false
	case post.Author == viewer:
		return true
	case ShutOut(toAuthor):
		return false
	}
	friends := toAuthor.Has(model.Friends)
	switch post.Audience {
	case model.AudiencePublic:
		return true
	case model.AudienceFollowers:
		return toAuthor.Has(model.Following)
	case model.AudienceFriends:
		return friends
	case model.AudienceSelectedFriends:
		return friends && post.Lists(viewer)
	case model.AudienceFriendsExcept:
		return friends && !post.Lists(viewer)
	default:
		return false
	}
}

// ShutOut reports whether the viewer sees none of an author's posts at all.
func ShutOut(toAuthor model.Standing) bool {
	return toAuthor.HasAny(model.Blocking | model.BlockedBy | model.HiddenBy)
}

// AudienceShown keeps from others that a post has an audience list.
func AudienceShown(viewer id.ID, post *model.Post) model.Audience {
	if post.Author != viewer && post.Audience.HasList() {
		return model.AudienceFriends
	}
	return post.Audience
}

// FindsUser reports whether a user exists for the viewer, by id or by handle.
func FindsUser(toUser model.Standing) bool { return !toUser.Has(model.BlockedBy) }

// ListsUser reports whether a user, and what they comment, appears in lists.
func ListsUser(toUser model.Standing) bool { return !toUser.HasAny(model.Blocking | model.BlockedBy) }

// SeesComment decides for a comment on a post that the viewer sees.
func SeesComment(comment *model.Comment, toAuthor model.Standing) bool {
	return !comment.Deleted && ListsUser(toAuthor)
}

// HearsFrom reports whether the viewer is told of what a user does.
func HearsFrom(toActor model.Standing) bool { return ListsUser(toActor) && !toActor.Has(model.Muting) }

// InFeed reports whether another user's posts belong in the viewer's feed. It is
// no permission: each of them still has to pass SeesPost.
func InFeed(scope model.FeedScope, toAuthor model.Standing) bool {
	needed := model.Following
	if scope == model.ScopeFriends {
		needed = model.Friends
	}
	return toAuthor.Has(needed) && !toAuthor.Has(model.Muting) && !ShutOut(toAuthor)
}
