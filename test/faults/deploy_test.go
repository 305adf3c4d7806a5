//go:build cluster

package faults

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

// No container and no service is started here. Each file is read by its own tool where
// there is one, and the binary is started with the settings that the file gives it.

// tool runs a program at the repository's root, and returns all that it prints.
func tool(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = filepath.Join("..", ".."), append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// servesWith starts a server with the environment variables, and checks that each one belongs to a
// flag.
func servesWith(t *testing.T, env []string) *server {
	help := launch(t, nil, "serve", "--help").exits(0).stdout.String()
	for _, variable := range env {
		name, _, _ := strings.Cut(variable, "=")
		contains(t, help, "$"+name+")")
	}
	s := launch(t, env, "serve", anyPort).serving()
	kit.Equal(t, "/readyz", status(s, "/readyz"), http.StatusOK)
	return s
}

func lineOf(t *testing.T, text, pattern string) string {
	found := regexp.MustCompile("(?m)^" + pattern + "$").FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no line is like %s", pattern)
	}
	return found[1]
}

func TestClusterDockerfileBuildsAStaticBinaryThatServes(t *testing.T) {
	file := shipped(t, "../Dockerfile")
	built := filepath.Join(t.TempDir(), "kith")
	tool(t, []string{"VERSION=v9.8.7"}, "sh", "-c", strings.Replace(lineOf(t, file, `RUN (.* go build .*)`), "-o /kith", "-o "+built, 1))
	contains(t, tool(t, nil, "go", "version", "-m", built), "CGO_ENABLED=0")
	contains(t, tool(t, nil, built, "--version"), "kith v9.8.7 ")
	contains(t, shipped(t, "../go.mod"), "\ngo "+lineOf(t, file, `FROM \S+ golang:(\S+) AS build`))
	servesWith(t, strings.Fields(strings.Replace(lineOf(t, file, `ENV (.*)`), "=/data", "="+t.TempDir(), 1)))
}

func TestClusterComposeFileIsValidAndItsServersShareTheirStores(t *testing.T) {
	services := gjson.Get(tool(t, []string{"MYSQL_PASSWORD=secret"}, "docker-compose", "-f", "deploy/compose.yaml", "config", "--format", "json"), "services")
	for _, upstream := range regexp.MustCompile(`server (\w+):8080`).FindAllStringSubmatch(shipped(t, "nginx.conf"), -1) {
		kit.Equal(t, "nginx waits for "+upstream[1], services.Get("nginx.depends_on."+upstream[1]).Exists(), true)
	}
	mysql := mysqlServer(t)
	redis, err := stores.StartRedis()
	must(t, err)
	t.Cleanup(func() { must(t, redis.Close()) })
	local := strings.NewReplacer("root:secret@tcp(mysql:3306)", "root@tcp("+mysql.Addr()+")", "redis:6379", redis.Addr(), "0.0.0.0:9090", "127.0.0.1:0")
	var servers []*server
	for _, name := range []string{"kith1", "kith2"} {
		var env []string
		for variable, value := range services.Get(name + ".environment").Map() {
			env = append(env, variable+"="+local.Replace(value.String()))
		}
		servers = append(servers, servesWith(t, env))
	}
	ann, _ := servers[0].register("ann")
	kit.Equal(t, "Ann on the other server", servers[1].must(ann, `{ viewer { user { handle } } }`, nil).Get("viewer.user.handle").String(), "ann")
}

func TestClusterSystemdUnitIsValid(t *testing.T) {
	unit := shipped(t, "kith.service", "/usr/local/bin/kith", binary, "/var/lib/kith", t.TempDir())
	kit.Equal(t, "complaints", tool(t, nil, "systemd-analyze", "verify", writeFile(t, "kith.service", unit)), "")
	servesWith(t, strings.Fields(lineOf(t, unit, `Environment=(.*)`))).stop()
}

func TestClusterAlertsAndDashboardPassPromtool(t *testing.T) {
	tool(t, nil, "promtool", "check", "rules", "deploy/prometheus/alerts.yaml")
	tool(t, nil, "promtool", "test", "rules", "deploy/prometheus/alerts_test.yaml")

	dashboard := shipped(t, "grafana/kith.json", "$__rate_interval", "1m")
	queries := kit.Strings(gjson.Get(dashboard, "panels.#.targets.#.expr|@flatten"))
	kit.Equal(t, "the dashboard is JSON with queries", json.Valid([]byte(dashboard)) && len(queries) > 0, true)
	rules := "groups:\n- name: dashboard\n  rules:\n"
	for n, query := range queries {
		rules += fmt.Sprintf("  - { record: query%d, expr: %q }\n", n, query)
	}
	tool(t, nil, "promtool", "check", "rules", writeFile(t, "rules.yaml", rules))

	// The replica's metrics exist even if the replica never answers.
	d := onShards(t, mysqlServer(t))
	address := freeAddress(t)
	s := d.start(0, "--debug-listen", address, "--mysql-replica", mysqlServer(t).DSN("absent"))
	s.register("ann")
	metrics := s.metrics(address)
	tool(t, nil, "sh", "-c", "promtool check metrics < "+writeFile(t, "metrics", metrics))
	used := regexp.MustCompile(`\b(kith|process)_\w+`).FindAllString(dashboard+shipped(t, "prometheus/alerts.yaml"), -1)
	kit.Equal(t, "metrics that no server has", slices.DeleteFunc(used, func(name string) bool {
		return regexp.MustCompile(`(?m)^` + name + `[{ ]`).MatchString(metrics)
	}), nil)
	for _, field := range strings.Split(lineOf(t, shipped(t, "prometheus/alerts.yaml"), `.*field!~"(.*?)".*`), "|") {
		contains(t, shipped(t, "../schema.graphqls"), "\n  "+field+"(")
	}
}
