package mcp

import "slices"

// A Caller is what the host has verified about the sender of one request.
// Nothing in a request's arguments changes it, and nothing of it is remembered.
// The zero Caller is anonymous and may do nothing.
type Caller struct {
	Subject      string     // who it is; empty if nobody is signed in
	Kind         CallerKind // empty means CallerUser
	TokenID      string     // names the grant; never the token's secret
	Scopes       []string   // what the OAuth token allows the client to ask
	Capabilities []string   // what the subject itself may do
	Superuser    bool       // stands in for no scope, capability or ownership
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
