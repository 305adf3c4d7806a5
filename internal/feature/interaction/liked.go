package interaction

import (
	"context"
	"fmt"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/like"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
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
	return readLikes(ctx, db, selectLikes(db).Where(shard.AmongPairs(like.FieldSubjectID, like.FieldUserID, likes,
		func(l Like) (id.ID, id.ID, id.Slot) { return l.Subject, l.User, l.Subject.Slot() })))
}

func selectLikes(db *shard.DB) *entsql.Selector {
	return db.SQL().Select(like.FieldSubjectID, like.FieldUserID).FromExpr(db.ByPrimaryKey(like.Table))
}

func readLikes(ctx context.Context, db *shard.DB, query entsql.Querier) (likes []Like, err error) {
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

func (s *Service) readRecentLikes(ctx context.Context, users []id.ID) (map[id.ID]*recentLikes, error) {
	newest, err := s.newestLikes(ctx, users, func(*shard.DB) bool { return true })
	found := make(map[id.ID]*recentLikes, len(users))
	for _, user := range users {
		found[user] = s.keepNewest(0, newest[user])
	}
	return found, err
}

// refreshRecentLikes asks only the shards on which each user has liked or unliked something.
func (s *Service) refreshRecentLikes(ctx context.Context, outdated map[id.ID]cache.Outdated[recentLikes]) (map[id.ID]*recentLikes, error) {
	found := make(map[id.ID]*recentLikes, len(outdated))
	for user, old := range outdated {
		changed := func(db *shard.DB) bool { return old.Changed&s.likesPart(db) != 0 }
		newest, err := s.newestLikes(ctx, []id.ID{user}, changed)
		if err != nil {
			return nil, err
		}
		kept := slices.DeleteFunc(slices.Clone(old.Row.subjects), func(subject id.ID) bool { return changed(s.shards.For(subject.Slot())) })
		found[user] = s.keepNewest(old.Row.floor, append(kept, newest[user]...))
	}
	return found, nil
}

func (s *Service) mostRecentLikes() int { return 4 * s.window }

// newestLikes returns the newest subjects that each user likes on each of the wanted shards.
func (s *Service) newestLikes(ctx context.Context, users []id.ID, wanted func(*shard.DB) bool) (map[id.ID][]id.ID, error) {
	likes, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]Like, error) {
		if !wanted(db) {
			return nil, nil
		}
		table, _ := db.ByIndex(like.Table, "like_user_id_subject_id").Query()
		return readLikes(ctx, db, db.UnionAll(slice.Map(users, func(user id.ID) string {
			return fmt.Sprintf("SELECT %s, %s FROM %s WHERE %[2]s = %[4]d ORDER BY %[1]s DESC LIMIT %[5]d", like.FieldSubjectID, like.FieldUserID, table, user, s.mostRecentLikes())
		})))
	})
	subjects := make(map[id.ID][]id.ID, len(users))
	for _, l := range likes {
		subjects[l.User] = append(subjects[l.User], l.Subject)
	}
	return subjects, err
}

// keepNewest makes a set of the subjects from the floor up, and raises the floor if they are too many.
func (s *Service) keepNewest(floor id.ID, subjects []id.ID) *recentLikes {
	subjects = slices.DeleteFunc(subjects, func(subject id.ID) bool { return subject < floor })
	slices.Sort(subjects)
	if len(subjects) < s.mostRecentLikes() {
		return &recentLikes{floor, subjects}
	}
	subjects = slices.Clone(subjects[len(subjects)-s.mostRecentLikes():])
	return &recentLikes{subjects[0], subjects}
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
