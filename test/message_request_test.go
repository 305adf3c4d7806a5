package test

import (
	"slices"
	"testing"

	"github.com/kith/kith/test/kit"
)

const (
	openDirect    = `mutation($id: ID!) { openDirectConversation(userId: $id) { id isRequest } }`
	answerRequest = `mutation($in: ID!, $accept: Boolean!) { answerMessageRequest(conversationId: $in, accept: $accept) }`
)

// approach opens the conversation of a stranger with a user who takes requests.
func approach(stranger, recipient *kit.User) string {
	recipient.SetPrivacy("messagePolicy", "ANYONE")
	return stranger.Must(openDirect, kit.Vars{"id": recipient.ID}).Get("openDirectConversation.id").Str
}

// chatLists returns the last text of each of a user's conversations and requests, and their unread total.
func chatLists(u *kit.User) string {
	return u.Must(`{ viewer { conversations { nodes { lastMessage { text } } } messageRequests { nodes { lastMessage { text } } } unreadMessageCount } }`, nil).
		Get("viewer.[conversations.nodes.#.lastMessage.text,messageRequests.nodes.#.lastMessage.text,unreadMessageCount]").Raw
}

func mayNotSay(u *kit.User, code, in string) {
	u.Fails(code, sendInput, messageTo(in, kit.Vars{"text": "one more"}))
}

func TestRequestStaysSilentUntilItIsAccepted(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, pal := w.User("ann"), w.User("bob"), w.User("pal")
		withPal := pal.Direct(bob)
		admin(t, w).Fund(ann, 10)
		w.Settle()
		pushes := receivePushes(t, w)
		ann.Fails("FORBIDDEN", openDirect, kit.Vars{"id": bob.ID})
		received, changed := bob.Subscribe(messageReceived, nil), bob.Subscribe(messageChanged, nil)
		conversations := bob.Subscribe(`subscription { conversationChanged { conversationId conversation { isRequest } } }`, nil)
		takesRequests := func() bool {
			return ann.Must(`query($id: ID!) { user(id: $id) { takesMessageRequests } }`, kit.Vars{"id": bob.ID}).Get("user.takesMessageRequests").Bool()
		}
		kit.Equal(t, "by default", takesRequests(), false)
		in := approach(ann, bob)
		kit.Equal(t, "under ANYONE", takesRequests(), true)
		kit.Equal(t, "before a message", chatLists(ann)+chatLists(bob), `[[],[],0][[],[],0]`)
		typists := bob.On(0).Subscribe(typing, kit.Vars{"in": in})

		ann.Fails("FORBIDDEN", sendInput, messageTo(in, kit.Vars{"mediaIds": []string{ann.Upload()}}))
		ann.Fails("FORBIDDEN", kit.SendRedPacket, kit.Vars{"in": in, "total": 1, "shares": 1, "key": "k"})
		first := ann.Say(in, "one")
		ann.Say(in, "two")
		ann.Say(in, "three")
		mayNotSay(ann, "LIMIT_EXCEEDED", in)
		kit.Equal(t, "a retry", ann.Say(in, "one"), first)
		edit(ann, first, "hello")
		ann.On(0).Must(setTyping, kit.Vars{"in": in})
		bob.Must(`mutation($in: ID!) { markRead(conversationId: $in, seq: 3) { id } }`, kit.Vars{"in": in})
		bob.Fails("FORBIDDEN", reactToMessage, kit.Vars{"id": first, "emoji": "👍"})
		ann.Fails("FORBIDDEN", answerRequest, kit.Vars{"in": in, "accept": true})
		kit.Equal(t, "lists", chatLists(ann)+chatLists(bob), `[["three"],[],0][[],["three"],0]`)
		kit.Equal(t, "for ann", ann.Chat(in, `{ isRequest lastMessage { status } }`).Raw, `{"isRequest":true,"lastMessage":{"status":"SENT"}}`)
		kit.Equal(t, "for bob", bob.Chat(in, `{ isRequest unreadCount }`).Raw, `{"isRequest":true,"unreadCount":0}`)
		edit(pal, pal.Say(withPal, "sentinel"), "sentinel edited")
		kit.Equal(t, "received", received.Next().Get("seq").Raw+nextText(changed), "1sentinel edited")
		kit.Equal(t, "POSTs", pushes.all("data.sender.handle"), []string{`"pal"`})

		bob.Must(answerRequest, kit.Vars{"in": in, "accept": true})
		bob.Must(answerRequest, kit.Vars{"in": in, "accept": true})
		kit.Equal(t, "the first change", conversations.Next().Raw, `{"conversationId":"`+in+`","conversation":{"isRequest":false}}`)
		kit.Equal(t, "received", []string{nextText(received), nextText(received), nextText(received)}, []string{"hello", "two", "three"})
		bob.SetPrivacy("messagePolicy", "FRIENDS")
		ann.Say(in, "four")
		kit.Equal(t, "lists", chatLists(bob), `[["four","sentinel edited"],[],5]`)
		bob.Say(in, "welcome")
		ann.Must(`mutation { updateProfile(input: {handle: "anne"}) { id } }`, nil)
		ann.On(0).Must(setTyping, kit.Vars{"in": in})
		kit.Equal(t, "the first typing that bob hears of", nextTypist(typists), "anne")
		w.CheckIsClean()
	})
}

