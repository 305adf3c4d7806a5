package post

import (
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/check/audit"
)

// Invariants returns what holds of the stored posts.
func Invariants() []audit.Invariant {
	return []audit.Invariant{{Name: "posts", Check: audit.Rows{
		Table: audit.ByID(post.Table),
		Refs:  []audit.Ref{{Column: post.FieldAuthorID, Tables: []string{user.Table}, SameSlot: true}},
	}.Check}}
}
