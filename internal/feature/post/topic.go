package post

import (
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/tag"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// TopicName validates a topic and returns its folded name. The topic may be given with its # sign.
func TopicName(field, given string) (string, error) {
	name := strings.Trim(given, "#＃")
	if err := text.CheckTopic(field, name); err != nil {
		return "", err
	}
	return text.FoldTopic(name), nil
}

func topicList(given []string) (names []string, err error) {
	for _, one := range given {
		name, err := TopicName("topics", one)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(names, name):
		case len(names) == content.MaxTopics:
			return nil, fault.TooMuch("topics", content.MaxTopics, "A post has at most %d topics.", content.MaxTopics)
		default:
			names = append(names, name)
		}
	}
	return names, nil
}

// allTopics returns the topics that were given, and then those of the hashtags.
func allTopics(given []string, entities []model.Entity) []string {
	names := slices.Clip(given)
	for _, e := range entities {
		if e.Kind == model.Hashtag && !slices.Contains(names, e.Value) {
			names = append(names, e.Value)
		}
	}
	return names
}

// tags returns the topics under which the post is listed. A post that is deleted or not PUBLIC is
// listed under none.
func tags(p *model.Post) []string {
	if p.Deleted || p.Audience != model.AudiencePublic {
		return nil
	}
	return p.Topics
}

func tagRows(tx *shard.Tx, p *model.Post) []*ent.Tag {
	return slice.Map(tags(p), func(name string) *ent.Tag {
		return &ent.Tag{ID: tx.NewID(), TopicKey: id.Hash(name), PostID: p.ID, Name: text.IndexKey(name), AuthorID: int64(p.Author)}
	})
}

func updateTags(tx *shard.Tx, before, after *model.Post) {
	if slices.Equal(tags(before), tags(after)) {
		return
	}
	if len(tags(before)) > 0 {
		tx.Queue(tx.SQL().Delete(tag.Table).Where(shard.KeyedBy(tag.FieldPostID, before.ID)))
	}
	if len(tags(after)) > 0 {
		tx.Queue(shard.Insert(tx, tagRows(tx, after)...))
		tx.Backdate(after.ID)
	}
}

// ScanTopic returns a range of a topic's PUBLIC posts. r.Owner is the id.Hash of the topic's name.
func (s *Service) ScanTopic(ctx context.Context, r model.Range) (model.Run, error) {
	return s.shards.ScanEverywhere(ctx, shard.List{Table: tag.Table, Owner: tag.FieldTopicKey, Item: tag.FieldPostID, Index: "tag_topic_key_post_id", Settled: true}, r)
}
