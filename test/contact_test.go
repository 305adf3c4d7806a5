package test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
)

const matchContacts = `query($phones: [String!]!) { matchContacts(phones: $phones) { handle } }`

func TestAddressBookFindsOnlyThoseWhoWantToBeFound(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, users, phones := w.User("ann"), map[string]*kit.User{}, numberedLines(6, "+120255501%02d")
		for n, handle := range []string{"found", "shy", "blocker", "blocked", "suspended", "moved"} {
			users[handle] = w.User(handle)
			bindPhone(w, users[handle], phones[n])
			users[handle].SetPrivacy("findableByPhone", handle != "shy")
		}
		users["blocker"].Relate("block", ann)
		ann.Relate("block", users["blocked"])
		suspend(admin(t, w), users["suspended"], true)
		bindPhone(w, users["moved"], "+12025550199")

		book := slices.Concat(phones, []string{"911", "+1 303 555 0177", "", "\u202A+1 (202) 555-0199\u202C", phones[0]})
		kit.Equal(t, "the matches", ann.Must(matchContacts, kit.Vars{"phones": book}).Get("matchContacts").Raw,
			`[{"handle":"found"},null,null,null,null,null,null,null,null,{"handle":"moved"},{"handle":"found"}]`)
		kit.Equal(t, "an empty book", ann.Must(matchContacts, kit.Vars{"phones": []string{}}).Get("matchContacts").Raw, "[]")
		kit.Equal(t, "a stranger's number", w.Traces("555 0177", "5550177"), nil)
		w.Client("").Fails("UNAUTHENTICATED", matchContacts, kit.Vars{"phones": phones})
		w.Key("backend", "users").Fails("FORBIDDEN", matchContacts, kit.Vars{"phones": phones})
	})
}

// The world has two servers and no rate limiter.
func TestUserLooksUpFiveThousandNumbersADay(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, book := w.User("ann"), numberedLines(1001, "+1202555%04d")
		thousand, one := kit.Vars{"phones": book[:1000]}, kit.Vars{"phones": book[0]}
		kit.Equal(t, "the limit", ann.Fails("LIMIT_EXCEEDED", matchContacts, kit.Vars{"phones": book}).Get("extensions.[field,limit]").Raw, `["phones",1000]`)
		ann.Must(matchContacts, thousand)
		w.Advance(20 * time.Hour)
		var answered atomic.Int32
		atOnce(6, func(int) {
			if ann.Do(matchContacts, thousand).Code() != "RATE_LIMITED" {
				answered.Add(1)
			}
		})
		kit.Equal(t, "racing calls that were answered", answered.Load(), 4)
		w.Flush()
		wait := time.Duration(ann.Fails("RATE_LIMITED", matchContacts, one).Get("extensions.retryAfterSeconds").Int()) * time.Second
		kit.Equal(t, "hours to wait", wait.Round(time.Hour), 4*time.Hour)
		w.User("bob").Must(matchContacts, thousand)

		w.Advance(wait)
		kit.Must(w.App().Upkeep(t.Context()))
		ann.Must(matchContacts, thousand)
		ann.Fails("RATE_LIMITED", matchContacts, one)
		stored := 0
		for _, db := range w.App().Shards.All() {
			stored += kit.Must(db.ContactLookup.Query().Count(t.Context()))
		}
		kit.Equal(t, "lookups that are kept", stored, 6)
	})
}
