package model

import (
	"io"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/id"
)

// Official is someone who acts with an admin's rights: an admin, a key or a command.
type Official struct {
	Kind OfficialKind
	// Name is the admin's handle or the key's name.
	Name string
	// Admin is the admin's user id, and zero for the other kinds.
	Admin id.ID
}

// CommandLine returns the official of every `kith` command.
func CommandLine() Official { return Official{Kind: CommandOfficial, Name: "command line"} }

// OfficialKind says what sort of official has acted.
type OfficialKind string

// The kinds, as the API and the database spell them.
const (
	AdminOfficial   OfficialKind = "ADMIN"
	KeyOfficial     OfficialKind = "KEY"
	CommandOfficial OfficialKind = "COMMAND"
)

// MarshalGQL writes the value.
func (k OfficialKind) MarshalGQL(w io.Writer) { writeEnum(w, k) }

// UnmarshalGQL reads the value.
func (k *OfficialKind) UnmarshalGQL(value any) error {
	return readEnum(k, "byKind", value, AdminOfficial, KeyOfficial, CommandOfficial)
}

// Order says who wants something done, and why. A write that takes one stores an entry in the audit log.
type Order struct {
	By Official
	// Reason may be empty.
	Reason string
}

// ByCommand returns the order of a command that takes no reason.
func ByCommand() Order { return Order{By: CommandLine()} }

// Action names what an official did. The values are stored, and clients compare them.
type Action string

// The actions.
const (
	RemovedPost      Action = "post.removed"
	RemovedComment   Action = "comment.removed"
	RemovedMessage   Action = "message.removed"
	RemovedCommunity Action = "community.removed"
	ClearedProfile   Action = "profile.cleared"
	SuspendedUser    Action = "user.suspended"
	RestoredUser     Action = "user.restored"
	DeletedUser      Action = "user.deleted"
	ExportedUser     Action = "user.exported"
	CreatedLogin     Action = "login.created"
	EndedLogins      Action = "logins.ended"
	GrantedAdmin     Action = "admin.granted"
	RevokedAdmin     Action = "admin.revoked"
	AdjustedWallet   Action = "wallet.adjusted"
	ResolvedReport   Action = "report.resolved"
	CreatedKey       Action = "key.created"
	RevokedKey       Action = "key.revoked"
	StartedImport    Action = "import.started"
	ReplayedEvents   Action = "events.replayed"
	RetriedWebhooks  Action = "webhooks.retried"
)

// Deed is what was done on an order.
type Deed struct {
	Action Action
	// Subject is the zero Global if the action has none.
	Subject id.Global
	// Owner is the user who gets a notice, or zero.
	Owner id.ID
	// Detail is for people to read. It must hold no secret and no content.
	Detail string
}

// ToAccount returns a deed that the user is told of.
func ToAccount(action Action, user id.ID) Deed {
	return Deed{Action: action, Subject: id.User.Of(user), Owner: user}
}

// untilPrefix starts the Detail of a suspension that has an end. Until reads stored entries, so it must not change.
const untilPrefix = "until "

// Suspending returns the deed of suspending a user. until is nil if the suspension does not end by itself.
func Suspending(user id.ID, until *time.Time) Deed {
	deed := ToAccount(SuspendedUser, user)
	if until != nil {
		deed.Detail = untilPrefix + until.UTC().Format(time.RFC3339)
	}
	return deed
}

// Until returns the end that a suspension was given, to the second. It is nil for any other deed.
func (d Deed) Until() *time.Time {
	if d.Action != SuspendedUser {
		return nil
	}
	until, err := time.Parse(time.RFC3339, strings.TrimPrefix(d.Detail, untilPrefix))
	if err != nil { // The suspension has no end.
		return nil
	}
	return &until
}

// AuditEntry is one line of the audit log.
type AuditEntry struct {
	ID id.ID
	Order
	Deed
}

// Suspension is what a suspended user is told.
type Suspension struct {
	Reason *string
	// Until is nil if it does not end by itself.
	Until *time.Time
}

// Measure is something that is counted for each day. The values are stored.
type Measure int

// The measures.
const (
	SignUps Measure = iota
	ActiveUsers
	NewPosts
	NewLikes
	NewMessages
	SentPushes
	DroppedPushes
	measures
)

// Totals has a count for each Measure.
type Totals [measures]int

// Job is an event or a webhook that has failed.
type Job struct {
	ID       id.ID
	Kind     string
	Attempts int
	Cause    *string
	// NextAttempt is nil for a parked event.
	NextAttempt *time.Time
}
