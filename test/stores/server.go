package stores

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 2 * time.Minute
	probeTimeout = 2 * time.Second
	probePause   = 20 * time.Millisecond
	portAttempts = 3
)

var errNotRunning = errors.New("the server is not running")

// server is the life cycle that MySQL and Redis share. Its methods are safe
// for concurrent use.
type server struct {
	dir     string
	port    string
	command func() *exec.Cmd
	// probe succeeds once this server answers. It also checks the server's directory, because
	// another test's server may have taken the port.
	probe func(context.Context) error

	mu      sync.Mutex
	running *process
}

// Addr returns the server's host and port.
func (s *server) Addr() string {
	return net.JoinHostPort(loopback, s.port)
}

// Start runs a killed server again, on the same port and data, and returns
// once it answers.
func (s *server) Start() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		return errors.New("the server is running already")
	}
	p, err := spawn(s.command())
	if err != nil {
		return err
	}
	if err := s.await(p); err != nil {
		return errors.Join(p.explain(err), p.kill())
	}
	s.running = p
	return nil
}

// Kill ends the server as a crash would, and returns once it is gone.
func (s *server) Kill() error {
	return s.withProcess(func(p *process) error {
		s.running = nil
		return p.kill()
	})
}

// Freeze suspends the server: connections stay open and nothing answers them.
// Windows does not support it.
func (s *server) Freeze() error {
	return s.withProcess((*process).suspend)
}

// Thaw lets a frozen server go on.
func (s *server) Thaw() error {
	return s.withProcess((*process).resume)
}

// Close ends the server, whatever its state, and deletes its data.
func (s *server) Close() error {
	if err := s.Kill(); err != nil && !errors.Is(err, errNotRunning) {
		return err
	}
	return os.RemoveAll(s.dir)
}

func (s *server) withProcess(do func(*process) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		return errNotRunning
	}
	return do(s.running)
}

// startOnFreePort tries more than once, because a port found free can be taken
// before the server binds it.
func (s *server) startOnFreePort() (err error) {
	for range portAttempts {
		if s.port, err = FreePort(); err != nil {
			return err
		}
		err = s.Start()
		if !errors.Is(err, errExited) {
			break
		}
	}
	return err
}

func (s *server) await(p *process) error {
	timeout := time.After(startTimeout)
	for {
		ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
		err := s.probe(ctx)
		cancel()
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return errExited
		case <-timeout:
			return fmt.Errorf("no answer within %s: %w", startTimeout, err)
		case <-time.After(probePause):
		}
	}
}

// FreePort returns a loopback port that nothing listens on just now.
func FreePort() (string, error) {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
	if err != nil {
		return "", err
	}
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port), l.Close()
}

// sameDir returns an error unless dir, which a server reports as its own, is the directory want.
func sameDir(dir, want string) error {
	a, errA := os.Stat(dir)
	b, errB := os.Stat(want)
	if errA != nil || errB != nil || !os.SameFile(a, b) {
		return fmt.Errorf("the port belongs to the server in %s", dir)
	}
	return nil
}
