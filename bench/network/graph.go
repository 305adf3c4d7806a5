// Package network generates the users, follows and posts that a benchmark loads, from a fixed seed.
// It also computes the feeds that every server must return for them. Users and posts are identified
// by number.
package network

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/kith/kith/internal/ops/importfile"
)

// Edge is one user's follow or block of another.
type Edge struct{ From, To int }

// Graph is who follows whom among the users from 0 to Users-1.
type Graph struct {
	Users   int
	Follows []Edge
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(42, 42)) }

// ReadGraph reads a graph from any file that `kith import follows` accepts.
func ReadGraph(path string, mutual bool) (Graph, error) {
	file, err := importfile.OpenFollows(path, importfile.Options{})
	if err != nil {
		return Graph{}, err
	}
	numbers := map[string]int{}
	number := func(handle string) int {
		if _, known := numbers[handle]; !known {
			numbers[handle] = len(numbers)
		}
		return numbers[handle]
	}
	var g Graph
	for follow, err := range file.Records() {
		if _, skipped := errors.AsType[*importfile.Skip](err); skipped {
			continue
		} else if err != nil {
			return Graph{}, err
		}
		g.add(number(follow.From), number(follow.To), mutual)
	}
	g.Users = len(numbers)
	return g.tidied(), nil
}

// SkewedGraph makes friendships by preferential attachment, so that a few users
// have a great many. It has about the size of ego-Facebook.
func SkewedGraph() Graph {
	const users, friendsEach = 4000, 22
	g, random := Graph{Users: users}, seeded()
	g.add(0, 1, true)
	for user := 2; user < users; user++ {
		earlier := len(g.Follows)
		for range friendsEach {
			g.add(user, g.Follows[random.IntN(earlier)].To, true)
		}
	}
	return g.tidied()
}

// Times joins several copies of the graph into one. A tenth of the follows point into a randomly
// chosen copy. Each user follows as many users as in the original.
func (g Graph) Times(copies int) Graph {
	larger, random := Graph{Users: copies * g.Users}, seeded()
	for own := range copies {
		for _, follow := range g.Follows {
			other := own
			if random.IntN(10) == 0 {
				other = random.IntN(copies)
			}
			larger.add(own*g.Users+follow.From, other*g.Users+follow.To, false)
		}
	}
	return larger.tidied()
}

func (g *Graph) add(from, to int, mutual bool) {
	g.Follows = append(g.Follows, Edge{from, to})
	if mutual {
		g.Follows = append(g.Follows, Edge{to, from})
	}
}

// tidied drops repeats and self-follows.
func (g Graph) tidied() Graph {
	slices.SortFunc(g.Follows, func(a, b Edge) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	g.Follows = slices.DeleteFunc(slices.Compact(g.Follows), func(e Edge) bool { return e.From == e.To })
	return g
}
