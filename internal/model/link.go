package model

import (
	"io"
	"time"

	"github.com/kith/kith/internal/base/id"
)

// ShortLink is a short link as stored.
type ShortLink struct {
	ID, Owner id.ID
	// Target is empty once the link is deleted.
	Target    string
	ExpiresAt *time.Time
}

// ClickCount is how many of a link's clicks have one day, device or country.
type ClickCount struct {
	Key   string
	Count int
}

// ClickDimension is what clicks are counted by.
type ClickDimension string

// The values, as the API and the database spell them.
const (
	ByDay     ClickDimension = "DAY"
	ByDevice  ClickDimension = "DEVICE"
	ByCountry ClickDimension = "COUNTRY"
)

// MarshalGQL writes the value.
func (v ClickDimension) MarshalGQL(w io.Writer) { writeEnum(w, v) }

// UnmarshalGQL reads the value.
func (v *ClickDimension) UnmarshalGQL(value any) error {
	return readEnum(v, "by", value, ByDay, ByDevice, ByCountry)
}
