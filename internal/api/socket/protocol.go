package socket

import (
	"encoding/json"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/api/bearer"
	"github.com/kith/kith/internal/base/caller"
)

const (
	modernName = "graphql-transport-ws"
	legacyName = "graphql-ws"
)

// protocol holds the message types that the two protocols name differently.
type protocol struct {
	subscribe, unsubscribe, next string
	legacy                       bool
}

// protocolNamed returns the protocol with that name. A client that names none gets the legacy protocol.
func protocolNamed(name string) protocol {
	if name == modernName {
		return protocol{subscribe: "subscribe", unsubscribe: "complete", next: "next"}
	}
	return protocol{subscribe: "start", unsubscribe: "stop", next: "data", legacy: true}
}

// message is what a client sends, in either protocol.
type message struct {
	Type    string          `json:"type"`
	ID      operationID     `json:"id"`
	Payload json.RawMessage `json:"payload"`
}

// operationID is an id as JSON, ready to be sent back. It is a string, or a
// number from some old clients; it is empty when there is no usable one.
type operationID string

const maxIDBytes = 256

func (id *operationID) UnmarshalJSON(text []byte) error {
	if first := text[0]; len(text) <= maxIDBytes && (first == '"' || '0' <= first && first <= '9') {
		*id = operationID(text)
	}
	return nil
}

// readInit takes the credentials from a connection_init payload. Those that it lacks stay as the request's
// headers gave them. It reports false for a payload that is not an object.
func readInit(payload json.RawMessage, client *caller.Caller) (ok bool) {
	var parameters struct { // The decoder matches the keys in any letter case.
		Authorization json.RawMessage
		ActAs         *json.RawMessage `json:"Kith-Act-As"`
	}
	if len(payload) > 0 && json.Unmarshal(payload, &parameters) != nil {
		return false
	}
	var authorization, actAs string
	if len(parameters.Authorization) > 0 && json.Unmarshal(parameters.Authorization, &authorization) != nil {
		client.Token = bearer.Malformed
	} else if token := bearer.Token(authorization); token != "" {
		client.Token = token
	}
	if parameters.ActAs != nil {
		_ = json.Unmarshal(*parameters.ActAs, &actAs) // Anything but a string names nobody.
		client.ActAs = caller.ActAs([]string{actAs})
	}
	return true
}

// The close codes of graphql-transport-ws, which serve the older protocol too.
const (
	closeBadRequest   = 4400
	closeUnauthorized = 4401
	closeForbidden    = 4403
	closeBadProtocol  = 4406
	closeInitTimeout  = 4408
	closeDuplicateID  = 4409
	closeSecondInit   = 4429
)

// closeReason is the close code and text with which a socket ends.
type closeReason struct {
	code   int
	reason string
}

func (c closeReason) Error() string { return c.reason }

func (c closeReason) frame() []byte {
	const maxReasonBytes = 123
	return websocket.FormatCloseMessage(c.code, strings.ToValidUTF8(c.reason[:min(len(c.reason), maxReasonBytes)], ""))
}
