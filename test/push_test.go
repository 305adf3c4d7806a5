package test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/pushtest"
)

const (
	registerPush = `mutation($input: RegisterPushInput!) { registerPush(input: $input) }`
	// readingTime is a little more than a message waits to be read.
	readingTime = 4 * time.Second
)

// pushWorld is a world whose clock is stopped, and whose pushes go to the stand-ins.
type pushWorld struct {
	*kit.World
	t        *testing.T
	services *pushtest.Services
}

func runWithPushes(t *testing.T, story func(*testing.T, pushWorld), options ...kit.Option) {
	t.Parallel()
	for _, backend := range kit.Backends(t) {
		t.Run(string(backend), func(t *testing.T) {
			t.Parallel()
			services, useThem := kit.PushServices(t)
			w := kit.NewWorld(t, backend, append([]kit.Option{useThem}, options...)...)
			w.Advance(w.Now().Truncate(24 * time.Hour).Add(25 * time.Hour).Sub(w.Now())) // So that no group ends with its day.
			w.StopClock()
			story(t, pushWorld{w, t, services})
		})
	}
}

func (w pushWorld) newDevice(u *kit.User, service string) *pushtest.Device {
	return w.services.NewDevice(service, u.Must(`{ webPushKey }`, nil).Get("webPushKey").String())
}

func registerDevice(u *kit.User, d *pushtest.Device, locale string) (registration string) {
	input := d.Input()
	input["locale"] = locale
	return u.Must(registerPush, kit.Vars{"input": input}).Get("registerPush").String()
}

func (w pushWorld) device(u *kit.User, service string) *pushtest.Device {
	d := w.newDevice(u, service)
	registerDevice(u, d, "")
	return d
}

func (w pushWorld) oneOfEach(u *kit.User) []*pushtest.Device {
	return []*pushtest.Device{w.device(u, pushtest.WebPush), w.device(u, pushtest.APNs), w.device(u, pushtest.FCM)}
}

