package view

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// A topic's name can give a hidden post away. So a name is only ever taken from a post that the gate has let through.

const topicQueryCharacters = 100

// listedUnderTopics returns the rows of those of the posts that Topic.posts would list, by their ids.
func (l *Lens) listedUnderTopics(ctx context.Context, ids []id.ID) (map[id.ID]*model.Post, error) {
	posts, err := l.listedPosts(ctx, ids, func(p *Post) bool { return privacy.ForEveryone(p.row, p.author.row) })
	rows := map[id.ID]*model.Post{}
	for _, p := range slice.Present(posts) {
		rows[p.row.ID] = p.row
	}
	return rows, err
}

// SearchTopics returns the first topics whose name starts with the query, and that list a post for the viewer.
func (l *Lens) SearchTopics(ctx context.Context, query string, first *int) ([]*Topic, error) {
	size, err := paging.Forwards(first, nil).Size()
	if err = cmp.Or(l.authenticateOptional(ctx, nil), err, text.Characters(topicQueryCharacters).Check("query", query), l.countSearch(ctx)); err != nil {
		return nil, err
	}
	prefix, found := text.FoldTopic(strings.Trim(strings.TrimSpace(query), "#＃")), []*Topic{}
	var after []byte
	for skipped, more := 0, prefix != ""; more && len(found) < size && skipped < paging.MaxSkipped; {
		topics, err := l.gate.features.Posts.TopicsStarting(ctx, prefix, after)
		if err != nil || len(topics) == 0 {
			return found, err
		}
		after, more = topics[len(topics)-1].Key, topics[len(topics)-1].More
		names, err := l.namesOf(ctx, topics)
		if err != nil {
			return nil, err
		}
		for n, name := range names {
			if !strings.HasPrefix(name, prefix) {
				skipped += len(topics[n].Posts)
			} else if len(found) < size {
				found = append(found, &Topic{name, l})
			}
		}
	}
	return found, nil
}

// namesOf returns each topic's name, or "" if it lists no post for the viewer.
func (l *Lens) namesOf(ctx context.Context, topics []post.TopicUses) ([]string, error) {
	names := make([]string, len(topics))
	// Most posts are visible, so one post of each topic is tried before all the others.
	if err := cmp.Or(l.fillNames(ctx, names, topics, 1), l.fillNames(ctx, names, topics, math.MaxInt)); err != nil {
		return nil, err
	}
	if last := len(topics) - 1; names[last] == "" && topics[last].More {
		whole := &Topic{string(topics[last].Key), l}
		page, err := whole.PublicPosts(ctx, paging.Forwards(new(1), nil))
		if err != nil || len(page.Edges) == 0 {
			return names, err
		}
		names[last] = whole.name
	}
	return names, nil
}

// fillNames tries up to that many posts of each topic that has no name yet.
func (l *Lens) fillNames(ctx context.Context, names []string, topics []post.TopicUses, postsEach int) error {
	var ids []id.ID
	for n, topic := range topics {
		if names[n] == "" {
			ids = append(ids, topic.Posts[:min(len(topic.Posts), postsEach)]...)
		}
	}
	listed, err := l.listedUnderTopics(ctx, ids)
	for n, topic := range topics {
		for _, candidate := range topic.Posts {
			if row := listed[candidate]; row != nil {
				names[n] = cmp.Or(names[n], topic.NameIn(row))
			}
		}
	}
	return err
}

// TrendingTopics returns the topics that trend, without those in which the viewer sees too few authors.
func (l *Lens) TrendingTopics(ctx context.Context, first *int) ([]*Topic, error) {
	size, err := paging.Forwards(first, nil).Size()
	if err = cmp.Or(l.authenticateOptional(ctx, nil), err, l.countSearch(ctx)); err != nil {
		return nil, err
	}
	trends, err := l.gate.features.Posts.Trending()
	found := []*Topic{}
	for len(trends) > 0 && len(found) < size && err == nil {
		next := trends[:min(len(trends), size-len(found))]
		trends = trends[len(next):]
		var listed map[id.ID]*model.Post
		listed, err = l.listedUnderTopics(ctx, slices.Concat(slice.Map(next, func(t *post.Trend) []id.ID { return t.Posts })...))
		for _, trend := range next {
			if name := l.nameIfTrending(trend, listed); name != "" {
				found = append(found, &Topic{name, l})
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return found, nil
}

func (l *Lens) nameIfTrending(trend *post.Trend, listed map[id.ID]*model.Post) string {
	authors := 0
	for _, witness := range trend.Posts {
		row := listed[witness]
		if row == nil || l.facts.Now.Sub(witness.Time()) > post.TrendPeriod {
			continue
		}
		if name := row.TopicHashed(trend.Key); name != "" {
			if authors++; authors == post.TrendAuthors {
				return name
			}
		}
	}
	return ""
}
