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
	s.conn.SetPongHandler(func(string) error { return s.extendReadDeadline() })
	input := s.hub.messages.Input(s.client.Address, nil)
	defer input.Release()
	for {
		text, err := s.nextMessage(input)
		switch {
		case input.Refused():
			return closeReason{websocket.CloseTryAgainLater, "The server is reading too many large messages. Connect again."}
		case os.IsTimeout(err):
			return closeReason{websocket.CloseGoingAway, "The connection has gone silent. Connect again."}
		case err != nil:
			return err
		case ctx.Err() == nil:
			// Handle the message on a short-lived goroutine. The reading goroutine lives as long as the
			// socket, and would keep a stack that the handler had grown.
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

func (s *socket) extendReadDeadline() error {
	return s.conn.SetReadDeadline(time.Now().Add(s.hub.config.SilenceTimeout))
}

// nextMessage reads a message, up to one byte over the size limit, so that handle can tell that it is too
// long.
func (s *socket) nextMessage(input *fairshare.Input) (text []byte, err error) {
	if err := s.extendReadDeadline(); err != nil {
		return nil, err
	}
	_, input.Reader, err = s.conn.NextReader()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(input, querysize.MaxBytes+1))
}

// handle acts on one message. An error ends the socket.
func (s *socket) handle(ctx context.Context, text []byte) error {
	if len(text) > querysize.MaxBytes {
		return closeReason{websocket.CloseMessageTooBig, string(fault.LimitExceeded) + ": " + querysize.TooManyBytes().Message}
	}
	var received message
	if json.Unmarshal(text, &received) != nil {
		return closeReason{closeBadRequest, "A message must be a JSON object with a type."}
	}
	switch received.Type {
	case "connection_init":
		return s.accept(ctx, received.Payload)
	case s.protocol.subscribe:
		return s.subscribe(ctx, received)
	case s.protocol.unsubscribe:
		stopped := s.operations.stop(received.ID)
		if stopped && s.protocol.legacy {
			s.send(ctx, completion(received.ID))
		}
	case "ping":
		s.send(ctx, literal(`{"type":"pong"}`))
	case "pong":
	case "connection_terminate":
		return closeReason{code: websocket.CloseNormalClosure}
	default:
		return closeReason{closeBadRequest, "The message's type is not one that this subprotocol has."}
	}
	return nil
}

// accept answers connection_init.
func (s *socket) accept(ctx context.Context, payload json.RawMessage) error {
	if s.accepted {
		return closeReason{closeSecondInit, "Send connection_init only once."}
	}
	if !readInit(payload, &s.client) {
		return closeReason{closeBadRequest, "The payload of connection_init must be an object."}
	}
	err := s.hub.signIn(s.withClient(ctx), s.client.Token, s.hub.sockets,
		s.ender(closeForbidden, "UNAUTHENTICATED: The login has ended. Log in again."),
		// Clients do not reconnect on this code; if they did, they would evict each other for ever.
		s.ender(websocket.ClosePolicyViolation, "LIMIT_EXCEEDED: The user has opened too many newer sockets."))
	if err != nil {
		return s.refuse(ctx, err)
	}
	s.accepted = true
	s.initDeadline.Stop()
	s.send(ctx, literal(`{"type":"connection_ack"}`))
	s.keepAlive(ctx)
	s.ping(ctx)
	return nil
}

// refuse turns a failed sign-in into the end of the socket.
func (s *socket) refuse(ctx context.Context, err error) closeReason {
	refusal := s.hub.config.Runner.Refuse(err)
	if s.protocol.legacy {
		shown, _ := json.Marshal(refusal.Errors[0]) // A presented error holds only strings and integers.
		s.send(ctx, literal(`{"type":"connection_error","payload":`+string(shown)+"}"))
	}
	code := operation.Code(refusal)
	reason := string(code) + ": " + refusal.Errors[0].Message
	switch code {
	case fault.Unavailable, fault.RateLimited:
		return closeReason{websocket.CloseTryAgainLater, reason}
	case fault.Internal:
		return closeReason{websocket.CloseInternalServerErr, reason}
	default:
		return closeReason{closeForbidden, reason}
	}
}
