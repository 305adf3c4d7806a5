package faults

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/test/kit"
)

const memoryCapMB = 512

// repeat writes the text count times, with # for the number and + for the next one.
func repeat(count int, text string) string {
	var all strings.Builder
	for n := range count {
		all.WriteString(strings.NewReplacer("#", strconv.Itoa(n), "+", strconv.Itoa(n+1)).Replace(text))
	}
	return all.String()
}

func TestAbuseIsRefusedWithin512MBWhileOthersAreServed(t *testing.T) {
	t.Parallel()
	padding := strings.Repeat(" ", 1_000_000)
	abuses := map[string]string{
		"oversized":       "{ __typename }" + padding + padding,
		"deep":            strings.Repeat("{ a", 100_000) + strings.Repeat("}", 100_000),
		"deep and padded": "{ viewer { user {" + strings.Repeat(" friends { nodes {", 8) + " id" + strings.Repeat("}", 19) + padding,
		"aliases":         "{" + repeat(4000, " a#: __typename") + "}" + padding,
		"aliased pages":   "{" + repeat(900, " a#: feed(first: 100) { nodes { id } }") + "}",
		"many fragments":  "{ viewer {" + repeat(1200, " ...F#") + "} }" + repeat(1200, "fragment F# on Viewer { a#: id }"),
		"fragment bomb":   "{ ...F0 }" + repeat(40, "fragment F# on Query { ...F+ ...F+ }") + "fragment F40 on Query { __typename }",
		"alias bomb": "{ post(id: 1) { comments { nodes { ...F0 } } } }" +
			repeat(11, "fragment F# on Comment { a: replyTo { ...F+ } b: replyTo { ...F+ } c: replyTo { ...F+ } }") + "fragment F11 on Comment { id }",
	}
	underAbuse(t, func(_ *deployment, s *server, token string, abusers *sync.WaitGroup) {
		for name, query := range abuses {
			body := payload(query, nil)
			for n := range 64 {
				abusers.Go(func() {
					var reader io.Reader = bytes.NewReader(body)
					if n%2 == 0 {
						reader = io.MultiReader(reader) // Hides its length, so it is sent in chunks.
					}
					if answer, err := s.send(token, reader); err != nil || answer.Code() != "LIMIT_EXCEEDED" || len(answer.Raw) > 500 {
						t.Errorf("%s: want a short refusal, got %.600s (%v)", name, answer.Raw, err)
					}
				})
			}
		}
	})
}

// A short query can ask for one long text many times over.
func TestHugeResponsesStayWithin512MBWhileOthersAreServed(t *testing.T) {
	t.Parallel()
	var tooLarge atomic.Int64
	underAbuse(t, func(_ *deployment, s *server, token string, abusers *sync.WaitGroup) {
		post := s.post(token, strings.Repeat("👨‍👩‍👧‍👦", 5000))
		body := payload(`query($id: ID!) { post(id: $id) {`+repeat(400, " a#: text")+`} }`, kit.Vars{"id": post})
		for range 64 {
			abusers.Go(func() {
				answer, err := s.send(token, bytes.NewReader(body))
				if answer.Code() == "LIMIT_EXCEEDED" {
					tooLarge.Add(1)
				} else if answer.Code() != "UNAVAILABLE" {
					t.Errorf("want a refusal, got %.600s (%v)", answer.Raw, err)
				}
			})
		}
	})
	kit.Equal(t, "some response reached its limit", tooLarge.Load() > 0, true)
}

// underAbuse has Ann read her feed for as long as the abusers run. It then checks that the server's
// peak memory is below the cap.
func underAbuse(t *testing.T, start func(d *deployment, s *server, token string, abusers *sync.WaitGroup)) {
	d := embedded(t)
	s := d.start(0)
	ann, _ := s.register("ann")
	mallory, _ := s.register("mallory")
	s.post(ann, "hello")

	var abusers sync.WaitGroup
	var over atomic.Bool
	start(d, s, mallory, &abusers)
	defer abusers.Wait()
	go func() {
		abusers.Wait()
		over.Store(true)
	}()
	served := 0
	for ; served < 10_000 && !over.Load(); served++ {
		kit.Equal(t, "Ann's feed", s.must(ann, `{ feed { nodes { text } } }`, nil).Get("feed.nodes.0.text").String(), "hello")
		time.Sleep(5 * time.Millisecond) // Makes the reads last as long as the abuse.
	}
	abusers.Wait()
	peak := peakMB(s)
	t.Logf("peak memory %d MB; %d ordinary requests served meanwhile", peak, served)
	if peak >= memoryCapMB || served < 2 {
		t.Errorf("want less than %d MB, and more than one request served", memoryCapMB)
	}
}

func peakMB(s *server) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	must(s.t, err)
	kibibytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))
	must(s.t, err)
	return kibibytes * 1024 / 1e6
}

