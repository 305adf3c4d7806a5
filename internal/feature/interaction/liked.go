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

// recentLikes holds, in order, every subject that a user likes whose id is at least floor.
type recentLikes struct {
	floor    id.ID
	subjects []id.ID
}

func (s *Service) likesPart(db *shard.DB) cache.Part {
	return cache.LikesOnShard(slices.Index(s.shards.All(), db))
}

func (s *Service) readRecentLikes(ctx context.Context, users []id.ID) (_ map[id.ID]*recentLikes, err error) {
	found := make(map[id.ID]*recentLikes, len(users))
	for _, user := range users {
		if found[user], err = s.rereadLikes(ctx, user, &recentLikes{}, func(*shard.DB) bool { return true }); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// refreshRecentLikes asks only the shards on which each user has liked or unliked something.
func (s *Service) refreshRecentLikes(ctx context.Context, outdated map[id.ID]cache.Outdated[recentLikes]) (_ map[id.ID]*recentLikes, err error) {
	found := make(map[id.ID]*recentLikes, len(outdated))
	for user, old := range outdated {
		if found[user], err = s.rereadLikes(ctx, user, old.Row, func(db *shard.DB) bool { return old.Changed&s.likesPart(db) != 0 }); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// rereadLikes returns the old set with its likes on the changed shards read again.
func (s *Service) rereadLikes(ctx context.Context, user id.ID, old *recentLikes, changed func(*shard.DB) bool) (*recentLikes, error) {
	limit := 4 * s.window
	likes, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]Like, error) {
		if !changed(db) {
			return nil, nil
		}
		return readLikes(ctx, db, selectLikes(db, "like_user_id_subject_id").Where(entsql.EQ(like.FieldUserID, user)).OrderBy(entsql.Desc(like.FieldSubjectID)).Limit(limit))
	})
	if err != nil {
		return nil, err
	}
	subjects := slices.DeleteFunc(slices.Clone(old.subjects), func(subject id.ID) bool { return changed(s.shards.For(subject.Slot())) })
	for _, l := range likes {
		if l.Subject >= old.floor {
			subjects = append(subjects, l.Subject)
		}
	}
	slices.Sort(subjects)
	if len(subjects) < limit {
		return &recentLikes{old.floor, subjects}, nil
	}
	subjects = slices.Clone(subjects[len(subjects)-limit:])
	return &recentLikes{subjects[0], subjects}, nil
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

// recentLikesFor returns the user's recent likes, or a set that covers no subject. Loading them
// queries every shard, so it does that only for more than one subject, and only if the result can
// be cached. For a single subject it uses them only if they are cached already.
func (s *Service) recentLikesFor(ctx context.Context, snapshot *cache.Snapshot, user id.ID, subjects int) *recentLikes {
	var recent *recentLikes
	if subjects == 1 {
		recent = s.recent.Held(ctx, snapshot, user)
	} else if subjects > 1 && snapshot.Trusted() {
		recent, _ = s.recent.One(ctx, snapshot, user) // The error is ignored: the subjects may not need the shard that failed.
	}
	if recent == nil {
		return &recentLikes{floor: id.Max}
	}
	return recent
}