// expect waits for the pushes that are due, and compares those that the device has got since the last call, in any
// order. Each is written as "title | body".
func (w pushWorld) expect(what string, d *pushtest.Device, want ...string) []pushtest.Push {
	w.t.Helper()
	w.AwaitPushes()
	pushes := d.Take()
	var got []string
	for _, p := range pushes {
		got = append(got, p.Title+" | "+p.Body)
	}
	kit.Equal(w.t, what+" on "+d.Service, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	if len(got) != len(want) {
		w.t.FailNow()
	}
	return pushes
}

func (w pushWorld) count(table string) (rows int) {
	for _, db := range w.App().Shards.All() {
		rows += len(kit.Must(db.IDs(w.t.Context(), db.SQL().Select("id").From(db.SQL().Table(table)))))
	}
	return rows
}

func TestEachServiceGetsAPushInItsDevicesLanguage(t *testing.T) {
	templates := filepath.Join(t.TempDir(), "push.json")
	kit.Equal(t, "writing", os.WriteFile(templates, []byte(`{"fr": {"POST_COMMENTED": "{actors} a commenté", "body": "« {text} »"}}`), 0o600), nil)
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		devices := []*pushtest.Device{w.newDevice(ann, pushtest.WebPush), w.newDevice(ann, pushtest.APNs), w.newDevice(ann, pushtest.FCM), w.newDevice(ann, pushtest.FCM)}
		for n, locale := range []string{"en-GB", "zh-Hans-CN", "fr-CA", "sw"} {
			registerDevice(ann, devices[n], locale)
		}
		bobs := w.device(bob, pushtest.APNs)
		comment := bob.Comment(post, `{actor} <b>"hi"`)
		w.Settle()
		group := ann.Must(`{ viewer { notificationGroups { nodes { id } } notifications { nodes { id } } } }`, nil).Get("viewer")
		for n, want := range []string{
			`bob commented on your post | {actor} <b>"hi"`, `bob评论了你的动态 | {actor} <b>"hi"`, `bob a commenté | « {actor} <b>"hi" »`, `bob commented on your post | {actor} <b>"hi"`,
		} {
			got := w.expect("a comment", devices[n], want)[0]
			kit.Equal(t, "the badge", got.Badge, 1)
			kit.Equal(t, "the ids", got.Data, map[string]string{
				"kind": "POST_COMMENTED", "recipientId": ann.ID, "actorId": bob.ID, "postId": post, "commentId": comment,
				"groupId": group.Get("notificationGroups.nodes.0.id").Str, "notificationId": group.Get("notifications.nodes.0.id").Str,
			})
		}
		w.expect("one's own comment", bobs)

		for _, long := range []string{strings.Repeat("👩‍👩‍👧‍👦", 5000), strings.Repeat(`"\`, 2490)} {
			bob.Post("@ann " + long[:min(len(long), 25*4990)])
			w.AwaitPushes()
			for _, d := range devices {
				body := strings.TrimSuffix(d.Take()[0].Body, " »") // The stand-ins check the size.
				kept, isCut := strings.CutSuffix(body[strings.Index(body, "@ann ")+len("@ann "):], "…")
				isWhole := strings.HasPrefix(long, kept) && utf8.ValidString(kept) && (long[0] == '"' || len(kept)%25 == 0)
				kit.Equal(t, "a long text is cut between characters", isCut && isWhole && len(kept) > 1000, true)
			}
		}
	}, func(o *app.Options, _ *app.ServeOptions) { o.PushTemplates = templates })
}

func TestPushesCanLeaveTextOut(t *testing.T) {
	runWithPushes(t, func(_ *testing.T, w pushWorld) {
		ann, bob := w.User("ann"), w.User("bob")
		ann.Befriend(bob)
		w.Settle()
		phone := w.device(ann, pushtest.APNs)
		bob.Comment(ann.Post("a secret"), "another")
		bob.Say(bob.Direct(ann), "a third")
		w.AdvancePushes(readingTime)
		w.expect("without text", phone, "bob commented on your post | Open the app to see more.", "bob | New message")
	}, func(o *app.Options, _ *app.ServeOptions) { o.PushText = "off" })
}

func TestGroupPushesOnceAMinuteAndOnlyWhatItsReaderSeesThen(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob, cat, dan, eve := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan"), w.User("eve")
		post, other, phone := ann.Post("hello"), ann.Post("other"), w.device(ann, pushtest.WebPush)
		bob.Like(post)
		first := w.expect("the first like", phone, "bob liked your post | hello")[0]
		for _, liker := range []*kit.User{cat, dan, eve} {
			w.AdvancePushes(time.Second)
			liker.Like(post)
		}
		ann.Relate("block", eve)
		bob.Like(other)
		w.AdvancePushes(56 * time.Second)
		apart := w.expect("within the minute", phone, "bob liked your post | other")[0]
		w.AdvancePushes(time.Second)
		second := w.expect("after it", phone, "dan and 2 others liked your post | hello")[0]
		kit.Equal(t, "which collapse, and the badge", fmt.Sprint(second.Collapse == first.Collapse, apart.Collapse == first.Collapse, second.Badge), "true false 4")

		w.AdvancePushes(time.Minute)
		kit.Equal(t, "rows after a quiet minute", w.count("pushes"), 0)
		dan.With("unlikePost", post, "{ id }")
		dan.Like(post)
		w.expect("liking again", phone)
		ann.Relate("mute", cat)
		cat.Like(other)
		bob.PostTo("ONLY_ME", "a secret about @ann")
		w.expect("a muted user, and a hidden post", phone)

		// What is turned off or read while its push waits is not pushed.
		for _, meanwhile := range []string{`mutation { markNotificationsRead { id } }`, `mutation { setNotificationPreference(kind: POST_LIKED, push: false) { id } }`} {
			fresh := ann.Post("fresh")
			bob.Like(fresh)
			w.AdvancePushes(time.Second)
			dan.Like(fresh)
			w.Settle()
			ann.Must(meanwhile, nil)
			w.AdvancePushes(time.Minute)
			w.expect(meanwhile, phone, "bob liked your post | fresh")
		}
		dan.Like(other)
		dan.Follow(ann)
		w.expect("with likes turned off", phone, "dan followed you | Open the app to see more.")
	})
}

func TestMessageIsPushedUnlessItIsReadMutedOrARequest(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob, cat, dan := w.User("ann"), w.User("bob"), w.User("cat"), w.User("dan")
		ann.Befriend(bob, cat)
		ann.SetPrivacy("messagePolicy", "ANYONE")
		direct, group := ann.Direct(bob), ann.Group(bob, cat)
		w.Settle()
		ann.Must(`mutation { markNotificationsRead { id } }`, nil)
		phone, bobs := w.device(ann, pushtest.FCM), w.device(bob, pushtest.APNs)
		after := func(what string, want ...string) []pushtest.Push {
			t.Helper()
			w.AdvancePushes(readingTime)
			return w.expect(what, phone, want...)
		}

		bob.Say(direct, "one")
		sent := bob.Say(direct, "two")
		w.expect("at once", phone)
		first := after("two messages", "bob | two")[0]
		kit.Equal(t, "the ids", first.Data, map[string]string{"kind": "MESSAGE", "recipientId": ann.ID, "actorId": bob.ID, "conversationId": direct, "messageId": sent})
		kit.Equal(t, "the badge", first.Badge, 2)
		w.expect("one's own messages", bobs)

		bob.Say(direct, "three")
		w.AdvancePushes(2 * time.Second)
		bob.Say(direct, "four")
		ann.Must(`mutation($in: ID!) { markRead(conversationId: $in, seq: 3) { id } }`, kit.Vars{"in": direct})
		w.AdvancePushes(2 * time.Second)
		w.expect("one read, and one too new", phone)
		kit.Equal(t, "it collapses", after("the newer one", "bob | four")[0].Collapse, first.Collapse)

		// The earlier message reaches the queue last. Without a cache its consumer first reads the roster, and is held there.
		rows := w.count("pushes")
		w.Flush()
		earlier := w.Servers[0].Hold(`^SELECT m.user_id, m.peer_id, m.first_seq, m.muted_until,`)
		bob.On(0).Say(direct, "stays")
		earlier.Reached()
		bob.With("recallMessage", bob.On(1).Say(direct, "recalled"), "{ id }")
		w.Eventually("the later message is queued", func() bool { return w.count("pushes") > rows })
		earlier.Release()
		after("a recall", "bob | stays")
		after("nothing new")

		title := ann.Chat(group, "{ title }").Get("title").String()
		bob.Say(group, "heard")
		cat.Say(group, "unheard")
		ann.Relate("mute", cat)
		after("a muted sender", title+" | bob: heard")
		ann.Relate("unmute", cat)
		cat.Say(group, "blocked")
		ann.Relate("block", cat)
		after("a blocked sender")
		bob.Say(direct, "muted while it waits")
		w.Settle()
		ann.Must(`mutation($in: ID!) { muteConversation(conversationId: $in, muted: true) { id } }`, kit.Vars{"in": direct})
		after("a muted conversation")
		bob.Say(group, "left while it waits")
		w.Settle()
		ann.Must(`mutation($in: ID!) { leaveGroup(conversationId: $in) }`, kit.Vars{"in": group})
		after("a group that was left")

		request := dan.Must(`mutation($id: ID!) { openDirectConversation(userId: $id) { id } }`, kit.Vars{"id": ann.ID}).Get("openDirectConversation.id").String()
		dan.Say(request, "may I?")
		after("a request")
		ann.Say(request, "you may")
		dan.Say(request, "thanks")
		after("once it is answered", "dan | thanks")
	})
}

func TestMessagesOfALargeGroupWaitAsOneRowAndThenReachEachDevice(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann := w.User("ann")
		members, devices := make([]*kit.User, 34), make([]*pushtest.Device, 34)
		for n := range members {
			members[n] = w.User(fmt.Sprint("member", n))
		}
		ann.Befriend(members...)
		group := ann.Group(members...)
		w.Settle()
		for n, member := range members {
			devices[n] = w.device(member, []string{pushtest.WebPush, pushtest.APNs, pushtest.FCM}[n%3])
		}
		anns, title := w.device(ann, pushtest.APNs), ann.Chat(group, "{ title }").Get("title").String()
		members[0].Must(`mutation($in: ID!) { muteConversation(conversationId: $in, muted: true) { id } }`, kit.Vars{"in": group})
		for n := range 25 {
			ann.Say(group, fmt.Sprint("number ", n))
		}
		w.Settle()
		kit.Equal(t, "rows", w.count("pushes"), 1)
		w.AdvancePushes(readingTime)
		w.AdvancePushes(time.Second)
		for _, d := range devices[1:] {
			w.expect("a member", d, title+" | ann: number 24")
		}
		w.expect("who muted it", devices[0])
		w.expect("the sender", anns)

		// The next message comes after these have been fanned out, and before the members' rows are due.
		for n := range 25 {
			ann.Say(group, fmt.Sprint("again ", n))
		}
		w.AdvancePushes(readingTime)
		ann.Say(group, "late")
		w.AdvancePushes(time.Second)
		for _, d := range devices[1:] {
			w.expect("a member of a busy group", d, title+" | ann: again 24")
		}
		w.AdvancePushes(readingTime)
		w.AdvancePushes(time.Second)
		for _, d := range devices[1:] {
			w.expect("once it has had time to be read", d, title+" | ann: late")
		}
	})
}

var statementShape = regexp.MustCompile(`^(INSERT|UPDATE|DELETE|SELECT) (?:.*?(?:INTO|FROM) )??(\w+) (?:\(|SET|WHERE|FORCE|INDEXED)`)

func TestLikeOfSomeoneWithoutADeviceCostsNoStatementForPushes(t *testing.T) {
	runWithPushes(t, func(t *testing.T, w pushWorld) {
		ann, bob := w.User("ann").On(0), w.User("bob").On(0)
		// tablesOfALike counts the statements by their verb and table.
		tablesOfALike := func() (counted map[string]int) {
			w.Eventually("a like is measured under one lease of the cache", func() bool {
				post := ann.Post("hello")
				bob.Read(post, "{ id }")
				w.AdvancePushes(time.Minute)
				counted = map[string]int{}
				return w.Servers[0].UnderOneLease(func() {
					for _, step := range w.Servers[0].Record(func() { bob.Like(post); w.Settle() }) {
						if shape := statementShape.FindStringSubmatch(step.Text); shape != nil {
							counted[shape[1]+" "+shape[2]]++
						}
					}
				})
			})
			return counted
		}
		tablesOfALike() // It warms the caches.
		without := tablesOfALike()
		kit.Equal(t, "stored events, and reads of users", []int{without["INSERT events"], without["SELECT users"]}, []int{1, 1}) // It reads the notification's number.
		kit.Equal(t, "statements about pushes", slices.ContainsFunc(slices.Collect(maps.Keys(without)), func(shape string) bool { return strings.Contains(shape, "push") }), false)

		registration := registerDevice(ann, w.newDevice(ann, pushtest.APNs), "")
		with := tablesOfALike()
		kit.Equal(t, "with a device", []int{with["INSERT events"], with["INSERT pushes"]}, []int{1, 1})
		ann.With("unregisterPush", registration, "")
		kit.Equal(t, "once it is gone", tablesOfALike(), without)
	})
}
