package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
)

// party creates a group and returns its users. The first user owns the group and has a balance of
// 1,000.
func party(t *testing.T, w *kit.World, size int) (users []*kit.User, group string) {
	for _, handle := range numberedLines(size, "guest%d") {
		users = append(users, w.User(handle))
	}
	admin(t, w).Fund(users[0], 1000)
	return users, users[0].Group(users[1:]...)
}

func balances(w *kit.World, users []*kit.User) (held []int) {
	w.Settle()
	for _, u := range users {
		held = append(held, u.Balance())
	}
	return held
}

func sum(amounts []int) (total int) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}

func TestCrowdWinsEachShareOnceAndLosersCostNoSQL(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, group := party(t, w, 12)
		packet := users[0].Packet(group, 1000, 5)
		var wins atomic.Int64
		told := make([]int, 2*len(users))
		atOnce(len(told), func(n int) {
			var outcome string
			outcome, told[n] = users[n/2].On(n % 2).Grab(packet)
			if outcome == "WON" {
				wins.Add(1)
			}
		})
		held := balances(w, users)
		kit.Equal(t, "wins and money", []int{int(wins.Load()), sum(held)}, []int{5, 1000})
		for n := range told {
			kit.Equal(t, "what a device was told", told[n], held[n/2])
		}

		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		for outcome, u := range map[string]*kit.User{"EMPTY": users[slices.Index(held, 0)], "ALREADY_WON": users[slices.Index(held, slices.Max(held))]} {
			steps := warmSteps(t, w, func() {
				got, _ := u.On(0).Grab(packet)
				kit.Equal(t, "outcome", got, outcome)
			})
			kit.Equal(t, "SQL for "+outcome, slices.DeleteFunc(steps, func(s kit.Step) bool { return s.Shard < 0 }), nil)
		}
		w.CheckIsClean()
	})
}

func TestLedgerShowsAPacketsLifeAndItsRefund(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, group := party(t, w, 2)
		packet := users[0].Packet(group, 3, 3)
		users[0].Grab(packet)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(24*time.Hour - time.Minute)
		w.Upkeep()
		kit.Equal(t, "before", balances(w, users), []int{998, 0})
		w.Advance(time.Minute)
		outcome, _ := users[1].Grab(packet)
		kit.Equal(t, "a late grab", outcome, "EXPIRED")
		w.Upkeep()
		kit.Equal(t, "after", balances(w, users), []int{1000, 0})
		kit.Equal(t, "ledger", users[0].Must(`{ viewer { wallet { entries { nodes { kind amount } } } } }`, nil).Get("viewer.wallet.entries.nodes.#.[kind,amount]").Raw,
			`[["PACKET_REFUNDED","2"],["PACKET_WON","1"],["PACKET_SENT","-3"],["ADJUSTMENT","1000"]]`)
		w.CheckIsClean()
	})
}

func TestGrabThatRacesTheRefundWinsOrIsRefundedButNotBoth(t *testing.T) {
	// The grab is paused either before its transaction, or between that transaction and the payment
	// of its winnings.
	for step, want := range map[string][]int{`^BEGIN`: {1000, 0}, `SELECT .*credited.* FROM packet_claims WHERE .*\bid (=|IN)`: {999, 1}} {
		t.Run(fmt.Sprint(want), func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				users, group := party(t, w, 2)
				packet := users[0].Packet(group, 2, 2)
				w.Eventually("the outbox is empty", w.OutboxIsEmpty)
				held := w.Servers[0].Hold(step)
				wait := meanwhile(func() { users[1].On(0).Grab(packet) })
				held.Reached()
				w.Advance(24 * time.Hour)
				_, err := w.Servers[1].App.Packets.Finish(t.Context())
				kit.Equal(t, "error", err, nil)
				held.Release()
				wait()
				kit.Equal(t, "balances", balances(w, users), want)
				w.CheckIsClean()
			})
		})
	}
}

func TestSenderWhoIsRemovedInMidSendGetsTheirMoneyBack(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, _ := party(t, w, 2)
		sender, owner := users[0].On(0), users[1].On(1)
		group := owner.Group(sender)
		debited := w.Servers[0].Hold(`FROM transfers`)
		wait := meanwhile(func() {
			sender.Fails("NOT_FOUND", kit.SendRedPacket, kit.Vars{"in": group, "total": 10, "shares": 1, "key": "k"})
		})
		debited.Reached()
		kit.Equal(t, "under way", sender.Balance(), 990)
		owner.Must(removeMember, kit.Vars{"in": group, "id": sender.ID})
		debited.Release()
		wait()
		kit.Equal(t, "balances", balances(w, users), []int{1000, 0})
		w.CheckIsClean()
	})
}

