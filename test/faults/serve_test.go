package faults

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/test/kit"
)

const anyPort = "--listen=127.0.0.1:0"

func TestServeSaysWhatIsNextAndFinishesItsRequestsOnSIGTERM(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		s := d.start(0)
		contains(t, s.stdout.String(), "Playground  "+s.url+"/\n", "Next: open the playground")
		ann, _ := s.register("ann")
		s.subscribe(ann, notificationAdded)

		// The server asks for the body only once it is handling the request.
		body, bodyWriter := io.Pipe()
		go func() {
			<-t.Context().Done()
			_ = bodyWriter.Close()
		}()
		handling := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() {
			go func() {
				err := s.cmd.Process.Signal(syscall.SIGTERM)
				holdsInTime(t, "the server stops listening", func() bool {
					_, err := s.try("", `{ __typename }`, nil)
					return errors.Is(err, syscall.ECONNREFUSED)
				})
				_, _ = bodyWriter.Write(payload(createPost, kit.Vars{"text": "goodbye", "audience": "PUBLIC"}))
				bodyWriter.CloseWithError(err)
			}()
		}})
		request, err := http.NewRequestWithContext(handling, http.MethodPost, s.url+"/graphql", body)
		must(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + ann}, "Expect": {"100-continue"}}
		response, err := (&http.Client{Transport: &http.Transport{ExpectContinueTimeout: patience}, Timeout: patience}).Do(request)
		must(t, err)
		answer, err := io.ReadAll(response.Body)
		must(t, errors.Join(err, response.Body.Close()))
		contains(t, string(answer), `{"data":{"createPost":{"id":`)

		s.exits(0)
		kit.Equal(t, "a request was abandoned", strings.Contains(s.stderr.String(), "unfinished"), false)
		kit.Equal(t, "events left behind", d.count("events"), 0)
		kit.Equal(t, "the feed after a restart", d.start(0).must(ann, `{ feed { nodes { text } } }`, nil).Get("feed.nodes.0.text").String(), "goodbye")
	})
}

func TestServeNamesItsStorageAndSuggestsRegisteringOnlyWhileItIsEmpty(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		wanted := []string{"\nStorage: SQLite in " + d.flags[1] + ".\n"}
		if d.redis != nil {
			// Redis accepts any password for a default user that has none.
			d.flags[1] = "redis://default:hunter2@" + d.redis.Addr()
			wanted = []string{"\nStorage: MySQL at ", "; Redis at " + d.redis.Addr() + ".\n"}
			for _, dsn := range d.dsns() {
				wanted = append(wanted, dsn.Addr+"/"+dsn.DBName)
			}
		}
		for _, empty := range []bool{true, false} {
			s := launch(t, nil, append([]string{"serve", anyPort}, d.flags...)...).serving()
			if empty {
				s.register("ann")
			}
			must(t, s.cmd.Process.Signal(syscall.SIGTERM))
			out := s.exits(0).stdout.String()
			contains(t, out, wanted...)
			kit.Equal(t, "it suggests registering", strings.Contains(out, "register"), empty)
			kit.Equal(t, "it prints credentials", strings.Contains(out, "hunter2") || strings.Contains(out, "@"), false)
		}
	})
}

func TestDemoSignsThePlaygroundIn(t *testing.T) {
	t.Parallel()
	s := launch(t, nil, "demo", anyPort).serving()
	eventually(t, "the demo names its password", func() bool { return strings.Contains(s.stdout.String(), demo.Password) })
	contains(t, s.stdout.String(), "signed in as "+demo.Handle)
	_, page := s.get("/")
	seen := s.must(regexp.MustCompile(`kith_[\w-]+`).FindString(page), `{ viewer { user { handle } } feed { nodes { id } } }`, nil)
	kit.Equal(t, "the playground's user", seen.Get("viewer.user.handle").String(), demo.Handle)
	kit.Equal(t, "the feed has posts", seen.Get("feed.nodes.#").Int() > 0, true)
	s.must(s.logInToDemo(), `mutation($password: String) { deleteAccount(password: $password) }`, kit.Vars{"password": demo.Password})
	_, err := os.Stat(filepath.Join(s.cmd.Dir, "data", "kith.db"))
	must(t, err)
	must(t, s.cmd.Process.Signal(os.Interrupt))
	s.exits(0)

	// One demo account is deleted, but the others still have the demo's password.
	d := embeddedIn(t, filepath.Join(s.cmd.Dir, "data"))
	d.start(0).stop()
	contains(t, d.server(0).stderr.String(), "holds the demo")
	d.kith("import", "follows", "--no-header", d.file("ann bob")).exits(0, "holds the demo")

	d = embedded(t)
	d.start(0).register(demo.Handle)
	d.server(0).stop()
	d.start(0).stop()
	kit.Equal(t, "a real namesake passes for the demo", strings.Contains(d.server(0).stderr.String(), "holds the demo"), false)
}

