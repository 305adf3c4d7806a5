package post

import (
	"github.com/kith/kith/ent/discard"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/repost"
	"github.com/kith/kith/ent/share"
	"github.com/kith/kith/ent/tag"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/store/audit"
)

// invariants returns the checks that `kith check` runs on posts.
func invariants() []audit.Invariant {
	repostCount := audit.Derived{Table: post.Table, Column: post.FieldRepostCount, Truth: audit.Counted(post.Table, repost.Table, repost.FieldOriginalID, "TRUE")}
	return []audit.Invariant{
		{Name: "posts", Check: audit.Owned(post.Table, post.FieldAuthorID, user.Table).Check},
		{Name: "the trash", Check: audit.Owned(discard.Table, discard.FieldID, post.Table).Check},
		{Name: "topics", Check: audit.Owned(tag.Table, tag.FieldPostID, post.Table).Check},
		{Name: "plain reposts", Check: audit.Owned(share.Table, share.FieldID, post.Table).Check},
		{Name: "counted reposts", Check: audit.Owned(repost.Table, repost.FieldOriginalID, post.Table).Check},
		{Name: "repost counts", Check: repostCount.Check},
	}
}
