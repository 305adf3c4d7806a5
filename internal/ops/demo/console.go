package demo

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
)

const (
	// adminHandle is the account as which the console is signed in. It has no password, so that nobody can sign in to
	// it when the demo's data is served by `kith serve`.
	adminHandle     = "moderator"
	adminExternalID = "kith-demo-moderator"
	daysOfHistory   = 30
)

// SignInAdmin returns a token of the demo's admin, or "" if the store has none. Whoever opens the console gets that
// token, so call SignOut when the demo stops.
func SignInAdmin(ctx context.Context, features Features) (string, error) {
	found, err := features.Accounts.FindByExternalIDs(ctx, []string{adminExternalID})
	admin := found[adminExternalID]
	if admin == 0 {
		return "", err
	}
	tokens, err := features.Accounts.IssueTokens(ctx, model.ByCommand(), []id.ID{admin}, "demo")
	return tokens[admin], err
}

// SignOut ends the login of a token, unless it has ended.
func SignOut(ctx context.Context, features Features, token string) error {
	who, err := features.Gate.Lens(token).Principal(ctx)
	if err == nil {
		err = features.Accounts.LogOut(ctx, who.User, who.Login)
	}
	if fault.Is(err, fault.Unauthenticated) {
		return nil
	}
	return err
}

// fillConsole gives the console an admin, a nuisance to deal with, a key, and a month of made-up totals.
func (s *seeder) fillConsole(ctx context.Context) error {
	staff, nuisance := &account.Upsert{ExternalID: adminExternalID}, &account.Upsert{ExternalID: "kith-demo-nuisance"}
	staff.Profile.Handle = model.Change[string]{Set: true, Value: new(adminHandle)}
	nuisance.Profile.Handle = model.Change[string]{Set: true, Value: new("cheapwatches")}
	s.Accounts.Upsert(ctx, []*account.Upsert{staff, nuisance})
	_, keyErr := s.Keys.Create(ctx, "newsletter", model.ReadEvents) // Nobody is told its secret.
	if err := errors.Join(staff.Err, nuisance.Err, keyErr, s.Accounts.SetAdmin(ctx, model.ByCommand(), staff.User, true)); err != nil {
		return err
	}
	s.addHistory()
	return s.spam(ctx, nuisance.User, model.Official{Kind: model.AdminOfficial, Name: adminHandle, Admin: staff.User})
}

// spam leaves one post removed, and two in the queue of reports.
func (s *seeder) spam(ctx context.Context, author id.ID, admin model.Official) error {
	var posts []id.Global
	for _, text := range []string{"Genuine watches, 95% off, today only!", "Send me your password and I will double your followers.", "Watches! Watches! Watches!"} {
		written, err := s.Posts.Create(ctx, s.Gate.LensOf(model.OperatorAs(author)), post.Draft{Draft: content.Draft{Text: text}, Audience: model.AudiencePublic})
		if err != nil {
			return err
		}
		posts = append(posts, id.Post.Of(written.ID))
	}
	for _, complaint := range []struct {
		by, reason string
		post       int
	}{{"grace", "An advert.", 0}, {"linus", "This is phishing.", 1}, {"noor", "They ask for passwords.", 1}, {"grace", "The same advert again.", 2}} {
		if _, err := s.Moderation.Report(ctx, s.as(complaint.by), posts[complaint.post], complaint.reason); err != nil {
			return err
		}
	}
	return s.Moderation.RemoveContent(ctx, model.Order{By: admin, Reason: "Adverts are not allowed."}, posts[0])
}

// addHistory makes up the totals of a small network that grows, and is busier at weekends.
func (s *seeder) addHistory() {
	for ago := 1; ago < daysOfHistory; ago++ {
		day := time.Now().UTC().AddDate(0, 0, -ago)
		users := 40 - float64(ago) + 6*math.Cos(float64(day.Weekday())*2*math.Pi/7)
		s.Activity.Add(day, model.Totals{
			model.SignUps: 1 + ago*7%4, model.ActiveUsers: int(users), model.NewPosts: int(users*0.7) + ago%3,
			model.NewLikes: int(users*3) + ago*5%11, model.NewMessages: int(users*2) + ago*3%13,
		})
	}
}
