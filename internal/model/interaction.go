package model

import "io"

// InteractionVisibility says whose likes and comments a post's readers see.
type InteractionVisibility string

// The values, as the API and the database spell them.
const (
	SeenByEveryone      InteractionVisibility = "EVERYONE"
	SeenByMutualFriends InteractionVisibility = "MUTUAL_FRIENDS"
)

// MarshalGQL writes the value.
func (v InteractionVisibility) MarshalGQL(w io.Writer) { writeEnum(w, v) }

// UnmarshalGQL reads the value.
func (v *InteractionVisibility) UnmarshalGQL(value any) error {
	return readEnum(v, "interactionVisibility", value, SeenByEveryone, SeenByMutualFriends)
}

// InteractionPolicy says which of its readers may like a post and comment on it.
type InteractionPolicy string

// The values, as the API and the database spell them.
const (
	OpenToEveryone InteractionPolicy = "EVERYONE"
	OpenToFriends  InteractionPolicy = "FRIENDS"
)

// MarshalGQL writes the value.
func (v InteractionPolicy) MarshalGQL(w io.Writer) { writeEnum(w, v) }

// UnmarshalGQL reads the value.
func (v *InteractionPolicy) UnmarshalGQL(value any) error {
	return readEnum(v, "interactionPolicy", value, OpenToEveryone, OpenToFriends)
}
