package adminview

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/activity"
	"github.com/kith/kith/internal/feature/apikey"
	"github.com/kith/kith/internal/model"
)

const mostDays = 366

// DayTotals is what happened on one day.
type DayTotals struct {
	Date                                         string
	SignUps, ActiveUsers, Posts, Likes, Messages int
}

// LatestDays returns the totals of that many days, up to today.
func (a *Admin) LatestDays(ctx context.Context, count int) ([]*DayTotals, error) {
	if count < 1 || count > mostDays {
		return nil, fault.BadInput("count", "count must be from 1 to %d.", mostDays)
	}
	days, err := a.sources.Activity.Days(ctx, count)
	return slice.Map(days, func(day activity.Day) *DayTotals {
		return &DayTotals{
			Date: day.Start.Format(time.DateOnly), SignUps: day.Totals[model.SignUps], ActiveUsers: day.Totals[model.ActiveUsers],
			Posts: day.Totals[model.NewPosts], Likes: day.Totals[model.NewLikes], Messages: day.Totals[model.NewMessages],
		}
	}), err
}

// Key is a key without its secret.
type Key struct {
	ID         id.Global
	Name       string
	Scopes     []string
	CreatedAt  time.Time
	LastUsedAt *time.Time
}

func (a *Admin) Keys(ctx context.Context) ([]Key, error) {
	if err := a.refuseKey(ctx); err != nil {
		return nil, err
	}
	keys, err := a.sources.Keys.List(ctx)
	return slice.Map(keys, func(k apikey.Key) Key {
		return Key{id.Key.Of(k.ID), k.Name, k.Scopes.Names(), k.CreatedAt, k.LastUsedAt}
	}), err
}
