package faults

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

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
	underAbuse(t, func(s *server, token string, abusers *sync.WaitGroup) {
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
	underAbuse(t, func(s *server, token string, abusers *sync.WaitGroup) {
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

// underAbuse has Ann read her feed for as long as the abusers run, and then holds the
// server's peak memory to the cap.
func underAbuse(t *testing.T, start func(s *server, token string, abusers *sync.WaitGroup)) {
	s := embedded(t).start(0)
	ann, _ := s.register("ann")
	mallory, _ := s.register("mallory")
	s.post(ann, "hello")

	var abusers sync.WaitGroup
	var over atomic.Bool
	start(s, mallory, &abusers)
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
