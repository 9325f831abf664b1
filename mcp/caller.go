package mcp

import (
	"cmp"
	"slices"
)

// A Caller is what the host has verified about the sender of one request.
// Nothing in a request's arguments changes it, and nothing of it is remembered.
// The zero Caller is anonymous and may do nothing.
type Caller struct {
	Subject      string     // who it is; empty if nobody is signed in
	Kind         CallerKind // empty means CallerUser
	TokenID      string     // an id of the access token, for logs; never the token itself
	Scopes       []string   // what the OAuth token allows the client to ask
	Capabilities []string   // what the subject itself may do, with whatever client

	// Superuser marks an administrator. It matters only where a family says so,
	// as the catalogue does for its audit log. A superuser still needs every scope
	// and capability, and cannot reach another caller's resolutions.
	Superuser bool
}

// A CallerKind says whether a caller is a person or a program.
type CallerKind string

// The kinds of caller.
const (
	CallerUser    CallerKind = "user"
	CallerService CallerKind = "service"
)

// IsAnonymous reports whether nobody is signed in.
func (c Caller) IsAnonymous() bool { return c.Subject == "" }

// IsUser reports whether a person is signed in.
func (c Caller) IsUser() bool { return !c.IsAnonymous() && (c.Kind == CallerUser || c.Kind == "") }

// Can reports whether the caller has exactly that capability.
func (c Caller) Can(capability string) bool { return slices.Contains(c.Capabilities, capability) }

// clone returns a copy to hand on, since a host may use one Caller for many requests.
func (c Caller) clone() Caller {
	c.Scopes, c.Capabilities = slices.Clone(c.Scopes), slices.Clone(c.Capabilities)
	return c
}

// id is the same for all of a caller's tokens, and is no other caller's.
func (c Caller) id() string { return string(cmp.Or(c.Kind, CallerUser)) + ":" + c.Subject }
