package notification

import (
	"fmt"

	"github.com/kith/kith/ent/notification"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/store/audit"
)

// invariants returns what holds of the stored notifications.
func invariants() []audit.Invariant {
	rows := audit.Rows{Table: audit.ByID(notification.Table), Refs: []audit.Ref{
		{Column: notification.FieldRecipientID, Tables: []string{user.Table}, SameSlot: true},
		{Column: notification.FieldActorID, Tables: []string{user.Table}},
	}}
	// A user's last number may be above their notifications', but below them it
	// would be given out again, and the notification that got it be dropped.
	numbers := audit.Derived{Table: user.Table, Column: user.FieldNotificationSeq, Truth: fmt.Sprintf(
		"COALESCE((SELECT MAX(n.%s) FROM %s AS n WHERE n.slot = %s.slot AND n.%s = %[3]s.id AND n.%[1]s > %[3]s.%[5]s), %[3]s.%[5]s)",
		notification.FieldSeq, notification.Table, user.Table, notification.FieldRecipientID, user.FieldNotificationSeq)}
	return []audit.Invariant{{Name: "notifications", Check: rows.Check}, {Name: "notification numbers", Check: numbers.Check}}
}
