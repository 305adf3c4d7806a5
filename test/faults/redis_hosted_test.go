package faults

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

// hideFromInfo hides the fields from the INFO responses that server 0 gets. A hosted Redis may
// leave them out too.
func (d *deployment) hideFromInfo(fields ...string) {
	listener := listen(d.t)
	d.proxiedFlags[1] = "redis://" + listener.Addr().String()
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relayHiding(client, d.redis.Addr(), fields)
		}
	}()
}

// relayHiding renames the fields, which keeps the length of the answer. It relies on loopback
// to deliver a short answer in one piece.
func relayHiding(client net.Conn, address string, fields []string) {
	defer func() { _ = client.Close() }()
	redis, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(redis, client)
		_ = redis.Close()
	}()
	for buffer := make([]byte, 64<<10); err == nil; {
		var n int
		n, err = redis.Read(buffer)
		answer := buffer[:n]
		for _, field := range fields {
			answer = bytes.ReplaceAll(answer, []byte(field+":"), []byte(strings.Repeat("x", len(field))+":"))
		}
		_, writeErr := client.Write(answer)
		err = errors.Join(err, writeErr)
	}
}

func TestALoginStaysEndedWhenARedisThatSaysLittleComesBackOld(t *testing.T) {
	needServers(t)
	for hidden, readiness := range map[string]string{
		"master_replid2":                      "ok\n",
		"master_replid2 run_id":               "ok\n",
		"master_replid2 run_id master_replid": "ok, without the cache\n",
	} {
		t.Run(hidden, func(t *testing.T) {
			t.Parallel()
			d := onShards(t, mysqlServer(t))
			d.hideFromInfo(strings.Fields(hidden)...)
			s := d.start(0)
			awaitReadiness := func() {
				eventually(t, "/readyz says "+readiness, func() bool { _, text := s.get("/readyz"); return text == readiness })
			}
			ann, _ := s.register("ann")
			refusal := func() string { return s.answer(ann, `{ viewer { user { id } } }`, nil).Code() }
			d.settle()
			awaitReadiness()
			kit.Equal(t, "the error while she is signed in", refusal(), "")
			must(t, d.redis.Snapshot())
			// Another server ends the login, so that the first still has the login's row in memory.
			d.start(1).must(ann, logOut, nil)
			d.settle()

			must(t, d.redis.Kill())
			eventually(t, "the outage is noticed", func() bool { _, text := s.get("/readyz"); return text != "ok\n" })
			d.server(1).stop() // Otherwise it would invalidate the whole cache for both servers.
			must(t, d.redis.Start())
			awaitReadiness()
			kit.Equal(t, "the error after Redis is back", refusal(), "UNAUTHENTICATED")
		})
	}
}

func TestTheDocumentedACLIsEnough(t *testing.T) {
	d := onServers(t)
	manual, err := os.ReadFile("../../docs/operations.md")
	must(t, err)
	rule := regexp.MustCompile(`(?m)^ACL SETUSER kith .*$`).Find(manual)
	var command []any
	for word := range strings.FieldsSeq(string(rule)) {
		command = append(command, word)
	}
	must(t, d.redis.Do(command...))
	d.flags[1] = "redis://kith:secret@" + d.redis.Addr() + "/1"
	d.proxiedFlags[1] = d.flags[1]

	l := startLoad(d)
	limited := d.start(1, "--rate-limit", "on")
	notifications := limited.subscribe(l.tokens["host"], notificationAdded)
	limited.must(l.tokens["guest0"], `{ recommendedFeed { nodes { id } } }`, nil)
	limited.answer("kith_"+strings.Repeat("A", 48), `{ feed { nodes { id } } }`, nil)
	l.round(func() {})
	l.awaitNotifications(notifications)
	kit.Equal(t, "failures", l.failed(), nil)
	denied, err := redisClient(d).Do(t.Context(), "ACL", "LOG").Slice()
	must(t, err)
	kit.Equal(t, "denied commands", denied, []any{})
}

func TestRedisOutOfMemoryIsLoggedAndLosesNothing(t *testing.T) {
	d := onServers(t)
	l := startLoad(d)
	l.round(func() { must(t, d.redis.Do("CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", 1)) })
	eventually(t, "the log says so", func() bool { return strings.Contains(d.server(0).stderr.String(), "Redis is out of memory") })
	l.round(func() {})
	must(t, d.redis.Do("CONFIG", "SET", "maxmemory", 0))
	kit.Equal(t, "failures", l.failed(), nil)
	l.audit()
}