func TestDeclinedRequestLooksOpenAndAnAnswerAcceptsIt(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		in := approach(ann, bob)
		ann.Say(in, "one")
		const all = `{ isRequest updatedAt peerReadSeq peerDeliveredSeq lastChangeCursor memberCount peer { id } }`
		before := ann.Chat(in, all).Raw
		changes := ann.Subscribe(`subscription { conversationChanged { conversation { isRequest } } }`, nil)
		bob.Must(answerRequest, kit.Vars{"in": in, "accept": false})
		kit.Equal(t, "for ann", ann.Chat(in, all).Raw, before)
		ann.Say(in, "two")
		ann.Say(in, "three")
		mayNotSay(ann, "LIMIT_EXCEEDED", in)
		kit.Equal(t, "lists", chatLists(bob), `[[],[],0]`)

		kit.Equal(t, "opened by bob", bob.Must(openDirect, kit.Vars{"id": ann.ID}).Get("openDirectConversation.id").Str, in)
		bob.Say(in, "on second thoughts")
		kit.Equal(t, "the first change", changes.Next().Raw, `{"conversation":{"isRequest":false}}`)
		ann.Must(sendInput, messageTo(in, kit.Vars{"text": "a photo", "mediaIds": []string{ann.Upload()}}))
		kit.Equal(t, "lists", chatLists(bob), `[["a photo"],[],1]`)
	})
}

func TestBlockEndsARequestAndAnAcceptanceForGood(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		open, accepted := approach(ann, bob), approach(cat, bob)
		ann.Say(open, "from ann")
		cat.Say(accepted, "from cat")
		bob.Must(answerRequest, kit.Vars{"in": accepted, "accept": true})
		bob.Relate("block", ann, cat)
		mayNotSay(ann, "FORBIDDEN", open)
		mayNotSay(cat, "FORBIDDEN", accepted)
		mayNotSay(bob, "FORBIDDEN", open)
		bob.Fails("NOT_FOUND", answerRequest, kit.Vars{"in": open, "accept": true})
		ann.Fails("NOT_FOUND", openDirect, kit.Vars{"id": bob.ID})

		bob.Relate("unblock", ann, cat)
		kit.Equal(t, "lists", chatLists(bob), `[["from cat"],[],1]`)
		cat.Say(accepted, "asking again")
		kit.Equal(t, "lists", chatLists(bob), `[[],["asking again"],0]`)
		bob.SetPrivacy("messagePolicy", "FRIENDS")
		mayNotSay(cat, "FORBIDDEN", accepted)
	})
}

