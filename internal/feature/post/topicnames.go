package post

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/tag"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/backfill"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// TopicUses are some of the posts that are listed under one topic.
type TopicUses struct {
	// Key is the text.IndexKey of the topic's name.
	Key   []byte
	Posts []id.ID
	// More is set if the topic may have other posts.
	More bool
}

// NameIn returns the topic's name if the post has that topic, and otherwise "".
func (u TopicUses) NameIn(p *model.Post) string {
	if at := slices.IndexFunc(p.Topics, func(name string) bool { return bytes.Equal(text.IndexKey(name), u.Key) }); at >= 0 {
		return p.Topics[at]
	}
	return ""
}

// TopicsStarting returns the next topics after a key whose names have the prefix, in order. It reads a bounded number of
// posts, however many a topic has. Unless the last topic has More, no topics follow.
func (s *Service) TopicsStarting(ctx context.Context, prefix string, after []byte) (topics []TopicUses, err error) {
	const limit = 100
	type use struct {
		key  []byte
		post id.ID
	}
	uses, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) (uses []use, err error) {
		// With two lower bounds, SQLite would start at the first and not at the higher.
		start := entsql.GTE(tag.FieldName, text.IndexKey(prefix))
		if after != nil {
			start = entsql.GT(tag.FieldName, after)
		}
		var one use
		err = db.Select(ctx, db.SQL().Select(tag.FieldName, tag.FieldPostID).FromExpr(db.ByIndex(tag.Table, "tag_name_post_id")).
			Where(entsql.And(start, entsql.LT(tag.FieldName, append(text.IndexKey(prefix), 0xff)))).OrderBy(tag.FieldName, tag.FieldPostID).Limit(limit),
			func() { uses = append(uses, one) }, &one.key, (*int64)(&one.post))
		return uses, err
	})
	slices.SortFunc(uses, func(a, b use) int { return cmp.Or(bytes.Compare(a.key, b.key), cmp.Compare(a.post, b.post)) })
	for n, one := range uses[:min(len(uses), limit)] {
		if n == 0 || !bytes.Equal(one.key, uses[n-1].key) {
			topics = append(topics, TopicUses{Key: one.key})
		}
		last := &topics[len(topics)-1]
		last.Posts, last.More = append(last.Posts, one.post), n == limit-1
	}
	return topics, err
}

// TopicNames is the job that gives the first release's tags their names and authors.
func (s *Service) TopicNames() backfill.Job {
	differing := func(ctx context.Context, ids []id.ID) ([]id.ID, error) {
		corrected, err := s.correctedTags(ctx, ids)
		return slice.Map(corrected, func(row *ent.Tag) id.ID { return row.ID }), err
	}
	// A tag never changes, and is deleted with its topic, so no concurrent write can mislead the comparison.
	return backfill.Job{Shards: s.shards, Name: "topics", Target: "names and authors", Differing: differing, Confirm: differing, Fix: s.correctTags,
		Scan: func(ctx context.Context, r model.Range) (model.Run, error) {
			return s.shards.ScanIDs(ctx, tag.Table, r, shard.AllRows)
		},
	}
}

// correctedTags returns those of the tags that are wrong, as they should be.
func (s *Service) correctedTags(ctx context.Context, ids []id.ID) (corrected []*ent.Tag, err error) {
	rows, err := shard.Gather(ctx, s.shards, ids, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Tag, error) {
		return db.Tag.Query().Where(shard.Keyed(tag.FieldID, ids...)).All(ctx)
	})
	if err != nil {
		return nil, err
	}
	posts, err := s.Stored(ctx, slice.Map(rows, func(row *ent.Tag) id.ID { return row.PostID }))
	for _, row := range rows {
		p := cmp.Or(posts[row.PostID], absent())
		name := p.TopicHashed(row.TopicKey)
		if name != "" && (!bytes.Equal(row.Name, text.IndexKey(name)) || row.AuthorID != int64(p.Author)) {
			row.Name, row.AuthorID = text.IndexKey(name), int64(p.Author)
			corrected = append(corrected, row)
		}
	}
	return corrected, err
}

func (s *Service) correctTags(ctx context.Context, ids []id.ID) error {
	corrected, err := s.correctedTags(ctx, ids)
	if err != nil {
		return err
	}
	return bulk.Write(ctx, s.shards, corrected, func(row *ent.Tag) id.Slot { return row.Slot }, func(_ context.Context, tx *shard.Tx, rows []*ent.Tag) error {
		for _, row := range rows {
			tx.Queue(tx.SQL().Update(tag.Table).Where(shard.KeyedBy(tag.FieldID, row.ID)).Set(tag.FieldName, row.Name).Set(tag.FieldAuthorID, row.AuthorID))
		}
		return nil
	})
}
