package model

import (
	"io"
	"time"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
)

// Report is a user's complaint, with the content as it stood.
type Report struct {
	ID, Reporter, Author id.ID
	Subject              id.Global
	Text, Reason         string
	Media                []Media
	Custom               custom.Data
	// Action is nil while the report is open.
	Action *ReportAction
	// These are nil then too, and if the first release resolved it.
	ResolvedBy *string
	ResolvedAt *time.Time
}

// ReportAction is what an admin does about a report.
type ReportAction string

// The values, as the API and the database spell them.
const (
	Dismiss       ReportAction = "DISMISS"
	RemoveContent ReportAction = "REMOVE_CONTENT"
	SuspendAuthor ReportAction = "SUSPEND_AUTHOR"
)

// MarshalGQL writes the value.
func (v ReportAction) MarshalGQL(w io.Writer) { writeEnum(w, v) }

// UnmarshalGQL reads the value.
func (v *ReportAction) UnmarshalGQL(value any) error {
	return readEnum(v, "action", value, Dismiss, RemoveContent, SuspendAuthor)
}
