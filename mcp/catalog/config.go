package catalog

import (
	"slices"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// Config is what an operator controls. The zero Config means the defaults.
// [Settings] checks one, its tool names included, and puts it in force.
type Config struct {
	Enabled         *bool                  `json:"enabled,omitzero" default:"true" title:"Catalogue tools on" description:"The master switch. When it is off, no catalogue tool is listed or answers."`     // the master switch; nil means on
	Tools           map[ToolName]bool      `json:"tools,omitzero" title:"Tools" description:"A tool that is off is hidden from everyone."`                                                                  // false switches a tool off
	RateLimit       RateLimit              `json:"rate_limit,omitzero" default:"{\"per_minute\":120,\"burst\":30}" title:"Overall rate limit" description:"Shared by all callers and all catalogue tools."` // for all callers together
	ToolRateLimits  map[ToolName]RateLimit `json:"tool_rate_limits,omitzero" title:"Rate limits by tool" description:"Each is shared by all callers of that tool."`
	CallerRateLimit *RateLimit             `json:"caller_rate_limit,omitzero" title:"Rate limit for each user" description:"Keeps one user from spending the overall limit."`                                                                      // for each user; nil means none
	TokenAllowlists map[TokenID][]ToolName `json:"token_allowlists,omitzero" title:"Tools by token" description:"By token id, the only tools that the token may call. A token with no entry is not narrowed. An entry never grants a capability."` // the only tools that a token may call
	Privacy
}

var defaults = sync.OnceValue(func() *Config {
	c, err := schema.Normalize(Config{})
	if err != nil {
		panic(err) // only a mistake in the declaration above
	}
	return &c
})

// A TokenID is the [mcp.Caller.TokenID] of a grant. Ids are compared exactly,
// except that a UUID is the same in either case. An allowlist may also name a
// token by its [TokenID.UUID].
type TokenID string

// Constraint implements [schema.Constrained].
func (TokenID) Constraint() schema.Constraint {
	return schema.String{MinLength: 1, MaxLength: 256, Clean: func(s string) string { return string(TokenID(s).normal()) }}
}

func (t TokenID) normal() TokenID {
	if id, err := schema.Normalize(UUID(t)); err == nil {
		return TokenID(id)
	}
	return t
}

// Access decides whether the caller may use one of the nine tools, named with
// its dot. It returns nil or an [*mcp.Error] for the first failure of: the master
// switch, a subject and a token id, [CapabilityUse], the tool's toggle, the
// token's allowlist, and the tool's capability. [ToolQueryAudit] also needs a
// superuser. A host passes a revoked or expired token with no subject.
func (c Config) Access(caller mcp.Caller, tool ToolName) error {
	return c.access(caller, tool, tool.Capability())
}

func (c Config) access(caller mcp.Caller, tool ToolName, capability string) error {
	switch {
	case c.Enabled != nil && !*c.Enabled:
		return &mcp.Error{Code: mcp.CodeDisabled, Message: "The catalogue tools are switched off."}
	case caller.IsAnonymous() || caller.TokenID == "":
		return &mcp.Error{Code: mcp.CodeUnauthenticated, Challenge: &mcp.Challenge{}}
	case !caller.Can(CapabilityUse):
		return denied("The caller lacks the capability " + CapabilityUse + ".")
	case capability == "" || c.toggledOff(tool):
		return &mcp.Error{Code: mcp.CodeUnknownTool}
	case !c.allows(TokenID(caller.TokenID), tool):
		return denied("This token may not call this tool.")
	case !caller.Can(capability):
		return denied("The caller lacks the capability " + capability + ".")
	case tool == ToolQueryAudit && !caller.Superuser:
		return denied("Only an administrator may read the audit log.")
	}
	return nil
}

// allows also knows a token by the id that an operator finds in the audit log.
func (c Config) allows(token TokenID, tool ToolName) bool {
	return len(c.TokenAllowlists) == 0 || !slices.ContainsFunc([]TokenID{token, TokenID(token.UUID())}, func(id TokenID) bool {
		allowed, narrowed := c.TokenAllowlists[id]
		return narrowed && !slices.Contains(allowed, tool)
	})
}

func (c Config) toggledOff(tool ToolName) bool {
	on, set := c.Tools[tool]
	return set && !on
}

func denied(message string) error {
	return &mcp.Error{Code: mcp.CodePermissionDenied, Message: message}
}

func invalid(path, rule string) error {
	return &mcp.Error{Code: mcp.CodeInvalidArguments, Faults: []schema.Fault{{Path: path, Code: schema.CodeFormat, Rule: rule}}}
}
