package view

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/search"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/internal/view/paging"
)

// SearchPosts returns a page of the posts that have the query's words. author and in may be nil.
func (l *Lens) SearchPosts(ctx context.Context, query string, author, in *id.ID, args paging.Args) (*PostConnection, error) {
	features := l.gate.features
	words, refusal := text.ParseQuery("query", query)
	if err := cmp.Or(l.authenticateOptional(ctx, nil), features.Search.Refusal(), refusal, l.countSearch(ctx)); err != nil {
		return nil, err
	}
	memberships, err := l.memberships(ctx)
	if err != nil {
		return nil, err
	}
	request := search.Request{Words: words, Author: author, Community: in, Viewer: l.viewer.ID, Circle: l.facts.Circle, Memberships: memberships}
	li := l.postList(paging.Single(features.Search.Candidates(request)), func(p *Post) bool {
		return privacy.SearchesPostsOf(l.facts.Circle[p.row.Author]) && request.Matches(p.row)
	})
	li.Closed = func(id.ID) bool { return words.IsEmpty() }

	admit, candidates := li.Admit, map[id.ID]*model.Post{}
	li.Admit = func(ctx context.Context, entries []model.Entry) ([]*Post, error) {
		posts, admitErr := admit(ctx, entries)
		rows, err := features.Posts.Posts.Get(ctx, l.snapshot, model.Items(entries))
		clear(candidates)
		for _, row := range slice.Present(rows) {
			candidates[row.ID] = row
		}
		return posts, cmp.Or(admitErr, err)
	}
	li.Traceless = func(entry model.Entry) bool {
		row := candidates[entry.Item]
		return row == nil || !privacy.MayEndSearchPage(row, l.facts.Circle[row.Author]) || !request.Matches(row)
	}
	return li.Page(ctx, l, 0, args)
}

// exactPosition puts the user who has exactly the handle that was searched for above every id.
const exactPosition = id.Max - 1

// SearchUsers returns a page of those whose handle, or a word of whose display name, starts with the query.
func (l *Lens) SearchUsers(ctx context.Context, query string, args paging.Args) (*UserConnection, error) {
	query, refusal := account.SearchText("query", query)
	if err := cmp.Or(l.authenticate(ctx), refusal, l.countSearch(ctx)); err != nil {
		return nil, err
	}
	accounts := l.gate.features.Accounts
	exact, err := accounts.Find(ctx, query)
	if err != nil {
		return nil, err
	}
	li := l.userList(cursor.Search, paging.Single(func(ctx context.Context, r model.Range) (model.Run, error) {
		r.Limit++ // So that a run with more is not empty without the exact match.
		run, err := accounts.Search(ctx, query, r)
		run.Entries = slices.DeleteFunc(run.Entries, func(e model.Entry) bool { return e.Item == exact })
		if exact != 0 && r.Contains(exactPosition) {
			run.Entries = slices.Insert(run.Entries, 0, model.Entry{Position: exactPosition, Item: exact})
		}
		return run, err
	}))
	li.Admit = keeping(li.Admit, func(u *User) bool { return account.IsFoundBy(u.row, query) })
	li.Closed = func(id.ID) bool { return query == "" }
	return li.Page(ctx, l, 0, args)
}

// keeping returns a List.Admit that also hides the items for which keep returns false.
func keeping[T any](admit func(context.Context, []model.Entry) ([]*T, error), keep func(*T) bool) func(context.Context, []model.Entry) ([]*T, error) {
	return func(ctx context.Context, entries []model.Entry) ([]*T, error) {
		items, err := admit(ctx, entries)
		for n, item := range items {
			if item != nil && !keep(item) {
				items[n] = nil
			}
		}
		return items, err
	}
}

// SearchCommunities returns a page of the communities whose name contains each word of the query.
func (l *Lens) SearchCommunities(ctx context.Context, query string, args paging.Args) (*CommunityConnection, error) {
	_, refusal := text.ParseQuery("query", query)
	if err := cmp.Or(l.authenticateOptional(ctx, nil), refusal, l.countSearch(ctx)); err != nil {
		return nil, err
	}
	memberships, err := l.memberships(ctx)
	if err != nil {
		return nil, err
	}
	// The scan leaves out all secret communities, so only the viewer's own can have any effect.
	own, err := l.communities(ctx, slices.Collect(maps.Keys(memberships)))
	if err != nil {
		return nil, err
	}
	words := strings.FieldsFunc(text.FoldAccents(query), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	matches := func(c *Community) bool { return community.NameHas(c.Name(), words...) }
	own = slices.DeleteFunc(own, func(c *Community) bool { return c == nil || !matches(c) })
	return paging.List[Community]{Kind: cursor.CommunitySearch, Whole: true, Batch: FormBatch[Community], Bytes: (*Community).bytes,
		Closed: func(id.ID) bool { return len(words) == 0 },
		Scan: paging.Single(func(ctx context.Context, r model.Range) (model.Run, error) {
			run, err := l.gate.features.Communities.ScanAll(ctx, r, words...)
			return shard.Including(run, r, slice.Map(own, communityID)...), err
		}),
		Admit: keeping(paging.ByItem(l.communities), matches),
	}.Page(ctx, l, 0, args)
}
