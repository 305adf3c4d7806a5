package interaction

import (
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/like"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// likesPerStatement stays below the 1,000 values from which MariaDB turns a list into a join.
const likesPerStatement = 800

// Like is one user's like of one post or comment.
type Like struct{ Subject, User id.ID }

// Existing returns those of the likes that exist, from the database.
func (s *Service) Existing(ctx context.Context, likes []Like) (map[Like]bool, error) {
	rows, err := shard.GatherBy(ctx, s.shards, likes, func(l Like) id.Slot { return l.Subject.Slot() }, likesPerStatement, readExisting)
	existing := make(map[Like]bool, len(rows))
	for _, row := range rows {
		existing[row] = true
	}
	return existing, err
}

func readExisting(ctx context.Context, db *shard.DB, likes []Like) ([]Like, error) {
	return readLikes(ctx, db, selectLikes(db, "").Where(shard.AmongPairs(like.FieldSubjectID, like.FieldUserID, likes,
		func(l Like) (id.ID, id.ID, id.Slot) { return l.Subject, l.User, l.Subject.Slot() })))
}

func selectLikes(db *shard.DB, index string) *entsql.Selector {
	return db.SQL().Select(like.FieldSubjectID, like.FieldUserID).FromExpr(db.ByIndex(like.Table, index))
}

func readLikes(ctx context.Context, db *shard.DB, query *entsql.Selector) (likes []Like, err error) {
	var row Like
	err = db.Select(ctx, query, func() { likes = append(likes, row) }, (*int64)(&row.Subject), (*int64)(&row.User))
	return likes, err
}

// recentLikes is all that a user likes among the subjects from floor upwards.
type recentLikes struct {
	floor    id.ID
	subjects []id.ID
}

func (s *Service) readRecentLikes(ctx context.Context, users []id.ID) (map[id.ID]*recentLikes, error) {
	limit := 4 * s.window
	found := make(map[id.ID]*recentLikes, len(users))
	for _, user := range users {
		likes, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]Like, error) {
			return readLikes(ctx, db, selectLikes(db, "like_user_id_subject_id").Where(entsql.EQ(like.FieldUserID, user)).OrderBy(entsql.Desc(like.FieldSubjectID)).Limit(limit))
		})
		if err != nil {
			return nil, err
		}
		recent := &recentLikes{subjects: make([]id.ID, len(likes))}
		for n, l := range likes {
			recent.subjects[n] = l.Subject
		}
		if slices.Sort(recent.subjects); len(likes) >= limit {
			recent.subjects = slices.Clone(recent.subjects[len(likes)-limit:])
			recent.floor = recent.subjects[0]
		}
		found[user] = recent
	}
	return found, nil
}

// HasLiked reports for each subject whether the user likes it.
func (s *Service) HasLiked(ctx context.Context, snapshot *cache.Snapshot, user id.ID, subjects []id.ID) ([]bool, error) {
	recent := s.recentLikesFor(ctx, snapshot, user, len(subjects))
	liked := make([]bool, len(subjects))
	var older []Like
	for n, subject := range subjects {
		if subject >= recent.floor {
			_, liked[n] = slices.BinarySearch(recent.subjects, subject)
		} else {
			older = append(older, Like{subject, user})
		}
	}
	if len(older) == 0 {
		return liked, nil
	}
	existing, err := s.Existing(ctx, older)
	for n, subject := range subjects {
		liked[n] = liked[n] || existing[Like{subject, user}]
	}
	return liked, err
}

// recentLikesFor reads every shard, so it loads the set only for a page, and only
// if it can be kept. Otherwise it returns a set that covers nothing.
func (s *Service) recentLikesFor(ctx context.Context, snapshot *cache.Snapshot, user id.ID, subjects int) *recentLikes {
	var recent *recentLikes
	if subjects == 1 {
		recent = s.recent.Held(ctx, snapshot, user)
	} else if subjects > 1 && snapshot.Trusted() {
		recent, _ = s.recent.One(ctx, snapshot, user) // A shard that is down may not be one that the subjects need.
	}
	if recent == nil {
		return &recentLikes{floor: id.Max}
	}
	return recent
}
