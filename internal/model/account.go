package model

import (
	"io"
	"time"

	"github.com/kith/kith/internal/base/id"
)

// HistoryWindow says how far back others may read an account's posts.
type HistoryWindow string

// The windows, as the API and the database spell them.
const (
	ThreeDays  HistoryWindow = "THREE_DAYS"
	OneMonth   HistoryWindow = "ONE_MONTH"
	SixMonths  HistoryWindow = "SIX_MONTHS"
	AllHistory HistoryWindow = "ALL"
)

// Length returns how far back the window reaches, or zero if it has no limit.
func (h HistoryWindow) Length() time.Duration {
	const day = 24 * time.Hour
	switch h {
	case ThreeDays:
		return 3 * day
	case OneMonth:
		return 30 * day
	case SixMonths:
		return 180 * day
	default:
		return 0
	}
}

// MarshalGQL writes the value.
func (h HistoryWindow) MarshalGQL(w io.Writer) { writeEnum(w, h) }

// UnmarshalGQL reads the value.
func (h *HistoryWindow) UnmarshalGQL(value any) error {
	return readEnum(h, "historyWindow", value, ThreeDays, OneMonth, SixMonths, AllHistory)
}

// PhoneCodePurpose says what a code is good for.
type PhoneCodePurpose string

// The purposes.
const (
	ToRegister      PhoneCodePurpose = "REGISTER"
	ToLogIn         PhoneCodePurpose = "LOG_IN"
	ToResetPassword PhoneCodePurpose = "RESET_PASSWORD"
	ToChangePhone   PhoneCodePurpose = "CHANGE_PHONE"
)

// MarshalGQL writes the value.
func (p PhoneCodePurpose) MarshalGQL(w io.Writer) { writeEnum(w, p) }

// UnmarshalGQL reads the value.
func (p *PhoneCodePurpose) UnmarshalGQL(value any) error {
	return readEnum(p, "purpose", value, ToRegister, ToLogIn, ToResetPassword, ToChangePhone)
}

// PhoneCodeRequest says when a code that has been sent expires, and when another may be requested.
type PhoneCodeRequest struct{ ExpiresAt, ResendAt time.Time }

// RelationList is a list of which an app may keep a copy.
type RelationList string

// The lists, as the API and the database spell them.
const (
	FollowingList RelationList = "FOLLOWING"
	FollowersList RelationList = "FOLLOWERS"
)

// MarshalGQL writes the value.
func (l RelationList) MarshalGQL(w io.Writer) { writeEnum(w, l) }

// UnmarshalGQL reads the value.
func (l *RelationList) UnmarshalGQL(value any) error {
	return readEnum(l, "list", value, FollowingList, FollowersList)
}

// Device is one login.
type Device struct {
	ID         id.ID
	UserAgent  *string
	LastSeenAt time.Time
}
