package model

import (
	"fmt"
	"slices"
	"strings"
)

// Scopes is the set of things that a key may do. The bits are stored.
type Scopes int

// The scopes.
const (
	// ManageUsers allows creating, changing and deleting accounts, and signing them in.
	ManageUsers Scopes = 1 << iota
	// ActForUsers allows requests on behalf of any user.
	ActForUsers
	// ReadEvents allows reading the event log.
	ReadEvents
	// Moderate allows what an admin may do about reports, content, suspensions and failed jobs.
	Moderate
)

// scopeNames holds the name of each bit, lowest first.
func scopeNames() []string { return []string{"users", "act", "events", "moderate"} }

// ParseScopes returns the set of the named scopes.
func ParseScopes(names []string) (scopes Scopes, err error) {
	for _, name := range names {
		bit := slices.Index(scopeNames(), strings.ToLower(strings.TrimSpace(name)))
		if bit < 0 {
			return 0, fmt.Errorf("there is no scope %q; choose from %s", name, strings.Join(scopeNames(), ", "))
		}
		scopes |= 1 << bit
	}
	return scopes, nil
}

// Has reports whether the set holds the scope.
func (s Scopes) Has(scope Scopes) bool { return s&scope != 0 }

// String returns the scopes' names, separated by commas.
func (s Scopes) String() string { return strings.Join(s.Names(), ",") }

// Names returns the scopes' names.
func (s Scopes) Names() (names []string) {
	for bit, name := range scopeNames() {
		if s.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}
