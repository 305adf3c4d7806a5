package feed

import (
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/shard"
)

// Scan returns a range of a feed, or of a part of one.
type Scan = func(context.Context, model.Range) (model.Run, error)

// CommunityKeys is Keys for the part of a feed that comes from communities.
func (s *Service) CommunityKeys(reader id.ID) []cache.Key {
	var sources []id.ID
	if memberships := s.communities.Memberships.Guess(reader); memberships != nil {
		sources = communitiesIn(*memberships)
	}
	return append(cache.Timeline.OfEach(sources), cache.Memberships.Of(reader))
}

func communitiesIn(memberships model.Memberships) []id.ID {
	sources := make([]id.ID, 0, len(memberships))
	for community, m := range memberships {
		if privacy.FeedsFrom(m) {
			sources = append(sources, community)
		}
	}
	return sources
}

// WithCommunities merges the posts of the reader's communities into the part of a feed that comes from profiles.
func (s *Service) WithCommunities(profiles Scan, snapshot *cache.Snapshot, memberships model.Memberships, kind string) Scan {
	sources := communitiesIn(memberships)
	return func(ctx context.Context, span model.Range) (model.Run, error) {
		first, err := profiles(ctx, span)
		if err != nil {
			return model.Run{}, err
		}
		if first.More { // Past its last post, the merged list would have gaps.
			span = span.Before(first.Entries[len(first.Entries)-1].Position)
		}
		var second model.Run
		if kind == post.AnyKind {
			second, err = s.posts.ScanMergedCached(ctx, snapshot, sources, span)
		} else {
			second, err = s.posts.ScanMerged(ctx, sources, kind, span)
		}
		both := shard.Cut(span, slices.Concat(first.Entries, second.Entries))
		both.More = both.More || first.More || second.More
		return both, err
	}
}
