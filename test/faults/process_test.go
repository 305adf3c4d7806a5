package faults

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/kith/kith/test/stores"
)

// process is one run of the binary.
type process struct {
	stores.Program
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr transcript
}

// launch runs the binary in an empty folder, with no KITH_ variables but those given.
func launch(t *testing.T, env []string, args ...string) *process {
	t.Helper()
	return launchBinary(t, binary, env, args...)
}

func launchBinary(t *testing.T, path string, env []string, args ...string) *process {
	t.Helper()
	p := &process{t: t, cmd: exec.Command(path, args...)}
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "KITH_") })
	p.cmd.Dir, p.cmd.Env = t.TempDir(), slices.Concat(inherited, env)
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	var err error
	p.Program, err = stores.StartProgram(p.cmd)
	must(t, err)
	t.Cleanup(func() {
		must(t, p.Kill())
		if log := p.stderr.String(); strings.Contains(log, "kith_") || strings.Contains(log, password) {
			t.Errorf("a token or a password is in the log:\n%s", log)
		} else if strings.Count(log, "level=ERROR") > strings.Count(log, barrierFault) || strings.Contains(log, "goroutine ") {
			t.Errorf("an error or a panic is in the log:\n%.8000s", log)
		} else if t.Failed() && log != "" {
			t.Logf("the log of kith %s:\n%.2000s", strings.Join(args, " "), log)
		}
	})
	return p
}

// exits fails the test unless the process ends with the code, having printed the texts.
func (p *process) exits(code int, texts ...string) *process {
	p.t.Helper()
	select {
	case <-p.Exited():
	case <-time.After(patience):
		p.t.Fatalf("%s does not end", p.cmd)
	}
	output := p.stdout.String() + p.stderr.String()
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.t.Fatalf("%s: exit code %d, want %d\n%s", p.cmd, got, code, output)
	}
	contains(p.t, output, texts...)
	return p
}

// stop ends a server gracefully.
func (p *process) stop() {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	p.exits(0)
}

func (p *process) ended() bool {
	select {
	case <-p.Exited():
		return true
	default:
		return false
	}
}

func contains(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("%q is missing from:\n%.2000s", text, output)
		}
	}
}

// transcript is output that can be read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(b)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}
