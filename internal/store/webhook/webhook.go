// Package webhook posts JSON to an operator's endpoints, signed as the Standard Webhooks specification
// says. Its errors never include a URL, which may hold a secret.
package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const maxAnswerBytes = 64 << 10

// Client signs with one secret.
type Client struct {
	signer *standard.Webhook
	http   *http.Client
}

// New takes a secret in the specification's form: whsec_, and then base64.
func New(secret string) (*Client, error) {
	signer, err := standard.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("a webhook secret is whsec_ followed by base64; make one with `echo whsec_$(openssl rand -base64 32)`")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = postsAtOnce
	return &Client{signer, &http.Client{
		Transport: transport,
		// Do not follow redirects. That would turn the POST into a GET, whose success would look like a
		// delivery.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Post returns the endpoint's answer, and fails unless its status is 2xx. The context
// must have a deadline.
func (c *Client) Post(ctx context.Context, to string, body []byte) (answer []byte, err error) {
	return c.post(ctx, to, "msg_"+rand.Text(), body)
}

// post is Post with a given message id, which lets the receiver detect duplicates.
func (c *Client) post(ctx context.Context, to, message string, body []byte) (answer []byte, err error) {
	defer func() {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := c.signer.Sign(message, now, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standard.HeaderWebhookID, message)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("the endpoint answered with status %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }
