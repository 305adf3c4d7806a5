package network

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Network is a graph with its content.
type Network struct {
	Graph
	Blocks []Edge
	// Posts are oldest first, and each one's number is its index.
	Posts []Post

	following, followers, postsBy [][]int
}

// Post is a post with its likes and comments.
type Post struct {
	Author int
	// Audience is spelled as in Kith's API.
	Audience   string
	Likers     []int
	Commenters []int
}

// Populate gives every twentieth user a block, and each user postsEach posts: 80% public, 18% for
// followers and 2% private. Followers leave three likes on a post, on average, and a comment on
// every second post.
func Populate(g Graph, postsEach int) *Network {
	n := &Network{Graph: g}
	n.block()
	n.following, n.followers, n.postsBy = make([][]int, g.Users), make([][]int, g.Users), make([][]int, g.Users)
	for _, follow := range n.Follows {
		n.following[follow.From] = append(n.following[follow.From], follow.To)
		n.followers[follow.To] = append(n.followers[follow.To], follow.From)
	}
	random := seeded()
	for number, place := range random.Perm(g.Users * postsEach) {
		post := Post{Author: place % g.Users, Audience: "PUBLIC"}
		if share := random.Float64(); share >= 0.98 {
			post.Audience = "ONLY_ME"
		} else if share >= 0.8 {
			post.Audience = "FOLLOWERS"
		}
		if fans := n.followers[post.Author]; len(fans) > 0 && post.Audience != "ONLY_ME" {
			some := func(count int) (users []int) {
				for range count {
					users = append(users, fans[random.IntN(len(fans))])
				}
				return slices.Compact(slices.Sorted(slices.Values(users)))
			}
			post.Likers, post.Commenters = some(number%7), some(1-number%2)
		}
		n.Posts = append(n.Posts, post)
		n.postsBy[post.Author] = append(n.postsBy[post.Author], number)
	}
	return n
}

// block creates the blocks. It also removes the follows between each two users, as a block in Kith
// does.
func (n *Network) block() {
	apart := map[Edge]bool{}
	for user := 0; user < n.Users; user += 20 {
		if other := (user*7 + 13) % n.Users; other != user && !apart[Edge{user, other}] {
			n.Blocks = append(n.Blocks, Edge{user, other})
			apart[Edge{user, other}], apart[Edge{other, user}] = true, true
		}
	}
	n.Follows = slices.DeleteFunc(slices.Clone(n.Follows), func(e Edge) bool { return apart[e] })
}

// Feed returns the numbers of the newest posts in the viewer's feed.
func (n *Network) Feed(viewer, size int) []int {
	feed := slices.Clone(n.postsBy[viewer])
	for _, author := range n.following[viewer] {
		for _, number := range n.postsBy[author] {
			if n.Posts[number].Audience != "ONLY_ME" {
				feed = append(feed, number)
			}
		}
	}
	slices.Sort(feed)
	slices.Reverse(feed)
	return feed[:min(size, len(feed))]
}

// Handle returns a user's handle.
func Handle(user int) string { return fmt.Sprint("user", user) }

// Text returns the 256 characters of a post.
func Text(number int) string {
	return strings.Repeat(fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, number))), 4)
}
