package stores

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// OpenSearch is a throwaway node that forms a cluster of its own.
type OpenSearch struct {
	server
	// home is the folder that holds its programs.
	home string
}

// StartOpenSearch starts an empty node, from the opensearch on the PATH, and returns once it answers. Under root it runs as
// the user nobody, who must be able to read the installation.
func StartOpenSearch() (*OpenSearch, error) {
	program, err := exec.LookPath("opensearch")
	if err != nil {
		return nil, err
	}
	script, err := filepath.EvalSymlinks(program)
	if err != nil {
		return nil, err
	}
	s := &OpenSearch{home: filepath.Dir(filepath.Dir(script))}
	if s.dir, err = os.MkdirTemp("", "kith-opensearch-"); err != nil {
		return nil, err
	}
	// conda-forge keeps the Java that it was built for beside it.
	s.command, s.probe = func() *exec.Cmd { return s.serve(script, filepath.Join(filepath.Dir(program), "..", "lib", "jvm")) }, s.answers
	if err = s.configure(); err == nil {
		err = s.startOnFreePort()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// configure writes the node's own configuration, with which it writes nothing outside its folder.
//
//nolint:gosec // OpenSearch refuses to run as root, so another user may have to use these files.
func (s *OpenSearch) configure() error {
	config := filepath.Join(s.dir, "config")
	options, err := os.ReadFile(filepath.Join(s.home, "config", "jvm.options"))
	return errors.Join(err,
		os.CopyFS(config, os.DirFS(filepath.Join(s.home, "config"))),
		os.WriteFile(filepath.Join(config, "jvm.options"), bytes.ReplaceAll(options, []byte("logs/"), []byte(s.dir+"/")), 0o644),
		os.Chmod(s.dir, 0o777), os.Chmod(config, 0o777),
		// It does not start without this folder, which conda-forge leaves out because it is empty.
		os.MkdirAll(filepath.Join(s.home, "plugins"), 0o755))
}

// URL returns the value of --opensearch.
func (s *OpenSearch) URL() string { return "http://" + s.Addr() }

func (s *OpenSearch) serve(script, java string) *exec.Cmd {
	cmd := exec.Command(script, "-Ediscovery.type=single-node", "-Ecluster.name="+filepath.Base(s.dir),
		"-Enetwork.host="+loopback, "-Ehttp.port="+s.port, "-Etransport.port=0", "-Ecluster.routing.allocation.disk.threshold_enabled=false",
		"-Epath.data="+filepath.Join(s.dir, "data"), "-Epath.logs="+filepath.Join(s.dir, "logs"))
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "OPENSEARCH_JAVA_HOME=" + java, "OPENSEARCH_PATH_CONF=" + filepath.Join(s.dir, "config"), "OPENSEARCH_TMPDIR=" + s.dir}
	cmd.Dir, cmd.SysProcAttr = s.dir, unprivileged()
	return cmd
}

// Call sends a request without a body, and returns the answer.
func (s *OpenSearch) Call(ctx context.Context, method, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.URL()+path, nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = errors.New(response.Status + ": " + string(body))
	}
	return string(body), errors.Join(err, response.Body.Close())
}

func (s *OpenSearch) answers(ctx context.Context) error {
	health, err := s.Call(ctx, http.MethodGet, "/_cluster/health?wait_for_status=yellow&timeout=1s")
	if err == nil && !strings.Contains(health, filepath.Base(s.dir)) {
		return errors.New("the port belongs to another server")
	}
	return err
}
