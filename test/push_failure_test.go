package test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/pushtest"
)

// A server starts no pushes to a provider for providerRest after it began pushesAtOnce that all failed.
const (
	pushesAtOnce = 64
	providerRest = 2 * time.Second
)

// health returns what the console shows of pushes.
func (w pushWorld) health(admin *kit.User) string {
	for _, server := range w.Servers {
		kit.Equal(w.t, "flushing", server.App.Activity.Flush(w.t.Context()), nil)
	}
	return admin.Must(`{ admin { pushes { sentToday droppedToday backlogs { provider waitingCount failingCount } } } }`, nil).
		Get("admin.pushes.[sentToday,droppedToday,backlogs.#.[provider,waitingCount,failingCount]]").Raw
}

func TestThrottledPushIsSentWhenItsServiceAllows(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob, admin := w.User("ann"), w.User("bob"), w.Key("console", "moderate")
		devices := w.oneOfEach(ann)
		answer := func(with pushtest.Answer) {
			for _, d := range devices {
				d.Answers(with)
			}
		}
		attempts := func() []int { return []int{devices[0].Attempts(), devices[1].Attempts(), devices[2].Attempts()} }
		answer(pushtest.Answer{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "120"}})
		bob.Follow(ann)
		w.AdvancePushes(119 * time.Second)
		kit.Equal(t, "attempts before Retry-After", attempts(), []int{1, 1, 1})
		kit.Equal(t, "health", w.health(admin), `[0,0,[["apns",1,1],["fcm",1,1],["web-other",1,1]]]`)
		answer(pushtest.Answer{Status: http.StatusServiceUnavailable})
		w.AdvancePushes(time.Second)
		w.AdvancePushes(time.Second)
		kit.Equal(t, "attempts within the back-off", attempts(), []int{2, 2, 2})

		// The senders' own tokens are refused, and renewed.
		devices[0].Answers(pushtest.Answer{})
		devices[1].Answers(pushtest.Answer{Status: http.StatusForbidden, Code: "ExpiredProviderToken"})
		devices[2].Answers(pushtest.Answer{})
		kit.Equal(t, "each server signs in to Google once at most", w.services.RevokeAccessTokens() <= len(w.Servers), true)
		w.AdvancePushes(time.Second)
		answer(pushtest.Answer{})
		w.AdvancePushes(4 * time.Second)
		w.AdvancePushes(8 * time.Second) // The other server may have had a revoked token too.
		for _, d := range devices {
			w.expect("in the end", d, "bob"+followed)
		}
		kit.Equal(t, "health", w.health(admin), `[3,0,[]]`)
		kit.Equal(t, "registrations", w.count("push_registrations"), 3)
	})
}

func TestOnlyATokenThatIsGoneEndsItsRegistration(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob, admin := w.User("ann"), w.User("bob"), w.Key("console", "moderate")
		elsewhere := w.newDevice(ann, pushtest.WebPush)
		cases := []struct {
			service string
			answer  pushtest.Answer
			isGone  bool
		}{
			{pushtest.WebPush, pushtest.Answer{Status: http.StatusNotFound}, true},
			{pushtest.WebPush, pushtest.Answer{Status: http.StatusGone}, true},
			{pushtest.WebPush, pushtest.Answer{Status: http.StatusForbidden}, false},
			{pushtest.WebPush, pushtest.Answer{Status: http.StatusTemporaryRedirect, Header: map[string]string{"Location": elsewhere.Token}}, false},
			{pushtest.APNs, pushtest.Answer{Status: http.StatusGone, Code: "Unregistered"}, true},
			{pushtest.APNs, pushtest.Answer{Status: http.StatusBadRequest, Code: "BadDeviceToken"}, false},
			{pushtest.FCM, pushtest.Answer{Status: http.StatusNotFound, Code: "UNREGISTERED"}, true},
			{pushtest.FCM, pushtest.Answer{Status: http.StatusNotFound}, false},
			{pushtest.FCM, pushtest.Answer{Status: http.StatusBadRequest, Code: "INVALID_ARGUMENT"}, false},
		}
		devices := make([]*pushtest.Device, len(cases))
		for n, c := range cases {
			devices[n] = w.device(ann, c.service)
			devices[n].Answers(c.answer)
		}
		bob.Follow(ann)
		w.AdvancePushes(time.Hour)
		kit.Equal(t, "health", w.health(admin), `[0,9,[]]`)
		for _, d := range devices {
			kit.Equal(t, "attempts", d.Attempts(), 1)
			d.Answers(pushtest.Answer{})
		}
		bob.Like(ann.Post("hello"))
		for n, c := range cases {
			if c.isGone {
				w.expect(fmt.Sprint(c.answer), devices[n])
			} else {
				w.expect(fmt.Sprint(c.answer), devices[n], "bob liked your post | hello")
			}
		}
		kit.Equal(t, "redirects followed", elsewhere.Attempts(), 0)
		w.CheckIsClean()
	})
}

