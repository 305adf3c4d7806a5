package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// On a MUTUAL_FRIENDS post, a count includes only the likes or comments that the viewer sees, so it is
// computed for each viewer. For a reader, it is the sum of those by the reader, their friends and the post's
// author. For the author, it is the total minus those by users who block the author or whom the author blocks.

// seesInteraction reports whether the post's interaction visibility lets the viewer see the likes and comments of all
// the users. A zero id is ignored.
func (l *Lens) seesInteraction(on *model.Post, users ...id.ID) bool {
	return !slices.ContainsFunc(users, func(user id.ID) bool {
		return user != 0 && !privacy.SeesInteraction(l.viewer.ID, on, user, l.facts.Circle[user])
	})
}

// count is a like or comment count that may need adjusting. shown points at the number in the result, subject
// is the post or comment that it belongs to, and on is the post whose visibility applies.
type count struct {
	shown   *int
	subject id.ID
	on      *model.Post
}

type traceReader func(ctx context.Context, subjects, users []id.ID) ([]interaction.Trace, error)

// adjustCounts replaces the stored totals on MUTUAL_FRIENDS posts with the counts for this viewer.
func (l *Lens) adjustCounts(ctx context.Context, counts []count, read traceReader) error {
	counts = slices.DeleteFunc(counts, func(c count) bool { return *c.shown == 0 })
	if len(counts) == 0 || l.shed {
		return nil
	}
	users := []id.ID{l.viewer.ID}
	for _, c := range counts {
		users = append(users, c.on.Author)
	}
	for user, standing := range l.facts.Circle {
		if standing.Has(model.Friends) || !privacy.ListsUser(standing) {
			users = append(users, user)
		}
	}
	traces, err := read(ctx, slice.Map(counts, func(c count) id.ID { return c.subject }), users)
	if err != nil {
		return err
	}
	listed, err := l.users(ctx, slice.Map(traces, func(t interaction.Trace) id.ID { return t.User }), privacy.ListsUser)
	bySubject := map[id.ID][]int{}
	for n, t := range traces {
		bySubject[t.Subject] = append(bySubject[t.Subject], n)
	}
	for n := 0; n < len(counts) && err == nil; n++ {
		c, seen, unseen := counts[n], 0, 0
		for _, at := range bySubject[c.subject] {
			if listed[at] != nil && l.seesInteraction(c.on, traces[at].User, traces[at].Answered) {
				seen += traces[at].Count
			} else if !privacy.ListsUser(l.facts.Circle[traces[at].User]) {
				unseen += traces[at].Count
			}
		}
		*c.shown = max(*c.shown-unseen, 0)
		if privacy.Narrowed(l.viewer.ID, c.on) {
			*c.shown = seen
		}
	}
	return err
}

func (l *Lens) countOnPosts(ctx context.Context, posts []*Post) error {
	var likes, comments []count
	for _, p := range posts {
		if p != nil && p.row.Visibility == model.SeenByMutualFriends {
			likes = append(likes, count{&p.likes, p.row.ID, p.row})
			comments = append(comments, count{&p.comments, p.row.ID, p.row})
		}
	}
	interactions := l.gate.features.Interactions
	return cmp.Or(l.adjustCounts(ctx, likes, interactions.LikesBy), l.adjustCounts(ctx, comments, interactions.CommentsBy))
}

func (l *Lens) countOnComments(ctx context.Context, comments []*Comment) error {
	var likes []count
	for _, c := range comments {
		if c != nil && c.post.row.Visibility == model.SeenByMutualFriends {
			likes = append(likes, count{&c.likes, c.row.ID, c.post.row})
		}
	}
	return l.adjustCounts(ctx, likes, l.gate.features.Interactions.LikesBy)
}

// Likers returns a page of those who like each post.
func Likers(ctx context.Context, posts []*Post, args paging.Args) ([]*UserConnection, error) {
	l, rows := posts[0].Lens(), make(map[id.ID]*model.Post, len(posts))
	for _, p := range posts {
		rows[p.row.ID] = p.row
	}
	return l.userList(cursor.Likers, func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		runs, err := l.gate.features.Interactions.Likers.Scan(ctx, l.snapshot, ranges)
		for n := 0; n < len(runs) && err == nil; n++ {
			if on := rows[ranges[n].Owner]; privacy.Narrowed(l.viewer.ID, on) {
				runs[n].Entries = slice.Map(runs[n].Entries, func(e model.Entry) model.Entry {
					if !l.seesInteraction(on, e.Item) {
						e.Item = 0 // Paging still moves past the entry, but treats it as hidden.
					}
					return e
				})
			}
		}
		return runs, err
	}).Pages(ctx, l, slice.Map(posts, postID), args)
}
