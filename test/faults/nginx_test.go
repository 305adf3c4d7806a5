//go:build cluster

package faults

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

const appOrigin = "https://app.example"

// fronted is two servers behind the shipped nginx configuration.
type fronted struct {
	*deployment
	// front is a client of nginx.
	front     *server
	addresses [2]string
	media     string
	accessLog string
}

// shipped returns the content of a file in deploy/. replacements alternates old and new texts, and
// the file must contain each old one.
func shipped(t *testing.T, name string, replacements ...string) string {
	text, err := os.ReadFile(filepath.Join("..", "..", "deploy", name))
	must(t, err)
	for pair := range slices.Chunk(replacements, 2) {
		contains(t, string(text), pair[0])
	}
	return strings.NewReplacer(replacements...).Replace(string(text))
}

func behindNginx(t *testing.T, rate string) *fronted {
	f := &fronted{deployment: onShards(t, mysqlServer(t), mysqlServer(t)), addresses: [2]string{freeAddress(t), freeAddress(t)}, media: t.TempDir()}
	f.startAt(0)
	f.startAt(1)
	folder, address := t.TempDir(), freeAddress(t)
	site := shipped(t, "nginx.conf", "kith1:8080", f.addresses[0], "kith2:8080", f.addresses[1],
		"listen 80;", "listen "+address+";", "/var/log/nginx", folder, "rate=200r/s", "rate="+rate)
	f.accessLog = filepath.Join(folder, "access.log")
	var temporary strings.Builder
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		fmt.Fprintf(&temporary, "%s_temp_path %s;\n", kind, filepath.Join(folder, kind))
	}
	// Run nginx as a single process, so that it ends with the test.
	config := fmt.Sprintf("daemon off; master_process off; pid %s/pid;\n", folder) +
		shipped(t, "nginx-main.conf", "include /etc/nginx/conf.d/*.conf;", temporary.String()+site)
	if os.Geteuid() == 0 {
		config = "user root root; " + config // Its default group is not on every system.
	}
	must(t, os.WriteFile(filepath.Join(folder, "nginx.conf"), []byte(config), 0o600))

	// Without a master process nginx ignores worker_rlimit_nofile.
	nginx := &process{t: t, cmd: exec.Command("sh", "-c", `ulimit -n 4096 && exec nginx -e stderr -c "$0"`, filepath.Join(folder, "nginx.conf"))}
	nginx.cmd.Stdout, nginx.cmd.Stderr = &nginx.stdout, &nginx.stderr
	var err error
	nginx.Program, err = stores.StartProgram(nginx.cmd)
	must(t, err)
	f.front = &server{nginx, "http://" + address, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}}
	t.Cleanup(func() {
		f.front.client.CloseIdleConnections()
		must(t, nginx.Kill())
		if t.Failed() {
			t.Logf("the log of nginx:\n%.4000s", nginx.stderr.String())
		}
	})
	eventually(t, "nginx answers", func() bool {
		_, err := f.front.try("", `{ __typename }`, nil)
		return err == nil || nginx.ended()
	})
	return f
}

func (f *fronted) startAt(n int) {
	f.start(n, "--listen", f.addresses[n], "--drain", "3s", "--trusted-proxy", "127.0.0.1/32", "--data", f.media, "--allow-origin", appOrigin)
}

const resumable = `subscription($after: String) { notificationAdded(after: $after) { cursor node { post { text } } } }`

// resumer is a client that connects again whenever its connection ends.
type resumer struct {
	mu          sync.Mutex
	cursor      *string
	texts       []string
	connections atomic.Int64
}

func (r *resumer) take(event gjson.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cursor = new(event.Get("data.notificationAdded.cursor").String())
	r.texts = append(r.texts, event.Get("data.notificationAdded.node.post.text").String())
}

func (r *resumer) received() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(slices.Values(r.texts))
}

func (r *resumer) keep(t *testing.T, connect func(*resumer) error) {
	const mostConnections = 20
	go func() {
		for ; r.connections.Load() < mostConnections && t.Context().Err() == nil; r.connections.Add(1) {
			if err := connect(r); err != nil && t.Context().Err() == nil {
				t.Errorf("connecting: %v", err)
			}
		}
	}()
}

func (s *server) byStream(token string) func(*resumer) error {
	return func(r *resumer) error {
		response, err := s.open(s.t.Context(), token, "text/event-stream", bytes.NewReader(payload(resumable, kit.Vars{"after": r.cursor})))
		if err != nil {
			return err
		}
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if event, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				r.take(gjson.Parse(event))
			}
		}
		return response.Body.Close()
	}
}

func (s *server) bySocket(token string) func(*resumer) error {
	return func(r *resumer) error {
		dialer := websocket.Dialer{Subprotocols: []string{string(kit.Socket)}}
		conn, _, err := dialer.DialContext(s.t.Context(), "ws"+strings.TrimPrefix(s.url, "http")+"/graphql", http.Header{"Origin": {s.url}})
		if err != nil {
			return err
		}
		err = errors.Join(conn.WriteJSON(kit.Vars{"type": "connection_init", "payload": kit.Vars{"authorization": "Bearer " + token}}),
			conn.WriteJSON(kit.Vars{"type": "subscribe", "id": "1", "payload": kit.Vars{"query": resumable, "variables": kit.Vars{"after": r.cursor}}}))
		for {
			_, message, ended := conn.ReadMessage()
			if ended != nil {
				return errors.Join(err, conn.Close())
			}
			if gjson.GetBytes(message, "type").Str == "next" {
				r.take(gjson.GetBytes(message, "payload"))
			}
		}
	}
}