func TestMoneyInputIsCheckedAndRetriesMoveItOnce(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		boss, ann := admin(t, w), w.User("ann")
		group := ann.Group()
		atOnce(6, func(n int) {
			boss.On(n%2).Must(kit.AdjustWallet, kit.Vars{"id": ann.ID, "amount": "999999999999999999", "key": "k"})
		})
		for amount, code := range map[string]string{"2": "LIMIT_EXCEEDED", "0": "BAD_USER_INPUT", "-1000000000000000000": "INSUFFICIENT_FUNDS", "1.5": "BAD_USER_INPUT"} {
			boss.Fails(code, kit.AdjustWallet, kit.Vars{"id": ann.ID, "amount": amount, "key": amount})
		}
		boss.Fails("CONFLICT", kit.AdjustWallet, kit.Vars{"id": ann.ID, "amount": -1, "key": "k"})
		boss.Fails("FORBIDDEN", `mutation($id: ID!) { adjustWallet(userId: $id, amount: 1, idempotencyKey: "peek") { entries { nodes { id } } } }`, kit.Vars{"id": ann.ID})
		for order, code := range map[[2]int]string{{5, 6}: "BAD_USER_INPUT", {-5, 1}: "BAD_USER_INPUT", {5, 0}: "BAD_USER_INPUT", {501, 501}: "LIMIT_EXCEEDED"} {
			ann.Fails(code, kit.SendRedPacket, kit.Vars{"in": group, "total": order[0], "shares": order[1], "key": "k"})
		}
		atOnce(6, func(n int) {
			ann.On(n%2).Must(kit.SendRedPacket, kit.Vars{"in": group, "total": "999999999999999993", "shares": 500, "key": "k"})
		})
		kit.Equal(t, "what is left", ann.Balance(), 7)
		w.CheckIsClean()
	})
}

// Every operation races with the others and with cache flushes. Any order is allowed, so the test
// checks only the totals.
func TestMoneyAndNumbersAddUpAfterRandomRaces(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, group := party(t, w, 6)
		var mu sync.Mutex
		packets := []string{users[0].Packet(group, 600, 6)}
		var messages atomic.Int64
		atOnce(2*len(users), func(n int) {
			dice, u := rand.New(rand.NewPCG(7, uint64(n))), users[n/2].On(n%2)
			for step := range kit.Fewer(40) {
				switch roll, key := dice.IntN(20), fmt.Sprint(n, "/", step); {
				case roll == 0:
					w.Flush()
				case roll < 4:
					u.Say(group, key)
					messages.Add(1)
				case roll < 10:
					sent := u.Do(kit.SendRedPacket, kit.Vars{"in": group, "total": 5 + dice.IntN(100), "shares": 1 + dice.IntN(5), "key": key})
					if sent.Code() == "INSUFFICIENT_FUNDS" {
						continue
					}
					kit.Equal(t, "code", sent.Code(), "")
					mu.Lock()
					packets = append(packets, sent.Get("data.sendRedPacket.redPacket.id").Str)
					mu.Unlock()
				default:
					mu.Lock()
					recent := packets[max(0, len(packets)-1-dice.IntN(3))]
					mu.Unlock()
					u.Grab(recent)
				}
			}
		})
		w.CheckIsClean()
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(25 * time.Hour)
		w.Upkeep()
		held := balances(w, users)
		kit.Equal(t, "all money, and no debt", []int{sum(held), min(0, slices.Min(held))}, []int{1000, 0})
		kit.Equal(t, "the last number", int(users[1].Chat(group, `{ lastMessage { seq } }`).Get("lastMessage.seq").Int()), len(packets)+int(messages.Load()))
		w.CheckIsClean()
	})
}

func TestCheckFindsEachKindOfDamageToMoneyAndNumbers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		users, group := party(t, w, 2)
		users[1].Grab(users[0].Packet(group, 100, 2))
		for _, place := range [][2]string{
			{"wallets", "balance"}, {"wallet_entries", "amount"}, {"transfers", "total"}, {"packets", "total"}, {"packets", "taken"}, {"packet_claims", "amount"},
			{"messages", "seq"}, {"conversations", "last_seq"}, {"conversations", "member_count"},
		} {
			shift := "UPDATE " + place[0] + " SET " + place[1] + " = " + place[1]
			damage(t, w, shift+" + 1")
			if differences, out := runCheck(t, w, place[1] != "member_count"); differences == 0 {
				t.Errorf("%v went unnoticed, or was repaired by a guess:\n%s", place, out)
			}
			found, err := w.App().Packets.Reconcile(t.Context())
			kit.Equal(t, fmt.Sprint("the reconciliation notices ", place, err), len(found) > 0, place[0] != "messages" && place[0] != "conversations")
			damage(t, w, shift+" - 1")
		}
		w.CheckIsClean()
	})
}
