// Package stack starts Kith and the peer on loopback, each with stores of its own,
// and reads from Linux's /proc what their processes have used.
package stack

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// processes holds the ids of a stack's top-level processes.
type processes []int

// CPU returns the time that the processes and all their descendants have used.
func (roots processes) CPU() (time.Duration, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return 0, err
	}
	stats, children := map[int]procfs.ProcStat{}, map[int][]int{}
	for _, process := range all {
		if stat, err := process.Stat(); err == nil { // It may have ended since the listing.
			stats[stat.PID], children[stat.PPID] = stat, append(children[stat.PPID], stat.PID)
		}
	}
	const tick = 10 * time.Millisecond
	var used time.Duration
	for waiting := append([]int{}, roots...); len(waiting) > 0; {
		stat, alive := stats[waiting[0]]
		if !alive {
			return 0, fmt.Errorf("process %d has ended", waiting[0])
		}
		used += time.Duration(stat.UTime+stat.STime)*tick + time.Duration(stat.CUTime+stat.CSTime)*tick
		waiting = append(waiting[1:], children[stat.PID]...)
	}
	return used, nil
}

// service is a program that runs until it is signalled.
type service struct{ *exec.Cmd }

// startService starts a program and waits for a line of output that contains the marker. It returns
// the rest of that line.
func startService(ctx context.Context, marker, program string, args ...string) (service, string, error) {
	s := service{exec.CommandContext(context.WithoutCancel(ctx), program, args...)}
	s.Stderr = os.Stderr
	output, err := s.StdoutPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		return service{}, "", err
	}
	defer context.AfterFunc(ctx, func() { _ = s.Process.Signal(syscall.SIGTERM) })()
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if _, rest, found := strings.Cut(lines.Text(), marker); found {
			return s, rest, nil
		}
	}
	return service{}, "", errors.Join(fmt.Errorf("%s ended before it served", program), s.Wait())
}

func (s service) stop() error {
	if s.Cmd == nil {
		return nil
	}
	return errors.Join(s.Process.Signal(syscall.SIGTERM), s.Wait())
}
