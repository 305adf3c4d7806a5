package archive

import (
	"context"
	"fmt"
	"maps"

	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/view"
)

func (w *writer) writeProfile(ctx context.Context) error {
	v, err := w.viewer(ctx)
	if err != nil {
		return err
	}
	logins, err := v.Devices(ctx)
	if err != nil {
		return err
	}
	devices := []record{}
	for _, d := range logins {
		devices = append(devices, record{"userAgent": d.UserAgent, "lastSeenAt": d.LastSeenAt.UTC()})
	}
	u, profile := v.User(), user(v.User())
	maps.Copy(profile, record{
		"bio": u.Bio(), "gender": u.Gender(), "birthYear": u.BirthYear(), "area": u.Area(), "createdAt": u.CreatedAt(), "phone": v.Phone(),
		"isPrivate": u.IsPrivate(), "historyWindow": v.HistoryWindow(), "findableByPhone": v.FindableByPhone(), "devices": devices,
	})
	file, err := w.create("profile.json")
	if err != nil {
		return err
	}
	return file.Encode(profile)
}

func notifications(v *view.Viewer, ctx context.Context, paging view.Paging) (*view.NotificationConnection, error) { //nolint:revive // The shape of a method.
	return v.Notifications(ctx, nil, paging)
}

func (w *writer) ownPost(ctx context.Context, p *view.Post) (record, error) {
	listed := []record{}
	err := walk(func(paging view.Paging) (*view.UserConnection, error) {
		return p.ListedUsers(ctx, paging)
	}, func(u *view.User) error {
		listed = append(listed, user(u))
		return nil
	})
	return record{
		"id": p.ID().String(), "text": p.Text(), "audience": p.Audience(), "audienceUsers": listed, "createdAt": p.CreatedAt(),
		"editedAt": p.EditedAt(), "likeCount": p.LikeCount(), "commentCount": p.CommentCount(),
		"area": p.Area(), "topics": slice.Map(p.Topics(), (*view.Topic).Name), "isRepost": p.IsRepost(), "media": files(p.Media()),
	}, err
}

func files(carried []*view.Media) []record {
	return slice.Map(carried, func(m *view.Media) record { return record{"file": fileName(m), "altText": m.AltText()} })
}

func favorites(v *view.Viewer, ctx context.Context, paging view.Paging) (*view.FavoriteConnection, error) { //nolint:revive // The shape of a method.
	return v.Saved(ctx, nil, paging)
}

func favorite(f *view.Favorite) record {
	return record{"itemType": f.ItemType(), "itemId": f.ItemID(), "details": f.Details(), "createdAt": f.CreatedAt()}
}

func user(u *view.User) record {
	return record{"id": u.ID().String(), "handle": u.Handle(), "displayName": u.DisplayName()}
}

func comment(c *view.Comment) record {
	return record{
		"id": c.ID().String(), "postId": c.Post().ID().String(), "text": c.Text(), "media": files(c.Media()), "createdAt": c.CreatedAt(), "likeCount": c.LikeCount(),
	}
}

func message(m *view.Message) record {
	return record{"conversationId": m.Conversation().ID().String(), "seq": m.Seq(), "text": m.Text(), "media": files(m.Media()), "createdAt": m.CreatedAt()}
}

func ledger(v *view.Viewer, ctx context.Context, paging view.Paging) (*view.WalletEntryConnection, error) { //nolint:revive // The shape of a method.
	wallet, err := v.Wallet(ctx)
	if err != nil {
		return nil, err
	}
	return wallet.Ledger(ctx, paging)
}

func walletEntry(e *view.WalletEntry) record {
	return record{"kind": e.Kind(), "amount": fmt.Sprint(e.Amount()), "createdAt": e.CreatedAt()}
}

func shortLink(s *view.ShortLink) record {
	return record{"id": s.ID().String(), "targetUrl": s.TargetURL(), "createdAt": s.CreatedAt(), "expiresAt": s.ExpiresAt()}
}

// What others wrote is named, and not copied.

func postReference(p *view.Post) record {
	return record{"id": p.ID().String(), "author": p.Author().Handle()}
}

func commentReference(c *view.Comment) record {
	return record{"id": c.ID().String(), "postId": c.Post().ID().String(), "author": c.Author().Handle()}
}

func notification(n *view.Notification) record {
	line := record{"kind": n.Kind(), "actor": n.Actor().Handle(), "createdAt": n.CreatedAt()}
	if n.Post() != nil {
		line["postId"] = n.Post().ID().String()
	}
	return line
}
