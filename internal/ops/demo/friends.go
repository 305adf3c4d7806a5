package demo

import (
	"context"
	"errors"

	"github.com/kith/kith/internal/base/id"
)

// addFriendships gives the Handle account a friend request to answer, a remark and an audience list.
func (s *seeder) addFriendships(ctx context.Context) error {
	_, err := s.Audiences.Create(ctx, s.ids[Handle], "Climbers", []id.ID{s.ids["grace"], s.ids["linus"]}, nil)
	return errors.Join(err,
		s.Relations.RequestFriend(ctx, s.as("小林"), s.ids[Handle], new("We met at Linus's workshop. I brought the tea.")),
		s.Relations.SetRemark(ctx, s.as(Handle), s.ids["linus"], new("Linus from the bike shop")))
}
