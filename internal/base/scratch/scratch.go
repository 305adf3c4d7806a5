// Package scratch owns temporary files. They may hold an upload as it was sent, including its location
// metadata, so none may outlive its process. On Linux a file is unlinked as soon as it is created, and the
// kernel frees it even after kill -9. On other systems, Sweep removes what a crash has left.
package scratch

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// unlinkAtOnce is true on systems where a child process can still open an unlinked file, through its
	// descriptor.
	unlinkAtOnce = runtime.GOOS == "linux"
	prefix       = "kith-upload-"
	// abandonedAfter is longer than any upload may keep a file without writing to it.
	abandonedAfter = time.Hour
)

// sweptPrefixes include those of earlier releases.
var sweptPrefixes = []string{prefix, "kith-media-", "kith-part-"}

// File is a temporary file that is deleted when it is closed.
type File struct{ *os.File }

// Create makes a file in the system's temporary folder.
func Create() (*File, error) { return CreateIn(os.TempDir()) }

// CreateIn makes a file on the disk of that folder.
func CreateIn(folder string) (*File, error) {
	file, err := os.CreateTemp(folder, prefix)
	if err != nil {
		return nil, err
	}
	if unlinkAtOnce {
		if err := os.Remove(file.Name()); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return &File{file}, nil
}

// Close frees the file. It may be called again.
func (f *File) Close() error {
	err := f.File.Close()
	switch {
	case errors.Is(err, fs.ErrClosed):
		return nil
	case unlinkAtOnce:
		return err
	}
	return errors.Join(err, os.Remove(f.Name()))
}

// ShareWith returns the path by which a command that has not started yet can open the file.
func (f *File) ShareWith(cmd *exec.Cmd) string {
	if !unlinkAtOnce {
		return f.Name()
	}
	const standardStreams = 3
	descriptor := standardStreams + len(cmd.ExtraFiles)
	cmd.ExtraFiles = append(cmd.ExtraFiles, f.File)
	return "/proc/self/fd/" + strconv.Itoa(descriptor)
}

// Sweep removes the files that dead processes have left in the system's temporary folder.
func Sweep() {
	RemoveOld(os.TempDir(), abandonedAfter, func(name string) bool {
		return slices.ContainsFunc(sweptPrefixes, func(swept string) bool { return strings.HasPrefix(name, swept) })
	})
}

// RemoveOld removes the folder's files that match and have not been written to for so long.
// It ignores failures, since a file may be another user's, and the next sweep tries again.
func RemoveOld(folder string, age time.Duration, matches func(name string) bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !matches(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) >= age {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