func TestClusterRollingRestartBehindNginxFailsNoRequestAndLosesNoNotification(t *testing.T) {
	f := behindNginx(t, "100000r/s")
	host, _ := f.front.register("host")
	fan, _ := f.front.register("fan")
	var liked ledger
	// No request is retried, and no post has an idempotency key.
	postAndLike := func(text string) {
		ask := func(token, query string, vars kit.Vars) kit.Response {
			response, err := f.front.try(token, query, vars)
			if err != nil || response.Code() != "" || !response.Get("data").IsObject() {
				t.Errorf("%s failed: %.300s (%v)", query, response.Raw, err)
			}
			return response
		}
		post := ask(host, `mutation($text: String) { createPost(input: {text: $text, audience: PUBLIC}) { id } }`, kit.Vars{"text": text})
		ask(fan, likePost, kit.Vars{"id": post.Get("data.createPost.id").String()})
		ask(host, `{ feed { nodes { text likeCount } } }`, nil)
		liked.enter(func() { liked.posts = append(liked.posts, text) })
	}

	postAndLike("first")
	f.settle()
	first := f.front.must(host, `{ viewer { notifications { edges { cursor } } } }`, nil).Get("viewer.notifications.edges.0.cursor").String()
	socket, stream := &resumer{cursor: &first, texts: []string{"first"}}, &resumer{cursor: &first, texts: []string{"first"}}
	socket.keep(t, f.front.bySocket(host))
	stream.keep(t, f.front.byStream(host))

	var over atomic.Bool
	var writers sync.WaitGroup
	defer writers.Wait()
	defer over.Store(true)
	for writer := range 4 {
		writers.Go(func() {
			for n := 0; n < 5000 && !over.Load() && !t.Failed(); n++ {
				postAndLike(fmt.Sprint(writer, "-", n))
				time.Sleep(20 * time.Millisecond) // Makes the load last as long as the restarts.
			}
		})
	}
	for turn := range 4 {
		f.server(turn).stop()
		f.startAt(turn % 2)
	}
	over.Store(true)
	writers.Wait()

	t.Logf("%d requests over four restarts", 3*len(liked.posts))
	kit.Equal(t, "stored posts", f.count("posts"), len(liked.posts))
	for name, client := range map[string]*resumer{"socket": socket, "stream": stream} {
		holdsInTime(t, "the "+name+" has every notification", func() bool { return len(client.received()) >= len(liked.posts) })
		kit.Equal(t, "notifications by "+name, client.received(), slices.Sorted(slices.Values(liked.posts)))
		kit.Equal(t, "the "+name+" had to connect again", client.connections.Load() >= 2, true)
	}
}

func TestClusterUploadPassesThroughNginxAndEitherServerServesIt(t *testing.T) {
	f := behindNginx(t, "200r/s")
	ann, _ := f.front.register("ann")
	// Far past nginx's default limit of a megabyte.
	url := f.front.upload(ann, append(kit.Picture(4, 3), make([]byte, 5<<20)...))
	path, throughNginx := strings.CutPrefix(url, f.front.url)
	kit.Equal(t, "the URL is nginx's", throughNginx, true)
	kit.Equal(t, "statuses", []int{status(f.front, path), status(f.server(0), path), status(f.server(1), path)}, []int{200, 200, 200})

	// Anyone who has the path can download the file, so the log must not contain it.
	eventually(t, "the download is logged without its path", func() bool {
		logged, err := os.ReadFile(f.accessLog)
		must(t, err)
		return bytes.Contains(logged, []byte("GET /media/ 200 "))
	})
}

func TestClusterNginxHasARateLimitOfItsOwn(t *testing.T) {
	f := behindNginx(t, "1r/m")
	const burst = 400
	answered := 0
	for ; answered < 2*burst; answered++ {
		if answer := f.front.answer("", `{ __typename }`, nil); answer.Code() != "" {
			kit.Equal(t, "the code", answer.Code(), "RATE_LIMITED")
			break
		}
	}
	if answered < burst || answered > burst+2 {
		t.Errorf("%d requests were answered, want the burst of %d", answered, burst)
	}
	f.server(0).must("", `{ __typename }`, nil)

	fromPage := func(method string) []string {
		request, err := http.NewRequestWithContext(t.Context(), method, f.front.url+"/graphql", nil)
		must(t, err)
		request.Header = http.Header{"Origin": {appOrigin}, "Access-Control-Request-Method": {http.MethodPost}}
		response, err := f.front.client.Do(request)
		must(t, err)
		must(t, response.Body.Close())
		return []string{response.Status, response.Header.Get("Access-Control-Allow-Origin")}
	}
	kit.Equal(t, "a page's preflight", fromPage(http.MethodOptions), []string{"204 No Content", appOrigin})
	kit.Equal(t, "a page's request", fromPage(http.MethodPost), []string{"429 Too Many Requests", "*"})
}

func TestClusterNginxHoldsMoreSocketsThanItsDefault(t *testing.T) {
	f := behindNginx(t, "100000r/s")
	dialer := websocket.Dialer{Subprotocols: []string{string(kit.Socket)}}
	const users, socketsEach = 40, 15
	for user := range users {
		token, _ := f.front.register(fmt.Sprint("user", user))
		for range socketsEach {
			conn, _, err := dialer.DialContext(t.Context(), "ws"+strings.TrimPrefix(f.front.url, "http")+"/graphql", nil)
			must(t, err)
			t.Cleanup(func() { _ = conn.Close() })
			must(t, conn.WriteJSON(kit.Vars{"type": "connection_init", "payload": kit.Vars{"authorization": "Bearer " + token}}))
			_, answer, err := conn.ReadMessage()
			must(t, err)
			contains(t, string(answer), "connection_ack")
		}
	}
	f.front.must("", `{ __typename }`, nil)
}
