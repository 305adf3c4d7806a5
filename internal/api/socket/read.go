package socket

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
)

// read handles the peer's messages until the connection fails. Once the socket
// is ending it discards them, to reach the peer's answer to the close frame.
func (s *socket) read(ctx context.Context) error {
	s.conn.SetPongHandler(func(string) error { return s.heard() })
	input := s.hub.messages.Input(s.client.Address, nil)
	defer input.Release()
	for {
		text, err := s.nextMessage(input)
		switch {
		case input.Refused():
			return closure{websocket.CloseTryAgainLater, "The server is reading too many large messages. Connect again."}
		case os.IsTimeout(err):
			return closure{websocket.CloseGoingAway, "The connection has gone silent. Connect again."}
		case err != nil:
			return err
		case ctx.Err() == nil:
			// A stack keeps the size that it has grown to, and this goroutine lasts.
			var handling sync.WaitGroup
			handling.Go(func() {
				if err := s.handle(ctx, text); err != nil {
					s.end(err)
				}
			})
			handling.Wait()
		}
		input.Release()
	}
}

func (s *socket) heard() error {
	return s.conn.SetReadDeadline(time.Now().Add(s.hub.config.SilenceTimeout))
}

// nextMessage reads at most one byte more than a message may have.
func (s *socket) nextMessage(input *fairshare.Input) (text []byte, err error) {
	if err := s.heard(); err != nil {
		return nil, err
	}
	if _, input.Reader, err = s.conn.NextReader(); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(input, querysize.MaxBytes+1))
}

// handle acts on one message. An error ends the socket.
func (s *socket) handle(ctx context.Context, text []byte) error {
	if len(text) > querysize.MaxBytes {
		return closure{websocket.CloseMessageTooBig, string(fault.LimitExceeded) + ": " + querysize.TooManyBytes().Message}
	}
	var received message
	if json.Unmarshal(text, &received) != nil {
		return closure{closeBadRequest, "A message must be a JSON object with a type."}
	}
	switch received.Type {
	case "connection_init":
		return s.accept(ctx, received.Payload)
	case s.protocol.subscribe:
		return s.subscribe(ctx, received)
	case s.protocol.unsubscribe:
		if s.operations.stop(received.ID) && s.protocol.legacy {
			s.send(ctx, completion(received.ID))
		}
	case "ping":
		s.send(ctx, literal(`{"type":"pong"}`))
	case "pong":
	case "connection_terminate":
		return closure{code: websocket.CloseNormalClosure}
	default:
		return closure{closeBadRequest, "The message's type is not one that this subprotocol has."}
	}
	return nil
}

// accept answers connection_init.
func (s *socket) accept(ctx context.Context, payload json.RawMessage) error {
	if s.accepted {
		return closure{closeSecondInit, "Send connection_init only once."}
	}
	token, ok := initToken(payload)
	if !ok {
		return closure{closeBadRequest, "The payload of connection_init must be an object."}
	}
	if token != "" {
		s.client.Token = token
	}
	current, err := s.hub.signIn(s.withClient(ctx), s.client.Token, s.hub.sockets)
	if err != nil {
		return s.refuse(ctx, err)
	}
	s.accepted = true
	s.send(ctx, literal(`{"type":"connection_ack"}`))
	s.keepAlive(ctx)
	s.signedIn <- current
	return nil
}

// refuse turns a failed sign-in into the end of the socket.
func (s *socket) refuse(ctx context.Context, err error) closure {
	refusal := s.hub.config.Runner.Refuse(err)
	if s.protocol.legacy {
		shown, _ := json.Marshal(refusal.Errors[0]) // A presented error holds only strings and integers.
		s.send(ctx, literal(`{"type":"connection_error","payload":`+string(shown)+"}"))
	}
	code := operation.Code(refusal)
	reason := string(code) + ": " + refusal.Errors[0].Message
	switch code {
	case fault.Unavailable, fault.RateLimited:
		return closure{websocket.CloseTryAgainLater, reason}
	case fault.Internal:
		return closure{websocket.CloseInternalServerErr, reason}
	default:
		return closure{closeForbidden, reason}
	}
}