func TestRequestEndsWithFriendshipAndHidesWithItsSender(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		in := approach(ann, bob)
		ann.Say(in, "from ann")
		cat.Say(approach(cat, bob), "from cat")
		suspend(admin(t, w), cat, true)
		kit.Equal(t, "lists", chatLists(bob), `[[],["from ann"],0]`)
		ann.Befriend(bob)
		kit.Equal(t, "as friends", chatLists(bob), `[["from ann"],[],1]`)
		bob.Relate("unfollow", ann)
		mayNotSay(bob, "FORBIDDEN", in)
	})
}

func TestHistoryWithAFormerFriendReturnsToTheListAfterTheirRequest(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		withBob, withCat := bob.Direct(ann), cat.Direct(ann)
		bob.Say(withBob, "as friends")
		cat.Say(withCat, "as friends")
		ann.Relate("unfollow", bob, cat)
		ann.SetPrivacy("messagePolicy", "ANYONE")
		counts := ann.Subscribe(`subscription { unreadCountsChanged { messages } }`, nil)
		kit.Equal(t, "unread before", counts.Next().Get("messages").Int(), 2)
		bob.Say(withBob, "bob again")
		kit.Equal(t, "unread, live", counts.Next().Get("messages").Int(), 1)
		cat.Say(withCat, "cat again")
		kit.Equal(t, "while they are open", chatLists(ann), `[[],["cat again","bob again"],0]`)

		ann.Must(answerRequest, kit.Vars{"in": withBob, "accept": false})
		cat.Leave()
		w.Settle()
		kit.Equal(t, "declined, and erased", chatLists(ann), `[["","bob again"],[],0]`)
	})
}

// overtake pauses a write on the first server after it has read the relations, and meanwhile lets other run.
func overtake(w *kit.World, write, other func()) {
	w.Settle()
	held := w.Servers[0].Hold(`^BEGIN`)
	writing := meanwhile(write)
	held.Reached()
	other()
	held.Release()
	writing()
}

func TestFriendshipThatOvertakesARequestMakesItAMessage(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob").On(1)
		in := approach(ann, bob)
		overtake(w, func() { ann.On(0).Say(in, "hello") }, func() { ann.On(1).Befriend(bob) })
		kit.Equal(t, "lists", chatLists(bob), `[["hello"],[],1]`)
		w.CheckIsClean()
	})
}

func TestBlockThatOvertakesARequestOrItsAcceptanceRefusesIt(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		in := approach(ann, bob)
		block := func() { bob.On(1).Relate("block", ann) }
		overtake(w, func() { mayNotSay(ann.On(0), "FORBIDDEN", in) }, block)
		bob.Relate("unblock", ann)
		kit.Equal(t, "lists", chatLists(bob), `[[],[],0]`)

		ann.Say(in, "hello")
		for _, accept := range []func(){
			func() { bob.On(0).Fails("NOT_FOUND", answerRequest, kit.Vars{"in": in, "accept": true}) },
			func() { mayNotSay(bob.On(0), "FORBIDDEN", in) },
		} {
			overtake(w, accept, block)
			bob.Relate("unblock", ann)
			kit.Equal(t, "lists", chatLists(bob), `[[],[],0]`)
		}
		w.CheckIsClean()
	})
}

func TestRacingTextsOfARequestStopAtThree(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		in := approach(ann, bob)
		codes := make([]string, 8)
		atOnce(len(codes), func(n int) { codes[n] = ann.Do(sendInput, messageTo(in, kit.Vars{"text": "hello"})).Code() })
		slices.Sort(codes)
		kit.Equal(t, "codes", codes, slices.Concat(slices.Repeat([]string{""}, 3), slices.Repeat([]string{"LIMIT_EXCEEDED"}, 5)))
		kit.Equal(t, "stored", bob.Chat(in, `{ lastMessage { seq } }`).Get("lastMessage.seq").Int(), 3)
	})
}
