package socket

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/api/operation"
)

// maxBacklogBytes bounds the total size of the events that are waiting to be written to one socket.
const maxBacklogBytes = operation.MaxResponseBytes

func literal(text string) io.WriterTo { return strings.NewReader(text) }

func completion(id operationID) io.WriterTo {
	return literal(`{"type":"complete","id":` + string(id) + "}")
}

func envelope(kind string, id operationID, payload operation.Encoded) operation.Encoded {
	return payload.Between(`{"type":"`+kind+`","id":`+string(id)+`,"payload":`, "}")
}

// send writes one message, unless ctx ends before its turn. A failure ends the socket.
func (s *socket) send(ctx context.Context, text io.WriterTo) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if ctx.Err() != nil {
		return
	}
	if err := s.write(text); err != nil {
		s.end(err)
	}
}

// sendEvent sends a subscription's event. A query is not run until the socket has capacity, but an event
// already exists. So a peer that lets too many events pile up is disconnected.
func (s *socket) sendEvent(ctx context.Context, event operation.Encoded) {
	size := int64(event.Len())
	defer s.backlog.Add(-size)
	ahead := s.backlog.Add(size) - size
	if ahead > maxBacklogBytes {
		s.end(closeReason{websocket.CloseTryAgainLater, "The client reads too slowly. Connect again."})
		return
	}
	s.send(ctx, event)
}

func (s *socket) write(text io.WriterTo) error {
	if err := s.conn.SetWriteDeadline(time.Now().Add(s.hub.config.WriteTimeout)); err != nil {
		return err
	}
	frame, err := s.conn.NextWriter(websocket.TextMessage)
	if err != nil {
		return err
	}
	if _, err := text.WriteTo(frame); err != nil {
		return err
	}
	return frame.Close()
}

// ping sends ping frames, which every client answers by itself whatever its
// subprotocol, until ctx ends. Between them it holds no goroutine.
func (s *socket) ping(ctx context.Context) {
	time.AfterFunc(s.hub.config.PingInterval, func() {
		if ctx.Err() != nil {
			return
		}
		if err := s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(s.hub.config.WriteTimeout)); err != nil {
			s.end(err)
		}
		s.keepAlive(ctx)
		s.ping(ctx)
	})
}

// keepAlive sends the message by which an old client, which cannot see ping
// frames, knows that the server is there.
func (s *socket) keepAlive(ctx context.Context) {
	if s.protocol.legacy {
		s.send(ctx, literal(`{"type":"ka"}`))
	}
}