func TestOnePostToManyLargeSubscriptionsStaysWithin512MB(t *testing.T) {
	t.Parallel()
	var delivered atomic.Int64
	underAbuse(t, func(d *deployment, s *server, token string, abusers *sync.WaitGroup) {
		var follows strings.Builder
		for n := range 100 {
			follows.WriteString(repeat(n, fmt.Sprintf("user%d user#\n", n)) + fmt.Sprintf("user%d mallory\n", n))
		}
		d.kith("import", "follows", "--mutual", "--no-header", d.file(follows.String())).exits(0)
		var sockets []*websocket.Conn
		for range 9 {
			conn := s.socket(token)
			subscribeMany(t, conn, 100, `subscription { feedPostAdded { node { author { following(first: 100) { nodes { following(first: 100) { nodes { id } } } } } } } }`)
			sockets = append(sockets, conn)
		}
		s.post(token, "wake up")
		for _, conn := range sockets {
			abusers.Go(func() {
				for n := 0; n < 100 && !t.Failed(); n++ {
					switch message := nextMessage(t, conn); {
					case message.Get("type").Str == "next" && len(message.Raw) > 200_000:
						delivered.Add(1)
					case message.Get("type").Str != "error" || !strings.Contains(message.Raw, "Too many events are waiting for this account"):
						t.Errorf("want the event or a refusal, got %.600s", message.Raw)
					}
				}
			})
		}
	})
	kit.Equal(t, "some events are delivered", delivered.Load() > 0, true)
}

func TestIdleSubscriptionsKeepNothingOfTheirEvents(t *testing.T) {
	t.Parallel()
	underAbuse(t, func(_ *deployment, s *server, token string, abusers *sync.WaitGroup) {
		conn, long := s.socket(token), strings.Repeat("👨‍👩‍👧‍👦", 5000)
		posts := make([]string, 60)
		for n := range posts {
			posts[n] = s.post(token, long)
			query := fmt.Sprintf(`subscription { postChanged(id: %q) { %s } }`, posts[n], repeat(80, " a#: text"))
			must(t, conn.WriteJSON(kit.Vars{"type": "subscribe", "id": posts[n], "payload": kit.Vars{"query": query}}))
		}
		subscribeMany(t, conn, 0, "")
		abusers.Go(func() {
			for _, post := range posts {
				_, err := s.try(token, `mutation($id: ID!) { likePost(id: $id) { id } }`, kit.Vars{"id": post})
				if event := nextMessage(t, conn); err != nil || len(event.Raw) < 10_000_000 {
					t.Errorf("want an event of 10 MB, got %.600s (%v)", event.Raw, err)
					return
				}
			}
		})
	})
}

func TestNestedListsOfHiddenPostsStayWithin512MB(t *testing.T) {
	t.Parallel()
	underAbuse(t, func(d *deployment, s *server, _ string, abusers *sync.WaitGroup) {
		d.kith("import", "posts", d.file("id,author,text,created_at,audience\nold,mallory,old,2020-01-01,PUBLIC\n"+repeat(1999, "p#,mallory,new,2021-01-01,ONLY_ME\n"))).exits(0)
		d.kith("import", "comments", d.file("id,post_id,author,text,created_at\n"+repeat(100, "c#,old,mallory,mine,2020-01-02\n"))).exits(0)
		reader, _ := s.register("reader")
		var post string
		eventually(t, "the server has the imported post", func() bool {
			post = s.must(reader, `{ user(handle: "mallory") { posts(first: 1) { nodes { id } } } }`, nil).Get("user.posts.nodes.0.id").Str
			return post != ""
		})
		for range 32 {
			abusers.Go(func() {
				answer, err := s.try(reader, `query($id: ID!) { post(id: $id) { comments(first: 100) { nodes { post { comments(first: 60) { nodes {
					author { posts(first: 1) { nodes { id } } } } } } } } } }`, kit.Vars{"id": post})
				if answer.Get("@dig:id|#").Int() != 6000 && answer.Code() != "UNAVAILABLE" {
					t.Errorf("want the answer, got %.600s (%v)", answer.Raw, err)
				}
			})
		}
		for range 2 { // With aliases, each list is read separately.
			abusers.Go(func() {
				answer, err := s.try(reader, "{"+repeat(900, " a#: user(handle: \"mallory\") { ...F }")+"} fragment F on User { posts(first: 1) { nodes { id } } }", nil)
				if answer.Code() != "LIMIT_EXCEEDED" && answer.Code() != "UNAVAILABLE" {
					t.Errorf("want a refusal, got %.600s (%v)", answer.Raw, err)
				}
			})
		}
	})
}

func TestUnfinishedHeadsAndMessagesStayWithin512MB(t *testing.T) {
	t.Parallel()
	megabyte := bytes.Repeat([]byte("x"), 1_000_000)
	underAbuse(t, func(_ *deployment, s *server, _ string, abusers *sync.WaitGroup) {
		// Each connection sends a megabyte of an unfinished request, and waits until the server
		// closes it.
		pause := func(conn net.Conn, start string) {
			t.Cleanup(func() { _ = conn.Close() })
			abusers.Go(func() {
				_ = conn.SetDeadline(time.Now().Add(patience))
				_, _ = io.Copy(conn, io.MultiReader(strings.NewReader(start), bytes.NewReader(megabyte)))
				if _, err := io.Copy(io.Discard, conn); os.IsTimeout(err) {
					t.Error("the server keeps a connection that has paused")
				}
			})
		}
		for range 512 {
			conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
			must(t, err)
			pause(conn, "GET /graphql?query=")
			// The start of a text frame of 1 MiB, with a mask of zeros.
			pause(s.socket("").NetConn(), "\x81\xff\x00\x00\x00\x00\x00\x10\x00\x00\x00\x00\x00\x00")
		}
	})
}
