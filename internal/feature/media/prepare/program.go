package prepare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

const (
	// programTimeout covers all runs of a program for one upload, but not the time spent waiting to start.
	programTimeout = 2 * time.Minute
	// keptLogBytes leaves room for the comments that ffmpeg prints between the tracks.
	keptLogBytes = 2 << 20
)

// errRejected marks the failure of a program that ran and could not read its input.
var errRejected = errors.New("rejected its input")

// lookFor returns the path of a program, or "" if it is not installed.
func lookFor(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}

// execute runs a program and returns the end of its log. mostMemory is a hard limit in bytes, or zero for none.
func execute(ctx context.Context, cmd *exec.Cmd, mostMemory uint64) (logTail, error) {
	var log logTail
	cmd.Stderr, cmd.WaitDelay = &log, time.Second
	err := cmd.Start()
	if err == nil {
		if mostMemory > 0 {
			limitMemory(cmd.Process.Pid, mostMemory)
		}
		err = cmd.Wait()
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return log, busy(ctx.Err())
	case log.mentions("No space left"):
		err = errors.New("the temporary folder is full")
	case err == nil:
		return log, nil
	case exited && exit.Exited():
		err = errRejected
	}
	return log, fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, log.lastLines())
}

// logTail keeps the end of what is written to it.
type logTail []byte

func (t *logTail) Write(b []byte) (int, error) {
	*t = append(*t, b...)
	*t = (*t)[max(0, len(*t)-keptLogBytes):]
	return len(b), nil
}

func (t *logTail) lastLines() []byte { return (*t)[max(0, len(*t)-1<<10):] }

func (t *logTail) mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(*t, []byte(phrase)) })
}
