package stream

import (
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/view"
)

// mostCaughtUp is how many posts a stream fetches of a community that the viewer has just joined.
const mostCaughtUp = 100

// joinedCommunities is a source that adds the new posts of the viewer's communities to a listener's signals. It
// listens to each community, so a post costs a server work only for the members who are connected to it. Muted
// communities are listened to as well, so that no post can slip between an unmute and the listening.
type joinedCommunities struct {
	*Streams
	lens     *view.Lens
	listener *pubsub.Listener
	// heard holds the communities that are listened to. It is nil until follow has run.
	heard map[id.ID]bool
}

// Next implements source.
func (j *joinedCommunities) Next(ctx context.Context) (cache.Change, bool, error) {
	signals, gap, err := j.listener.Next(ctx)
	isChange := func(s cache.Signal) bool { return s.Key.Kind == cache.Memberships }
	if !slices.ContainsFunc(signals, isChange) {
		return signals, gap, err
	}
	missed, err := j.follow(ctx)
	return append(slices.DeleteFunc(signals, isChange), missed...), gap, err
}

// follow listens to the communities that the viewer is a member of now. It returns a signal for each post that was
// written between their joining one and this call.
func (j *joinedCommunities) follow(ctx context.Context) (missed cache.Change, err error) {
	access := j.gate.Access(j.lens.Renewed())
	if err := access.Authenticate(ctx); err != nil {
		return nil, err
	}
	memberships, err := access.Memberships(ctx)
	if err != nil {
		return nil, err
	}
	earlier := j.heard
	j.heard = make(map[id.ID]bool, len(memberships))
	var added []cache.Key
	var sinceJoining []model.Range
	for community, m := range memberships {
		j.heard[community] = m.Status.IsMember()
		if m.Status.IsMember() && !earlier[community] {
			added = append(added, cache.CommunityPost.Of(community))
			sinceJoining = append(sinceJoining, model.Range{Owner: community, Above: m.ID, Below: id.Max, Ascending: true, Limit: mostCaughtUp})
		}
	}
	j.hub.Add(j.listener, added...)
	var left []cache.Key
	for community, wasMember := range earlier {
		if wasMember && !j.heard[community] {
			left = append(left, cache.CommunityPost.Of(community))
		}
	}
	j.hub.Remove(j.listener, left...)
	if earlier == nil {
		return nil, nil
	}
	runs, err := j.features.Posts.ScanTimelines(ctx, post.AnyKind, sinceJoining)
	for _, run := range runs {
		for _, entry := range run.Entries {
			missed = append(missed, cache.Signal{Key: cache.CommunityPost.Of(entry.Author), Subject: entry.Item})
		}
		if run.More {
			err = ErrMissedEvents()
		}
	}
	return missed, err
}
