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
	// silenceLimit is the longest time that a connection may transfer nothing. It does not limit a request: a
	// large file may take any time as long as bytes move.
	silenceLimit = 15 * time.Second
	attempts     = 2
)

// errURL does not quote the URL, because in a malformed URL any part may be the secret.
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
	b := &bucket{name: strings.Trim(u.Path, "/"), region: u.Query().Get("region"), transport: idleTimeoutTransport(silence), log: log}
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

func idleTimeoutTransport(silence time.Duration) *http.Transport {
	dialer := net.Dialer{Timeout: silence}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return idleTimeoutConn{conn, silence}, nil
		},
		MaxIdleConnsPerHost: 32,
		// An idle connection leaves the pool before its deadline can fail a request.
		IdleConnTimeout:    silence / 2,
		DisableCompression: true,
	}
}

// idleTimeoutConn fails when nothing has been read or written for too long. A write also extends the read
// deadline, because the client starts waiting for the response before the upload ends.
type idleTimeoutConn struct {
	net.Conn
	silence time.Duration
}

func (c idleTimeoutConn) Read(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(b)
}

func (c idleTimeoutConn) Write(b []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return c.Conn.Write(b)
}
