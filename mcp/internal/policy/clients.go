package policy

import (
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/mcp/listing"
)

const everyClient = "every-client"

// standsOn gives, for a client or a short name, the others whose limits bind it.
var standsOn = map[string][]string{
	"anthropic":   {"anthropic-api"},
	"openai":      {"openai-api"},
	"typescript":  {"typescript-sdk"},
	"claude":      {"claude-apps", "claude-code", "anthropic-api", "typescript-sdk"},
	"claude-apps": {"claude", "anthropic-api"},
	"claude-code": {"claude", "anthropic-api", "typescript-sdk"},
	"chatgpt":     {"openai-api"},
	"codex":       {"openai-api"},

	"mcp-inspector": {"typescript-sdk"},
}

// clientID returns a client's name as a flag takes it: "VS Code" is vs-code.
func clientID(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), "-") }

// Clients returns the names by which a policy chooses clients.
func Clients() []string {
	var ids []string
	for id := range standsOn {
		ids = append(ids, id)
	}
	for _, r := range listing.Rules() {
		for _, name := range r.Clients {
			ids = append(ids, clientID(name))
		}
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == everyClient })
}

// matters reports whether one of the clients that a finding breaks was chosen.
func (p *Policy) matters(broken []string) bool {
	return len(p.Clients) == 0 || slices.ContainsFunc(broken, func(name string) bool {
		id := clientID(name)
		return id == everyClient || slices.ContainsFunc(p.Clients, func(chosen string) bool {
			return clientID(chosen) == id || slices.Contains(standsOn[clientID(chosen)], id)
		})
	})
}
