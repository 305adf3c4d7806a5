package httpapi_test

import (
	"io"
	"net"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/base/fault"
)

const soon = 50 * time.Millisecond

func TestSocketThatNeverInitialisesIsClosed(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, d dialect) {
		start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Init: soon}}).dial(d).expectClose(4408)
	})
}

func TestSilentSocketIsClosedAndOneThatAnswersPingsIsNot(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, d dialect) {
		w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Ping: soon, Silence: time.Second}})
		// The client answers pings while it reads. It is the older, so without them it would go first.
		alive := w.connect(d, "bob")
		alive.subscribe("1", events)
		ofAlive := await(t, w.subscriptions)
		received := make(chan frame)
		go func() {
			event, _ := alive.read()
			received <- event
		}()

		w.connect(d, "ann").subscribe("1", events)
		await(t, await(t, w.subscriptions).stopped)
		close(ofAlive.publish)
		equal(t, await(t, received).Type, "complete")
	})
}

// flood publishes until the subscription stops.
func flood(t *testing.T, to subscription) {
	t.Helper()
	for range 500 {
		select {
		case to.publish <- nil:
		case <-to.stopped:
			return
		}
	}
	t.Fatal("the server keeps taking events that nobody reads")
}

const largeEvents = "subscription { events { filler(bytes: 1048576) } }"

func TestPeerThatDoesNotReadIsDropped(t *testing.T) {
	w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Write: 500 * time.Millisecond}})
	w.connect(modern, "ann").subscribe("1", largeEvents)
	flood(t, await(t, w.subscriptions))
	w.stream("POST", "/graphql", payload(largeEvents))
	flood(t, await(t, w.subscriptions))
}

func TestSlowSocketHoldsBoundedEventsAndStallsNobody(t *testing.T) {
	w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Write: time.Hour, Silence: time.Hour}})
	slow, other := w.connect(modern, "ann"), w.connect(modern, "ann")
	for i := range 100 {
		slow.subscribe(strconv.Itoa(i), largeEvents)
	}
	var all []subscription
	for range 100 {
		all = append(all, await(t, w.subscriptions))
	}
	for _, each := range all {
		select {
		case each.publish <- nil:
		case <-each.stopped:
		}
		other.ask("{ whoami }")
	}
	await(t, all[0].stopped)
}

func TestSlowRequestsAreCutOff(t *testing.T) {
	for unfinished, timeouts := range map[string]httpapi.Timeouts{
		"POST /graphql HTTP/1.1\r\nHost: kith\r\n":                                                              {Header: soon, Read: time.Hour},
		"POST /graphql HTTP/1.1\r\nHost: kith\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{": {Read: soon},
		"GET /healthz HTTP/1.1\r\nHost: kith\r\n\r\n":                                                           {Idle: soon},
	} {
		conn, err := net.Dial("tcp", start(t, httpapi.Config{Timeouts: timeouts}).address)
		must(t, err)
		must(t, conn.SetDeadline(time.Now().Add(patience)))
		_, err = io.WriteString(conn, unfinished)
		must(t, err)
		_, err = io.ReadAll(conn)
		must(t, err)
		must(t, conn.Close())
	}
}

func TestIdleSocketCostsAtMost64KB(t *testing.T) {
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc + stats.StackInuse)
	}
	const sockets = 300
	w := start(t, httpapi.Config{})
	before := inUse()
	for range sockets {
		s := w.connect(modern, "")
		s.subscribe("1", events)
		await(t, w.subscriptions).publish <- nil
		s.expect("next", "1")
	}
	// The clients are in this process too, so the figure errs high.
	each := (inUse() - before) / sockets
	t.Logf("%d bytes a socket", each)
	equal(t, each <= 64<<10, true)
}

func TestStoppingFinishesRequestsAndClosesTheRest(t *testing.T) {
	w := start(t, httpapi.Config{})
	socket, stream := w.connect(modern, "ann"), w.stream("POST", "/graphql", payload(events))
	answered, stopped := make(chan answer), make(chan error)
	go func() { answered <- w.post("{ slow }") }()
	release := await(t, w.waiting)

	go func() { stopped <- w.stop() }()
	socket.expectClose(websocket.CloseGoingAway)
	equal(t, stream.event(), "") // No complete event, so the client connects again.
	close(release)
	equal(t, await(t, answered).body, `{"data":{"slow":"done"}}`)
	must(t, await(t, stopped))
}

func TestStoppingGivesUpOnRequestsThatDoNotFinish(t *testing.T) {
	w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Operation: time.Hour, Shutdown: soon}})
	conn, err := net.Dial("tcp", w.address)
	must(t, err)
	_, err = io.WriteString(conn, "GET "+byGET("{ slow }")+" HTTP/1.1\r\nHost: kith\r\n\r\n")
	must(t, err)
	await(t, w.waiting)
	must(t, w.stop())
	equal(t, strings.Contains(w.log.String(), "unfinished"), true)
	must(t, conn.Close())
}

func TestUnreadResponsesOfOneAccountLeaveRoomForOthers(t *testing.T) {
	w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Write: time.Hour}})
	large := "{" + aliases(20, "filler(bytes: 1048576)") + "}"
	for range 2 { // She takes the headers and leaves the body.
		unread := w.open("POST", "/graphql", payload(large), "Authorization", "Bearer ann")
		equal(t, unread.StatusCode, http.StatusOK)
	}
	w.post(large, "Authorization", "Bearer ann").only(t, fault.Unavailable)
	equal(t, len(w.post(large, "Authorization", "Bearer bob").Data)>>20, 20)
}

func TestLargeHeadsTakeTurnsAndAreRefusedWhenTheyWaitInVain(t *testing.T) {
	w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Header: 4 * time.Second, Operation: time.Hour}})
	padding := strings.Repeat(" ", 100_000)
	for range 6 { // One connection, which gives its place back each time.
		equal(t, w.send("GET", byGET("{ whoami }"+padding), "").status, http.StatusOK)
	}
	answers := make(chan answer)
	var releases []chan struct{}
	for range 4 {
		go func() { answers <- w.send("GET", byGET("{ slow }"+padding), "") }()
		releases = append(releases, await(t, w.waiting))
	}
	equal(t, w.send("GET", byGET("{ whoami }"), "").status, http.StatusOK)
	refused := w.send("GET", byGET("{ whoami }"+padding), "")
	equal(t, refused.status, http.StatusTooManyRequests)
	equal(t, strings.Contains(refused.body, "send a long query by POST"), true)
	for _, release := range releases {
		close(release)
		equal(t, await(t, answers).body, `{"data":{"slow":"done"}}`)
	}
}
