package faults

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/kith/kith/test/kit"
)

const (
	hostsMoney = 1000
	// barrierFault is the message of the only error that a server's log may contain.
	barrierFault = "stopped at a barrier"
)

// party is a group of a host, who has some money, and guests.
type party struct {
	*deployment
	group  string
	host   string
	guests []string
}

func startParty(d *deployment, guests int) *party {
	var friendships strings.Builder
	handles := []string{"host"}
	for n := range guests {
		handles = append(handles, fmt.Sprint("guest", n))
		fmt.Fprintf(&friendships, "host guest%d\nguest%[1]d host\n", n)
	}
	d.kith("import", "follows", "--no-header", d.file(friendships.String())).exits(0)
	d.kith("admin", "grant", "host").exits(0)
	tokens := d.tokens(handles...)
	for n := range d.servers {
		d.start(n)
	}
	p := &party{deployment: d, host: tokens["host"]}
	for _, handle := range handles[1:] {
		p.guests = append(p.guests, tokens[handle])
	}
	host := d.server(0).must(p.host, `{ viewer { user { id friends(first: 100) { nodes { id } } } } }`, nil).Get("viewer.user")
	d.server(0).must(p.host, kit.AdjustWallet, kit.Vars{"id": host.Get("id").Str, "amount": hostsMoney, "key": "k"})
	p.group = d.server(0).must(p.host, kit.CreateGroup, kit.Vars{"ids": kit.Strings(host.Get("friends.nodes.#.id"))}).Get("createGroup.id").Str
	return p
}

func (p *party) order(key string, total, shares int) kit.Vars {
	return kit.Vars{"in": p.group, "total": total, "shares": shares, "key": key}
}

func (p *party) balance(token string) int {
	return int(p.server(0).must(token, kit.ReadBalance, nil).Get("viewer.wallet.balance").Int())
}

// insist sends a mutation until it is answered without an error, as a client would.
func (p *party) insist(server int, token, mutation string, vars kit.Vars) (answer kit.Response) {
	holdsInTime(p.t, "a mutation succeeds", func() bool {
		var err error
		answer, err = p.server(server).try(token, mutation, vars)
		return err == nil && answer.Code() == ""
	})
	return answer
}

// barrier adds a trigger that fails every write of one kind, such as "INSERT ON packets", so that
// no server gets past that step.
func (d *deployment) barrier(write string) (lift func()) {
	refuse := "BEGIN SELECT RAISE(ABORT, '" + barrierFault + "'); END"
	if d.toMySQL != nil {
		refuse = "SIGNAL SQLSTATE '45000'"
	}
	d.exec("CREATE TRIGGER barrier BEFORE " + write + " FOR EACH ROW " + refuse)
	return func() { d.exec("DROP TRIGGER barrier") }
}

// crashAt simulates a crash just before a write. It blocks that write with a barrier, runs act, and
// waits until the previous step has added a row to the table leftBehind. It then kills and restarts
// server 0.
func (p *party) crashAt(write, leftBehind string, act func()) {
	before, lift := p.count(leftBehind), p.barrier(write)
	act()
	eventually(p.t, "there is one more of "+leftBehind, func() bool { return p.count(leftBehind) == before+1 })
	must(p.t, p.server(0).Kill())
	lift()
	p.start(0)
}

