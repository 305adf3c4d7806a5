package model

// Standing is how one user stands to another. The bits are stored.
type Standing uint16

// FollowedBy is the lowest bit because it is the only one that, alone, changes
// nothing that its owner may see: "standing > FollowedBy" is one index range
// that leaves out any number of fans.
const (
	FollowedBy Standing = 1 << iota
	Following
	Blocking
	BlockedBy
	Hiding
	HiddenBy
	Muting

	Friends = Following | FollowedBy
)

// Has reports whether all the bits are set.
func (s Standing) Has(bits Standing) bool { return s&bits == bits }

// HasAny reports whether any of the bits is set.
func (s Standing) HasAny(bits Standing) bool { return s&bits != 0 }
