package stores

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	s3AccessKey = "kith"
	probeBucket = "probe"
)

// S3 is a throwaway SeaweedFS server that demands signed requests.
type S3 struct {
	server
	program string
	// secret is random, so a server that accepts it is this one.
	secret string
	// sockets lists the socket files to delete. SeaweedFS creates them in /tmp, whatever TMPDIR
	// says.
	sockets []string
}

// S3Available reports whether SeaweedFS is installed. Its absence is an error
// when the environment asks for real servers.
func S3Available() (bool, error) {
	_, err := exec.LookPath("weed")
	if err != nil && os.Getenv(requireServersEnv) == "1" {
		return false, fmt.Errorf("%s=1, but: %w", requireServersEnv, err)
	}
	return err == nil, nil
}

// StartS3 starts an empty server and returns once it stores objects.
func StartS3() (*S3, error) {
	program, err := exec.LookPath("weed")
	if err != nil {
		return nil, err
	}
	s := &S3{program: program, secret: rand.Text()}
	s.command, s.probe = s.serve, s.store
	if s.dir, err = os.MkdirTemp("", "kith-s3-"); err != nil {
		return nil, err
	}
	identities := fmt.Appendf(nil, `{"identities": [{"name": "kith", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": %q, "secretKey": %q}]}]}`, s3AccessKey, s.secret)
	err = os.WriteFile(filepath.Join(s.dir, "s3.json"), identities, 0o600)
	if err == nil {
		err = s.startOnFreePort()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// URL returns the address, with credentials, of a bucket that does not exist yet.
func (s *S3) URL() string {
	return "http://" + s3AccessKey + ":" + s.secret + "@" + s.Addr() + "/media?region=us-east-1"
}

// Close ends the server, whatever its state, and deletes its data and sockets.
func (s *S3) Close() error {
	err := s.server.Close()
	for _, socket := range s.sockets {
		err = errors.Join(err, os.RemoveAll(socket))
	}
	return err
}

func (s *S3) serve() *exec.Cmd {
	cmd := exec.Command(s.program, "-logtostderr", "server", "-dir=.", "-s3", "-s3.config=s3.json",
		"-ip="+loopback, "-ip.bind="+loopback, "-s3.ip.bind="+loopback, "-s3.port="+s.port, "-s3.port.iceberg=0",
		"-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-master.telemetry=false",
		"-master.raftHashicorp", "-master.electionTimeout=1s",
		"-master.volumeSizeLimitMB=256", "-volume.max=100", "-volume.minFreeSpace=0")
	// SeaweedFS looks for configuration in its working directory and its home.
	cmd.Dir, cmd.Env = s.dir, []string{"HOME=" + s.dir, "TMPDIR=" + s.dir}
	inner, err := innerPortFlags(s.port)
	cmd.Args, cmd.Err = append(cmd.Args, inner...), err
	for _, flag := range inner {
		if part, port, ok := strings.Cut(flag, ".port.grpc="); ok {
			s.sockets = append(s.sockets, "/tmp/seaweedfs"+part+"-grpc-"+port+".sock")
		}
	}
	return cmd
}

// innerPortFlags gives a port to each of the parts behind the S3 API. The ports
// are held until all are chosen, so that no two are the same.
func innerPortFlags(taken string) (flags []string, err error) {
	names := []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"}
	for len(flags) < len(names) {
		l, listenErr := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
		if listenErr != nil {
			return nil, listenErr
		}
		defer func() { err = errors.Join(err, l.Close()) }()
		if port := strconv.Itoa(l.Addr().(*net.TCPAddr).Port); port != taken {
			flags = append(flags, "-"+names[len(flags)]+"="+port)
		}
	}
	return flags, nil
}

// store is the readiness probe. It writes an object, because the API answers before a volume is
// ready.
func (s *S3) store(ctx context.Context) error {
	transport, err := minio.DefaultTransport(false)
	if err != nil {
		return err
	}
	defer transport.CloseIdleConnections()
	client, err := minio.New(s.Addr(), &minio.Options{
		Creds: credentials.NewStaticV4(s3AccessKey, s.secret, ""), Region: "us-east-1", MaxRetries: 1, Transport: transport,
	})
	if err != nil {
		return err
	}
	made := client.MakeBucket(ctx, probeBucket, minio.MakeBucketOptions{})
	if _, err := client.PutObject(ctx, probeBucket, "probe", strings.NewReader("?"), 1, minio.PutObjectOptions{}); err != nil {
		return errors.Join(made, err)
	}
	return nil
}
