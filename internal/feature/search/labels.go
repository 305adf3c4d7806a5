package search

import (
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/fulltext"
)

// Each document names the widest group that could see its post, and a query names the groups that the viewer is in. So
// strangers' hidden posts are never candidates. The labels depend on no relation, so a follow or a block reindexes nothing.

func everyone() fulltext.Token                 { return fulltext.Label("everyone", 0) }
func only(user id.ID) fulltext.Token           { return fulltext.Label("only", user) }
func followersOf(user id.ID) fulltext.Token    { return fulltext.Label("followers", user) }
func membersOf(community id.ID) fulltext.Token { return fulltext.Label("members", community) }
func writtenBy(user id.ID) fulltext.Token      { return fulltext.Label("author", user) }
func writtenIn(community id.ID) fulltext.Token { return fulltext.Label("community", community) }

// documentOf takes nil for a post that does not exist. in is the post's community, if it has one.
func documentOf(target id.ID, p *model.Post, in *model.Community) fulltext.Document {
	switch {
	case p == nil || p.Deleted:
		return fulltext.Document{ID: target}
	case in != nil && in.Access == model.AccessOpen:
		return fulltext.NewDocument(target, p.Text, everyone(), writtenBy(p.Author), writtenIn(p.Community))
	case p.Community != 0:
		return fulltext.NewDocument(target, p.Text, membersOf(p.Community), writtenBy(p.Author), writtenIn(p.Community))
	case p.Audience == model.AudiencePublic:
		return fulltext.NewDocument(target, p.Text, everyone(), writtenBy(p.Author))
	case p.Audience == model.AudienceOnlyMe:
		return fulltext.NewDocument(target, p.Text, only(p.Author), writtenBy(p.Author))
	}
	return fulltext.NewDocument(target, p.Text, followersOf(p.Author), writtenBy(p.Author))
}

func (r Request) query() fulltext.Query {
	readers := []fulltext.Token{everyone(), only(r.Viewer), followersOf(r.Viewer)}
	for user, standing := range r.Circle {
		if standing.Has(model.Following) && r.Community == nil && (r.Author == nil || *r.Author == user) {
			readers = append(readers, followersOf(user))
		}
	}
	for community, membership := range r.Memberships {
		if membership.Status.IsMember() && (r.Community == nil || *r.Community == community) {
			readers = append(readers, membersOf(community))
		}
	}
	var labels []fulltext.Token
	if r.Author != nil {
		labels = append(labels, writtenBy(*r.Author))
	}
	if r.Community != nil {
		labels = append(labels, writtenIn(*r.Community))
	}
	return fulltext.NewQuery(r.Words, readers, labels...)
}
