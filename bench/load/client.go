// Package load sends bounded loads of GraphQL requests, and checks every response. It shares the
// CPUs with the servers that it measures, so it does as little work as it can.
package load

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"
)

const answerTimeout = time.Minute

// Request is one operation for one server.
type Request struct {
	Address, Token string
	// ActAs, if set, is the user for whom a key acts.
	ActAs string
	Body  []byte
	// Line, if set, is a method and path to send instead of a GraphQL operation. Status is then the
	// expected status code.
	Line   string
	Status int
	// Check, if set, is called with each response that has no errors. It must not keep the bytes.
	Check func(answer []byte) error
}

// Body returns the JSON of an operation. The variables are JSON already, or empty.
func Body(query, variables string) []byte {
	body, _ := json.Marshal(struct { // It cannot fail on valid variables, and the server refuses an empty body.
		Query     string          `json:"query"`
		Variables json.RawMessage `json:"variables,omitempty"`
	}{query, json.RawMessage(variables)})
	return body
}

// client keeps one connection to each server, and has one request under way.
type client struct {
	connections map[string]*connection
	out         []byte
	answer      bytes.Buffer
}

type connection struct {
	net.Conn
	in *bufio.Reader
}

func (c *client) send(r Request) error {
	conn, err := c.connect(r.Address)
	if err != nil {
		return err
	}
	c.out = fmt.Appendf(c.out[:0], "%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n", cmp.Or(r.Line, "POST /graphql"), r.Address, r.Token)
	if r.ActAs != "" {
		c.out = fmt.Appendf(c.out, "Kith-Act-As: %s\r\n", r.ActAs)
	}
	c.out = fmt.Appendf(c.out, "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(r.Body), r.Body)
	if err := conn.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
		return err
	}
	if _, err := conn.Write(c.out); err != nil {
		return err
	}
	response, err := http.ReadResponse(conn.in, nil)
	if err != nil {
		return err
	}
	c.answer.Reset()
	_, err = c.answer.ReadFrom(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return fmt.Errorf("reading an answer: %w", err)
	}
	switch answer := c.answer.Bytes(); {
	case response.StatusCode == r.Status:
	case r.Line != "" || response.StatusCode != http.StatusOK || !bytes.HasPrefix(answer, []byte(`{"data":`)) || bytes.Contains(answer, []byte(`"errors"`)):
		return fmt.Errorf("%.200s was answered by %s: %.400s", cmp.Or(r.Line, string(r.Body)), response.Status, answer)
	case r.Check != nil:
		return r.Check(answer)
	}
	return nil
}

func (c *client) connect(address string) (*connection, error) {
	if c.connections[address] == nil {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return nil, err
		}
		c.connections[address] = &connection{conn, bufio.NewReaderSize(conn, 64<<10)}
	}
	return c.connections[address], nil
}

func (c *client) close() {
	for _, conn := range c.connections {
		_ = conn.Close()
	}
}
