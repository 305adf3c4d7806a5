package blob

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

const (
	// silenceLimit bounds a pause, not a request: a large file takes as long
	// as it needs while bytes move.
	silenceLimit = 15 * time.Second
	attempts     = 2
)

// errURL quotes nothing: in a malformed URL any part may be the secret.
var errURL = errors.New("the S3 URL must look like https://KEY:SECRET@host/bucket?region=name, with any / ? # % or @ of the secret percent-encoded")

func newBucket(s3URL string, silence time.Duration, log *slog.Logger) (*bucket, error) {
	u, err := url.Parse(s3URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Fragment != "" {
		return nil, errURL
	}
	secret, _ := u.User.Password()
	if u.User.Username() == "" || secret == "" {
		return nil, errURL
	}
	b := &bucket{name: strings.Trim(u.Path, "/"), region: u.Query().Get("region"), transport: impatientTransport(silence), log: log}
	if s3utils.CheckValidBucketNameStrict(b.name) != nil {
		return nil, fmt.Errorf("the bucket's name must be 3 to 63 of a-z, 0-9, . and -: %w", errURL)
	}
	b.region = cmp.Or(b.region, s3utils.GetRegionFromURL(*u), "us-east-1")
	b.client, err = minio.New(u.Host, &minio.Options{
		Creds:      credentials.NewStaticV4(u.User.Username(), secret, ""),
		Secure:     u.Scheme == "https",
		Region:     b.region,
		Transport:  b.transport,
		MaxRetries: attempts,
	})
	if err != nil {
		return nil, errURL
	}
	return b, nil
}

func impatientTransport(silence time.Duration) *http.Transport {
	dialer := net.Dialer{Timeout: silence}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return impatientConn{conn, silence}, nil
		},
		MaxIdleConnsPerHost: 32,
		// An idle connection leaves the pool before its deadline can fail a request.
		IdleConnTimeout:    silence / 2,
		DisableCompression: true,
	}
}

// impatientConn fails once nothing has moved either way for too long. Writing
// also extends the wait for the answer, which begins before an upload ends.
type impatientConn struct {
	net.Conn
	silence time.Duration
}

func (c impatientConn) Read(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(b)
}

func (c impatientConn) Write(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return c.Conn.Write(b)
}
