package test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

func rates(user, address, signIn int) kit.Option {
	return func(_ *app.Options, o *app.ServeOptions) {
		o.RateLimit, o.RateUser, o.RateAddress, o.RateSignIn = "on", user, address, signIn
		o.TrustedProxy = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	}
}

// exhaust calls spend until it is rate limited. It checks that the whole burst was allowed, and at
// most one more token for each interval that passed meanwhile.
func exhaust(t *testing.T, burst int, interval time.Duration, cost int, spend func() kit.Response) {
	t.Helper()
	began := time.Now()
	for spent := 0; ; spent += cost {
		response := spend()
		if most := burst + int(time.Since(began)/interval); spent > most {
			t.Fatalf("%d passed, and at most %d may", spent, most)
		}
		if response.Code() == "RATE_LIMITED" {
			if wait := response.Get("errors.0.extensions.retryAfterSeconds").Int(); spent+cost <= burst || wait < 1 {
				t.Errorf("refused after %d of %d: %s", spent, burst, response.Raw)
			}
			return
		}
	}
}

func TestUserRateIsSharedAndCountsAliasesAndSockets(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat, dan, eve := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan"), w.User("eve")
		exhaust(t, 10, time.Second, 1, func() kit.Response { return ann.Do(whoAmI, nil) })
		exhaust(t, 10, time.Second, 3, func() kit.Response { return bob.Do(`{ a: viewer { id } b: viewer { id } c: viewer { id } }`, nil) })
		exhaust(t, 10, time.Second, 2, func() kit.Response {
			return cat.Do(`mutation { a: markNotificationsRead { id } b: markNotificationsRead { id } }`, nil)
		})
		exhaust(t, 10, time.Second, 1, func() kit.Response {
			response, _ := dan.Subscribe(`subscription { postChanged(id: "x") { id } }`, nil).Wait()
			return response
		})

		forger := w.Client(eve.Token[:len(eve.Token)-4] + "AAAA")
		for range 20 {
			forger.Fails("UNAUTHENTICATED", whoAmI, nil)
		}
		exhaust(t, 10, time.Second, 1, func() kit.Response { return eve.Do(whoAmI, nil) })
	}, rates(1, 1000, 1000))
}

func TestARateOfZeroLiftsOnlyThatLimit(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		exhaust(t, 10, time.Second, 1, func() kit.Response { return ann.Do(whoAmI, nil) })
		for range 20 {
			w.Client("").Must(whoAmI, nil)
		}
	}, rates(1, 0, 0))
}

func TestAddressRateCoversAnonymousRequestsAndAWholeIPv6Network(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		host := 0
		exhaust(t, 10, time.Second, 1, func() kit.Response {
			host++
			return w.Client("").From("2001:db8::"+strings.Repeat("1", host%4+1)).Do(`{ __typename }`, nil)
		})
		w.Client("").From("192.0.2.1").Must(`{ __typename }`, nil)
	}, rates(1000, 1, 1000))
}

func TestGuessingIsSlowAndLocksNobodyOut(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.User("ann")
		stranger, spellings := w.Client("").From("192.0.2.1"), []string{"ann", "ANN", "ａｎｎ", "@ann ", "𝐚𝐧𝐧"}
		tries := 0
		exhaust(t, 10, 2*time.Minute, 1, func() kit.Response {
			tries++
			return stranger.Do(logIn, kit.Vars{"who": spellings[tries%len(spellings)], "password": "a wrong guess"})
		})
		w.Client("").From("192.0.2.2").Must(logIn, kit.Vars{"who": "ann", "password": kit.Password})

		exhaust(t, 15, 4*time.Second, 1, func() kit.Response { return w.Client("").From("192.0.2.3").Do(register, registration("ann")) })
	}, rates(1000, 1000, 15))
}

func TestRatesHoldPerServerWithoutTheCache(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for server := range 2 {
			w.Servers[server].CutOff()
			exhaust(t, 10, time.Second, 1, func() kit.Response { return ann.On(server).Do(whoAmI, nil) })
		}
	}, rates(1, 1000, 1000))
}
