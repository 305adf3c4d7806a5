package test

import (
	"context"
	"fmt"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/fulltext"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/test/kit"
)

// skew inserts skewed data: far more rows for one user or one post than for any other.
type skew struct {
	*kit.World
	start  time.Time
	minted int
}

// id returns a new id, later than all that it returned before, and dated some days ago.
func (s *skew) id(slot id.Slot) id.ID {
	s.minted++
	if s.start.IsZero() {
		s.start = s.Now().Add(-20 * 24 * time.Hour)
	}
	return id.Imported(s.start.Add(time.Duration(s.minted)*time.Second), slot, 0)
}

func (s *skew) users(prefix string, count int) (users []id.ID) {
	s.Insert("users", count, func(n int) kit.Row {
		user, handle := s.id(id.Slot(n)), fmt.Sprint(prefix, s.minted)
		users = append(users, user)
		return kit.Row{"id": user, "slot": user.Slot(), "handle": handle, "handle_key": []byte(handle)}
	})
	return users
}

// relate inserts the owner's relation rows, which give the owner that standing with each of the
// others.
func (s *skew) relate(owner id.ID, standing model.Standing, others []id.ID) {
	s.Insert("relations", len(others), func(n int) kit.Row {
		at, row := s.id(owner.Slot()), kit.Row{"slot": owner.Slot(), "owner_id": owner, "other_id": others[n], "version": 1, "standing": standing}
		for column, bits := range map[string]model.Standing{
			"following_at": model.Following, "follower_at": model.FollowedBy, "friend_at": model.Friends, "requester_at": model.RequestedBy,
			"blocking_at": model.Blocking, "muting_at": model.Muting, "hiding_at": model.Hiding,
		} {
			row[column] = id.ID(0)
			if standing.Has(bits) {
				row[column] = at
			}
		}
		return row
	})
}

// posts writes count posts, oldest first, each by the author that by names.
func (s *skew) posts(audience string, count int, by func(n int) id.ID) (posts []id.ID) {
	s.Insert("posts", count, func(n int) kit.Row {
		author := by(n)
		posts = append(posts, s.id(author.Slot()))
		return kit.Row{"id": posts[n], "slot": author.Slot(), "author_id": author, "text": fmt.Sprint(n), "audience": audience, "like_count": 1}
	})
	return posts
}

// owned writes count rows in one slot, each with an id and the columns that row gives.
func (s *skew) owned(table string, slot id.Slot, count int, row func(n int) kit.Row) {
	s.Insert(table, count, func(n int) kit.Row {
		r := row(n)
		r["slot"] = slot
		if r["id"] == nil {
			r["id"] = s.id(slot)
		}
		return r
	})
}

// like inserts a like of the post by each user, and the author's notification for each.
func (s *skew) like(post, author id.ID, users []id.ID) {
	s.Insert("likes", len(users), func(n int) kit.Row {
		return kit.Row{"slot": post.Slot(), "subject_id": post, "user_id": users[n], "liked_at": s.id(post.Slot())}
	})
	s.owned("notifications", author.Slot(), len(users), func(n int) kit.Row {
		return kit.Row{"recipient_id": author, "seq": s.minted, "kind": "POST_LIKED", "actor_id": users[n], "post_id": post, "comment_id": 0}
	})
}

// communities inserts CLOSED communities, whose owner and only member is the user.
func (s *skew) communities(owner id.ID, count int) (communities []id.ID) {
	s.Insert("communities", count, func(n int) kit.Row {
		communities = append(communities, s.id(id.Slot(n)))
		return kit.Row{
			"id": communities[n], "slot": communities[n].Slot(), "owner_id": owner, "name": "Club", "avatar_id": 0, "avatar_owner_id": 0,
			"access": "CLOSED", "posting": "MEMBERS", "member_count": 1,
		}
	})
	s.Insert("memberships", count, func(n int) kit.Row { return s.membership(communities[n], owner, model.Owner) })
	return communities
}

func (s *skew) membership(in, user id.ID, status model.MemberStatus) kit.Row {
	return kit.Row{"id": s.id(in.Slot()), "slot": in.Slot(), "community_id": in, "user_id": user, "status": int(status), "is_member": status.IsMember(), "muted": false}
}

// join gives the users a status in a community. It does not change the count of members.
func (s *skew) join(in id.ID, status model.MemberStatus, users []id.ID) {
	s.Insert("memberships", len(users), func(n int) kit.Row { return s.membership(in, users[n], status) })
}

// communityPosts writes count posts, oldest first, each in the community that in names.
func (s *skew) communityPosts(author id.ID, count int, in func(n int) id.ID) {
	var posts []id.ID
	s.Insert("posts", count, func(n int) kit.Row {
		posts = append(posts, s.id(in(n).Slot()))
		return kit.Row{"id": posts[n], "slot": in(n).Slot(), "author_id": in(n), "contributor_id": author, "text": fmt.Sprint(n), "audience": "COMMUNITY"}
	})
	s.Insert("contributions", count, func(n int) kit.Row { return kit.Row{"id": posts[n], "slot": posts[n].Slot(), "author_id": author} })
}

// makeSearchable gives each user the last name Lee, and the posts the word "usual" and their documents.
func (s *skew) makeSearchable(users, posts []id.ID) {
	s.Insert("name_keys", len(users), func(n int) kit.Row {
		return kit.Row{"id": users[n], "slot": users[n].Slot(), "user_id": users[n], "name": "lee"}
	})
	s.Insert("search_documents", len(posts), func(n int) kit.Row {
		document := fulltext.NewDocument(posts[n], "usual", fulltext.Label("everyone", 0))
		return kit.Row{"id": posts[n], "slot": posts[n].Slot(), "reader": string(document.Reader), "terms": document.Terms}
	})
	for _, db := range s.App().Shards.All() {
		kit.Must(db.Exec(context.Background(), db.SQL().Update("users").Set("display_name", "Ann Lee").Where(shard.Among("id", users))))
		kit.Must(db.Exec(context.Background(), db.SQL().Update("posts").Set("text", "usual").Where(shard.Among("id", posts))))
	}
}
