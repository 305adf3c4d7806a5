package model

// Standing is how one user stands to another. The bits are stored.
type Standing uint16

// The two lowest bits exclude each other, and are the only ones that, alone, change
// nothing that their owner may see: "standing > Fan" is one index range that leaves
// out any number of fans. The three highest each make a list, which is such a range too.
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