func TestServerKilledBetweenEveryTwoStepsOfAPacket(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		p := startParty(d, 1)
		var packets []string
		for _, step := range [][2]string{{"INSERT ON packets", "transfers"}, {"UPDATE ON transfers", "packets"}} {
			order := p.order(step[0], 10, 2)
			p.crashAt(step[0], step[1], func() {
				kit.Equal(t, "it fails", p.server(0).answer(p.host, kit.SendRedPacket, order).Code() != "", true)
			})
			packets = append(packets, p.insist(0, p.host, kit.SendRedPacket, order).Get("data.sendRedPacket.redPacket.id").Str)
		}
		won := 0
		for n, step := range [][2]string{{"INSERT ON wallet_entries", "packet_claims"}, {"UPDATE ON packet_claims", "wallet_entries"}} {
			p.crashAt(step[0], step[1], func() {
				won += int(p.server(0).must(p.guests[0], kit.GrabRedPacket, kit.Vars{"id": packets[n]}).Get("grabRedPacket.amount").Int())
			})
			d.settle()
			kit.Equal(t, "winnings", p.balance(p.guests[0]), won)
		}

		// Both packets have expired. One was also closed, by a server that died right afterwards.
		d.exec("UPDATE packets SET expires_at = 0")
		d.exec("UPDATE packets SET closed = TRUE WHERE message_id IN (SELECT id FROM messages WHERE seq = 1)")
		d.kith("check").exits(0)
		// Now both packets are refunded, but not yet marked as settled.
		d.exec("UPDATE packets SET settled = FALSE")
		d.kith("check").exits(0)
		kit.Equal(t, "the host's money", p.balance(p.host), hostsMoney-won)
		kit.Equal(t, "messages, and packets that are not settled", []int{d.count("messages"), d.count("packets WHERE NOT settled")}, []int{2, 0})
	})
}

func TestRedisLostInMidGrab(t *testing.T) {
	d := onServers(t)
	p := startParty(d, 24)
	const shares = 10
	told := make([]int, len(p.guests))
	for name, lose := range map[string]func(){
		"flushed":     func() { must(t, d.redis.Flush()) },
		"rolled back": func() { must(t, d.redis.Kill()); must(t, d.redis.Start()) },
	} {
		packet := p.insist(0, p.host, kit.SendRedPacket, p.order(name, hostsMoney/2, shares)).Get("data.sendRedPacket.redPacket.id").Str
		must(t, d.redis.Snapshot())
		var winners atomic.Int64
		grab := func(guest int) {
			amount := p.insist(guest, p.guests[guest], kit.GrabRedPacket, kit.Vars{"id": packet}).Get("data.grabRedPacket.amount").Int()
			told[guest] += int(amount)
			winners.Add(min(amount, 1))
		}
		for guest := range 4 {
			grab(guest)
		}
		var crowd sync.WaitGroup
		for guest := 4; guest < len(p.guests); guest++ {
			crowd.Go(func() { grab(guest) })
			if guest == 8 {
				lose()
			}
		}
		crowd.Wait()
		kit.Equal(t, "winners", winners.Load(), shares)
		kit.Equal(t, "a repeat", p.insist(1, p.guests[0], kit.GrabRedPacket, kit.Vars{"id": packet}).Get("data.grabRedPacket.outcome").Str, "ALREADY_WON")
	}
	d.settle()
	total := 0
	for n, guest := range p.guests {
		kit.Equal(t, "a balance", p.balance(guest), told[n])
		total += told[n]
	}
	kit.Equal(t, "all winnings", total, hostsMoney)
	d.kith("check").exits(0)
}

func TestMessagesKeepTheirNumbersThroughKillsAndReachAListenerWithoutRedis(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		const each = 30
		p := startParty(d, 4)
		var senders sync.WaitGroup
		for n, guest := range p.guests {
			senders.Go(func() {
				for line := range each {
					p.insist(n, guest, kit.SendMessage, kit.Vars{"in": p.group, "text": "hello", "key": fmt.Sprint(line)})
				}
			})
		}
		for _, stored := range []int{1, 2 * each} {
			eventually(t, "messages are stored", func() bool { return d.count("messages") >= stored })
			must(t, d.server(0).Kill())
			d.start(0)
		}
		senders.Wait()

		inbox := d.server(1).subscribe(p.host, `subscription { messageReceived { seq } }`)
		if d.redis != nil {
			must(t, d.redis.Kill())
		}
		p.insist(0, p.host, kit.SendMessage, kit.Vars{"in": p.group, "text": "anyone there?", "key": "last"})
		inbox.await(fmt.Sprintf(`"seq":%d`, len(p.guests)*each+1))
		if d.redis != nil {
			must(t, d.redis.Start())
		}
		d.kith("check").exits(0)
	})
}
