package model

// Standing is one user's relation to another, as a set of bits. The bits are stored, so their values must
// not change.
type Standing uint16

// The order of the bits lets queries use index ranges.
//
// FollowedBy and RequestedBy exclude each other. They are the only bits that, alone, do not affect what
// the owner may see. So "standing > Fan" is one index range that skips all users who only follow the owner
// or have asked to, however many there are. Hiding, Muting and Blocking each define a list of users, which
// is also read as a range.
const (
	FollowedBy Standing = 1 << iota
	RequestedBy
	Following
	Requesting
	BlockedBy
	HiddenBy
	Hiding
	Muting
	Blocking

	Fan     = RequestedBy
	Friends = Following | FollowedBy
)

// Has reports whether all the bits are set.
func (s Standing) Has(bits Standing) bool { return s&bits == bits }

// HasAny reports whether any of the bits is set.
func (s Standing) HasAny(bits Standing) bool { return s&bits != 0 }
