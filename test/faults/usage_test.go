package faults

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/kith/kith/test/kit"
)

func TestVersionIsPrintedOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	launch(t, nil, "--version").exits(0, "kith ", runtime.GOOS+"/"+runtime.GOARCH)
	// Images and deployment scripts often set this variable for their own purposes.
	launch(t, []string{"KITH_VERSION=1.2.3"}, "demo", anyPort).serving().stop()
}

func TestEveryCommandHasExamplesWithRealFlags(t *testing.T) {
	t.Parallel()
	overview := launch(t, nil, "--help").exits(0, "Examples:\n  kith demo").stdout.String()
	_, listing, _ := strings.Cut(overview, "Commands:")
	listing, _, _ = strings.Cut(listing, "Examples:")
	commands := regexp.MustCompile(`(?m)^  ([a-z-]+)`).FindAllStringSubmatch(listing, -1)
	if len(commands) < 10 {
		t.Fatalf("the help lists %d commands:\n%s", len(commands), overview)
	}
	for _, command := range commands {
		help := launch(t, nil, command[1], "--help").exits(0, "Examples:\n  kith "+command[1]).stdout.String()
		_, examples, _ := strings.Cut(help, "Examples:\n")
		for example := range strings.Lines(examples) {
			// With --help the line is parsed, and nothing is run.
			launch(t, nil, append(strings.Fields(example)[1:], "--help")...).exits(0)
		}
	}
}

func TestACommandOnExistingDataMakesNone(t *testing.T) {
	const advice = "it holds no data; name the server's data folder"
	onBothBackends(t, func(_ *testing.T, d *deployment) {
		// The later commands would succeed if the first had created an empty store.
		for _, command := range [][]string{{"check"}, {"token", "--all"}, {"webhook-secret"}} {
			d.kith(command...).exits(1, advice)
		}
		d.start(0).stop()
		d.kith("webhook-secret").exits(0, "whsec_")
	})
	for _, folder := range []string{"typo", "."} {
		refused := launch(t, nil, "backup", "monday", "--data", folder).exits(1, folder+": "+advice)
		made, err := os.ReadDir(refused.cmd.Dir)
		must(t, err)
		kit.Equal(t, "files made", len(made), 0)
	}
}

func TestHelpOfMembershipsNamesEveryState(t *testing.T) {
	t.Parallel()
	help := launch(t, nil, "import", "memberships", "--help").exits(0).stdout.String()
	contains(t, help, "moderator", "pending", "invited", "banned", "left")
}

func TestAMistakeGetsAdvice(t *testing.T) {
	t.Parallel()
	launch(t, nil, "demo", "--lisen", "127.0.0.1:0").exits(usage, `did you mean "--listen"?`)
	launch(t, nil, "--port", "9000").exits(usage, "give the address with --listen")
	launch(t, nil, anyPort, "--allow-origin", "localhost:5173").exits(1, "such as http://localhost:5173")
	launch(t, nil, anyPort, "--allow-origin", "https://*.example.com", "--allow-origin", "http://localhost:5173/").exits(1, `not "http://localhost:5173/"`)
	launch(t, nil, "dmeo").exits(usage, "no such command; `kith --help` lists them")
	launch(t, nil, "check", "--mysql", "mysql://kith:"+password+"@127.0.0.1/kith").exits(1, "a DSN looks like user:password@tcp(host:3306)/database")

	notMySQL := listen(t)
	address := notMySQL.Addr().String()
	go func() {
		for peer, err := notMySQL.Accept(); err == nil; peer, err = notMySQL.Accept() {
			_ = peer.Close()
		}
	}()
	launch(t, nil, "check", "--mysql", "kith@tcp("+address+")/kith").exits(1, address, "check the DSN")
}

func TestEveryFlagHasTheVariableThatItsNameSuggests(t *testing.T) {
	t.Parallel()
	flagHelp := regexp.MustCompile(`(?m)^ {2,6}(?:-\w, )?--(?:\[no-\])?([a-z0-9-]+)`)
	checked := map[string]bool{}
	for _, command := range []string{"serve", "demo", "import", "token", "admin", "export", "check", "outbox", "copy", "backup", "webhook-secret"} {
		help, _, _ := strings.Cut(launch(t, nil, command, "--help").exits(0).stdout.String(), "Examples:")
		for _, flag := range flagHelp.FindAllStringSubmatch(help, -1) {
			if name := flag[1]; name != "help" && name != "version" {
				contains(t, help, "$KITH_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+")")
				checked[name] = true
			}
		}
	}
	kit.Equal(t, "flags among those checked", []bool{checked["s3"], checked["to-s3"], checked["output"], checked["header"]}, []bool{true, true, true, true})
}

func TestBothSpellingsOfTheS3VariablesAreRead(t *testing.T) {
	t.Parallel()
	const complaint = "the S3 URL must look like"
	d := embedded(t)
	d.start(0).stop()
	for _, s3 := range []string{"S3", "S_3"} {
		launch(t, []string{"KITH_" + s3 + "=nonsense"}, "serve", anyPort).exits(1, complaint)
		launch(t, []string{"KITH_TO_" + s3 + "=nonsense"}, append([]string{"copy", "--to-mysql", "unused"}, d.flags...)...).exits(1, "--to-s3: "+complaint)
	}
}

func TestAnUnknownVariableIsNamedWithoutItsValue(t *testing.T) {
	t.Parallel()
	s := launch(t, []string{"KITH_MYSQL_DSN=" + password, "KITH_CACHE_MB=8", "KITH_REPAIR=true"}, "serve", anyPort).serving()
	s.stop()
	contains(t, s.stderr.String(), "match no flag", "variables=[KITH_MYSQL_DSN]")
}

func TestBackupMakesTheFoldersAboveItsOwn(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	d.start(0).register("ann")
	backup := filepath.Join(t.TempDir(), "a", "b")
	d.kith("backup", backup).exits(0, "Wrote "+backup)
	launch(t, nil, "token", "ann", "--data", backup).exits(0, "ann\t")
}