func TestFlagsComeFromTheEnvironmentUnlessGiven(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		values := map[string][]string{}
		for n := 0; n < len(d.flags); n += 2 {
			name := "KITH_" + strings.ToUpper(d.flags[n][2:])
			values[name] = append(values[name], d.flags[n+1])
		}
		env := []string{"KITH_LISTEN=127.0.0.1:0", "KITH_RATE_SIGN_IN=1", "KITH_RATE_LIMIT=off"}
		for name, list := range values {
			env = append(env, name+"="+strings.Join(list, ","))
		}
		s := launch(t, env, "--rate-limit=on").serving()
		s.register("ann")
		kit.Equal(t, "accounts in the stores named", d.count("users"), 1)
		again := s.answer("", `mutation { a: logIn(identifier: "ann", password: "x") { token } b: logIn(identifier: "ann", password: "x") { token } }`, nil)
		contains(t, again.Raw, "RATE_LIMITED")
	})
}

func TestBusyPortIsExplained(t *testing.T) {
	t.Parallel()
	busy := listen(t)
	launch(t, nil, "--listen", busy.Addr().String()).exits(1, busy.Addr().String(), "choose another address with --listen")
	launch(t, nil, anyPort, "--debug-listen", busy.Addr().String()).exits(1, "choose another address with --debug-listen")
}

func TestSecondServerWithoutRedisIsRefused(t *testing.T) {
	onBothBackends(t, func(t *testing.T, d *deployment) {
		flags := d.flags
		if d.redis != nil {
			d.flags = flags[2:]
		}
		first := d.kith("serve", anyPort).serving()
		const advice = "give every server the same --redis"
		d.kith("serve", anyPort).exits(1, advice)
		d.flags = flags
		d.kith("serve", anyPort).exits(1, advice)
		must(t, first.Kill())
		d.kith("serve", anyPort).serving()
		if d.redis != nil {
			d.flags = flags[2:]
			d.kith("serve", anyPort).exits(1, "the same --redis")
		}
	})
}

// Every process's log is searched for the password when its test ends.
func TestBadStoreFlagsAreExplainedWithoutTheirPassword(t *testing.T) {
	t.Parallel()
	// This listener closes every connection. It acts as an unusable database, on a port that no
	// other process can take.
	rude := listen(t)
	go func() {
		for conn, err := rude.Accept(); err == nil; conn, err = rude.Accept() {
			_ = conn.Close()
		}
	}()
	address := rude.Addr().String()
	const shape = "user:password@tcp(host:3306)/database"
	dsn := "kith:" + password + "@tcp(" + address + ")/"
	for _, c := range []struct {
		flags []string
		want  string
	}{
		{[]string{"--mysql", "mysql://kith:" + password + "@" + address + "/kith"}, shape},
		{[]string{"--mysql", "kith:" + password + "@" + address}, shape},
		{[]string{"--mysql", "kith:" + password + "/kith"}, shape},
		{[]string{"--mysql", dsn}, shape},
		{[]string{"--mysql", dsn + "kith"}, "shard 1 of 1: " + address + "/kith"},
		{[]string{"--mysql", dsn + "a", "--mysql", dsn + "b", "--mysql", dsn + "c"}, "give 1, 2, 4, 8"},
		{[]string{"--redis", ":" + password + "@" + address}, "a Redis URL looks like"},
	} {
		launch(t, nil, append(c.flags, anyPort)...).exits(1, c.want)
	}
}

func TestWrongDatabasePasswordIsExplained(t *testing.T) {
	needServers(t)
	dsn := strings.Replace(mysqlServer(t).DSN("kith"), "root", "root:"+password, 1)
	launch(t, nil, anyPort, "--mysql", dsn).exits(1, "shard 1 of 1", "Access denied")
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	return listener
}

func TestServersThatStartAtOnceMigrateOnceAndAllServe(t *testing.T) {
	d := onServers(t)
	var starting []*process
	for range 6 {
		starting = append(starting, d.kith("serve", anyPort))
	}
	ann, _ := starting[0].serving().register("ann")
	for _, p := range starting {
		kit.Equal(t, "Ann's handle", p.serving().must(ann, `{ viewer { user { handle } } }`, nil).Get("viewer.user.handle").String(), "ann")
	}
	kit.Equal(t, "migrations that ran twice", d.count("(SELECT 1 FROM kith_migrations GROUP BY version_id HAVING COUNT(*) > 1) AS twice"), 0)
}
