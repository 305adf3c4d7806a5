package faults

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/kith/kith/test/kit"
)

// A limit on file size simulates a full disk, since only root could set up a real one.
func TestAFullDiskFailsReadinessAndIsNamedAtTheStart(t *testing.T) {
	t.Parallel()
	const cause = "is full or takes no writes; free some space there"
	d := embedded(t)
	s := d.start(0)
	ann, _ := s.register("ann")
	d.settle()
	var roomy unix.Rlimit
	must(t, unix.Prlimit(s.cmd.Process.Pid, unix.RLIMIT_FSIZE, nil, &roomy))
	must(t, unix.Prlimit(s.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Max: roomy.Max}, nil))
	kit.Equal(t, "a write", s.answer(ann, publicPost, kit.Vars{"text": "lost"}).Code(), "UNAVAILABLE")
	kit.Equal(t, "/readyz", status(s, "/readyz"), http.StatusServiceUnavailable)
	eventually(t, "the log names the cause", func() bool { return strings.Contains(s.stderr.String(), cause) })

	must(t, unix.Prlimit(s.cmd.Process.Pid, unix.RLIMIT_FSIZE, &roomy, nil))
	kit.Equal(t, "/readyz with room again", status(s, "/readyz"), http.StatusOK)
	s.post(ann, "kept")
	s.stop()

	restart := exec.CommandContext(t.Context(), "sh", "-c", `ulimit -f 0 && exec "$@"`, "sh", binary, "check", d.flags[0], d.flags[1])
	restart.Env = []string{}
	output, err := restart.CombinedOutput()
	kit.Equal(t, "the start fails", err != nil, true)
	contains(t, string(output), d.flags[1]+" "+cause)
}

// filesUnder returns the names of the files in the folders and below.
func filesUnder(t *testing.T, folders ...string) (names []string) {
	for _, folder := range folders {
		must(t, filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				names = append(names, entry.Name())
			} else if os.IsNotExist(err) {
				return nil
			}
			return err
		}))
	}
	return names
}

// uploadFiles returns the descriptors of the upload files that the process has open, including
// deleted ones.
func (p *process) uploadFiles() []string {
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.cmd.Process.Pid))
	must(p.t, err)
	return slices.DeleteFunc(descriptors, func(descriptor string) bool {
		path, _ := os.Readlink(descriptor) // It may have been closed meanwhile.
		return !strings.HasPrefix(filepath.Base(path), "kith-") && filepath.Base(filepath.Dir(path)) != "partial"
	})
}

func (p *process) openUploads() int { return len(p.uploadFiles()) }

func isEmptyOrGone(path string) bool {
	file, err := os.Stat(path)
	return err != nil || file.Size() == 0
}

// unfinished is a request that has sent only the start of its body.
type unfinished struct {
	net.Conn
	// status has the first line of the answer, if one comes.
	status chan string
}

func (s *server) begin(head, start string, length int) unfinished {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "%s\r\nHost: kith\r\nContent-Length: %d\r\n\r\n%s", head, length, start)
	must(s.t, err)
	request := unfinished{conn, make(chan string, 1)}
	go func() {
		line := make([]byte, len("HTTP/1.1 200"))
		if _, err := io.ReadFull(conn, line); err == nil {
			request.status <- string(line)
		}
	}()
	return request
}

// pictureStart is enough for Kith to know the kind of the file and start to store it.
var pictureStart = string(kit.Picture(4, 3)) + strings.Repeat("\x00", 16<<10)

// beginMultipart starts an upload of two files and leaves it unfinished. If early is set, it sends
// the second file first.
func (s *server) beginMultipart(token string, early bool) unfinished {
	part := func(name, content string) string {
		return fmt.Sprintf("--b\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s", name, content)
	}
	const query = `mutation($a: Upload!, $b: Upload!) { a: uploadMedia(file: $a) { id } b: uploadMedia(file: $b) { id } }`
	start := part("operations", string(payload(query, kit.Vars{"a": nil, "b": nil}))+"\r\n") +
		part("map", `{"a":["variables.a"],"b":["variables.b"]}`+"\r\n") + part(map[bool]string{false: "a", true: "b"}[early], pictureStart)
	return s.begin("POST /graphql HTTP/1.1\r\nContent-Type: multipart/form-data; boundary=b\r\nAuthorization: Bearer "+token, start, 1<<20)
}

func (s *server) ticketPath(token string, size int) string {
	ticket := s.must(token, `mutation($size: Int!) { startUpload(contentType: "image/png", size: $size) { url } }`, kit.Vars{"size": size})
	return strings.TrimPrefix(ticket.Get("startUpload.url").Str, s.url)
}

func TestAKillInMidUploadLeavesNothingOfTheFile(t *testing.T) {
	t.Parallel()
	d, temporary := embedded(t), t.TempDir()
	s := launch(t, []string{"TMPDIR=" + temporary}, "serve", anyPort, d.flags[0], d.flags[1]).serving()
	ann, _ := s.register("ann")
	s.beginMultipart(ann, false)
	s.beginMultipart(ann, true)
	s.begin("PUT "+s.ticketPath(ann, 1<<20)+" HTTP/1.1", pictureStart, 1<<20)
	// An empty file may have been made a moment ago, and still have its name.
	eventually(t, "three files are arriving", func() bool {
		files := s.uploadFiles()
		return len(files) == 3 && !slices.ContainsFunc(files, isEmptyOrGone)
	})
	must(t, s.Kill())
	kit.Equal(t, "files left", filesUnder(t, temporary, filepath.Join(d.flags[1], "media")), nil)
}

func TestLeftoversStayOutOfBackupsAndAreRemoved(t *testing.T) {
	t.Parallel()
	d, temporary := embedded(t), t.TempDir()
	d.start(0).stop()
	partial := filepath.Join(d.flags[1], "media", "partial")
	must(t, os.MkdirAll(partial, 0o700))
	for path, age := range map[string]time.Duration{
		filepath.Join(partial, "123"): 2 * time.Hour, filepath.Join(partial, "being-written"): 0,
		filepath.Join(temporary, "kith-media-1"): 2 * time.Hour, filepath.Join(temporary, "kith-media-in-use"): 0,
		filepath.Join(temporary, "another-programs"): 2 * time.Hour,
	} {
		must(t, os.WriteFile(path, []byte("where ann lives"), 0o600))
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	backup := filepath.Join(t.TempDir(), "backup")
	d.kith("backup", backup).exits(0)
	kit.Equal(t, "files in the backup", filesUnder(t, backup), []string{"kith.db"})

	launch(t, []string{"TMPDIR=" + temporary}, "serve", anyPort, d.flags[0], d.flags[1]).serving().stop()
	kit.Equal(t, "files left", filesUnder(t, partial, temporary), []string{"being-written", "another-programs", "kith-media-in-use"})
}