func TestProviderThatFailsAFullBatchIsLeftToRest(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob := w.User("ann").On(0), w.User("bob").On(0)
		failing, post := w.device(ann, pushtest.APNs), ann.Post("hello")
		failing.Answers(pushtest.Answer{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "120"}})
		w.Servers[1].Stop() // Each server rests by itself.
		const comments = pushesAtOnce + 3
		for n := range comments {
			bob.Comment(post, fmt.Sprint("comment ", n))
			if n == comments/2 { // So that no batch is full yet.
				w.AwaitPushes()
			}
		}
		w.AwaitPushes()
		browser := w.device(ann, pushtest.WebPush)
		kit.Equal(t, "deleting finished events", w.App().Outbox.Settle(t.Context()), nil)

		w.Advance(2 * time.Minute)
		w.Eventually("a full batch has been tried again", func() bool { return failing.Attempts() >= comments+pushesAtOnce })
		for n, act := range []func(){func() { bob.Follow(ann) }, func() { bob.Like(post) }} {
			w.Advance(providerRest / 3)
			act()
			w.Eventually("another provider gets its push", func() bool { return browser.Attempts() > n })
		}
		kit.Equal(t, "attempts during the rest", failing.Attempts(), comments+pushesAtOnce)
		w.Advance(providerRest / 2)
		w.AwaitPushes()
		kit.Equal(t, "attempts after it", failing.Attempts(), 2*comments+2)
	})
}

func TestHangingProviderDelaysNothingAndItsBacklogIsBounded(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob, admin := w.User("ann"), w.User("bob"), w.Key("console", "moderate")
		stuck, browser, post := w.device(ann, pushtest.APNs), w.device(ann, pushtest.WebPush), ann.Post("hello")
		over := make(chan struct{})
		stuck.Answers(pushtest.Answer{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "120"}, Hang: over})
		const comments = 70 // More than the outbox has workers.
		for n := range comments {
			w.Advance(time.Millisecond)
			bob.Comment(post, fmt.Sprint("comment ", n))
			w.Settle()
		}
		w.Eventually("the browser has every push", func() bool { return browser.Attempts() == comments })
		kit.Equal(t, "notifications", ann.Must(`{ viewer { unreadNotificationCount } }`, nil).Get("viewer.unreadNotificationCount").Int(), comments)
		kit.Equal(t, "APNs is being waited for", stuck.Attempts() > 0, true)
		close(over)
		w.Eventually("a full batch has been tried", func() bool { return stuck.Attempts() >= pushesAtOnce })
		w.Advance(providerRest)
		w.AdvancePushes(time.Minute)
		kit.Equal(t, "health", w.health(admin), `[70,0,[["apns",70,70]]]`)

		kit.Equal(t, "trimming", w.App().PushQueue.Trim(t.Context(), 2), nil)
		kit.Equal(t, "health past the bound", w.health(admin), `[70,68,[["apns",2,2]]]`)
		stuck.Answers(pushtest.Answer{})
		w.AdvancePushes(2 * time.Minute)
		w.expect("the newest are kept", stuck, "bob commented on your post | comment 68", "bob commented on your post | comment 69")

		stuck.Answers(pushtest.Answer{Status: http.StatusBadGateway})
		bob.Follow(ann)
		w.AwaitPushes()
		stuck.Answers(pushtest.Answer{})
		w.AdvancePushes(25 * time.Hour)
		w.expect("what is a day old", stuck)
		kit.Equal(t, "rows", w.count("pushes"), 0)
	})
}
