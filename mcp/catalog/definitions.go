package catalog

import (
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// The capabilities. Every call needs CapabilityUse and its tool's own.
const (
	CapabilityUse             = "mcp.use"
	CapabilityReadAssets      = "mcp.assets.read"
	CapabilityReadCollections = "mcp.collections.read"
	CapabilityReadPosts       = "mcp.posts.read"
	CapabilitySimilarity      = "mcp.assets.similarity"
	CapabilityUseAI           = "mcp.ai.use"
	CapabilityReadAudit       = "mcp.audit.read"
)

// CapabilityReadPII is the host's capability that shows an [Event]'s IP.
// No tool needs it, so it is not among [Capabilities].
const CapabilityReadPII = "system.audit.pii.read"

// BaseRole returns the four capabilities that every user should have by default.
func BaseRole() []string {
	return []string{CapabilityUse, CapabilityReadAssets, CapabilityReadCollections, CapabilityReadPosts}
}

// Capabilities returns all seven: the [BaseRole], then the three that an
// operator grants by choice.
func Capabilities() []string {
	return append(BaseRole(), CapabilitySimilarity, CapabilityUseAI, CapabilityReadAudit)
}

// A ToolName is the name of a tool, as the configuration and the audit log have it.
type ToolName string

// The names of the nine tools. They are untyped, so that they serve both as a
// [ToolName] and as the name in a call.
const (
	ToolFindByTag         = "asset.find_by_tag"
	ToolFindSimilar       = "asset.find_similar"
	ToolGetAsset          = "asset.get"
	ToolGetCollection     = "collection.get"
	ToolSearchCollections = "collection.search"
	ToolFindPosts         = "post.find"
	ToolSummarise         = "summarise_assets"
	ToolPropose           = "propose_collection"
	ToolQueryAudit        = "audit.query"
)

// Constraint implements [schema.Constrained]. Which names exist is for [Settings] to say.
func (ToolName) Constraint() schema.Constraint {
	return schema.String{MaxLength: maxCodeLength, Match: schema.Pattern{Expr: `^[A-Za-z0-9_.-]+$`, Rule: "must be the name of a tool"}}
}

// Capability returns what one of the nine tools needs, or "" for any other name.
func (n ToolName) Capability() string { return n.info().capability }

func (n ToolName) printable() string {
	var name []byte
	for _, r := range n {
		if len(name) == maxCodeLength {
			break
		}
		if !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-", r) {
			r = '?'
		}
		name = append(name, byte(r))
	}
	return string(name)
}

// ToolNames returns the names of the nine tools in the order that they are listed.
func ToolNames() []ToolName {
	var names []ToolName
	for _, t := range builtin() {
		names = append(names, t.name)
	}
	return names
}

// Definitions returns the nine tools in the order that they are listed.
func Definitions() []*mcp.Definition {
	var definitions []*mcp.Definition
	for _, tool := range new(service).builtinTools() {
		definitions = append(definitions, tool.Definition)
	}
	return definitions
}

type toolInfo struct {
	name                           ToolName
	capability, title, description string
	filters                        []string // arguments without which the tool returns more
}

func (n ToolName) info() toolInfo {
	for _, t := range builtin() {
		if t.name == n {
			return t
		}
	}
	return toolInfo{}
}

func contract[In, Out any](name ToolName) mcp.Contract[In, Out] {
	t := name.info()
	usesAI := t.capability == CapabilityUseAI
	c := mcp.Contract[In, Out]{Descriptor: mcp.Descriptor{
		Name: string(name), Title: t.title, Description: t.description,
		Annotations: mcp.Annotations{ReadOnly: true, Idempotent: !usesAI, OpenWorld: usesAI},
		Requires:    mcp.Requirements{Capability: t.capability},
	}}
	c.Repair.Narrowing = t.filters
	return c
}

var builtin = sync.OnceValue(func() []toolInfo {
	const (
		paged  = " Results come newest first, a page at a time: while there is a next_cursor, pass it as cursor for more."
		routed = " The user must be able to read every asset given, or the whole call is NOT_FOUND. " +
			"Restricted or embargoed assets go only to the studio's own models; if there is none, the call is PRIVACY_BLOCKED."
	)
	return []toolInfo{{
		ToolFindByTag, CapabilityReadAssets, "Find assets by tag",
		"Search the studio's art catalogue for assets that carry given tags. Tags must match exactly, letter case included. " +
			"Returns a short card for each asset that the user may read; get an asset by its id for the full record." + paged,
		[]string{"/tags", "/status", "/state"},
	}, {
		ToolFindSimilar, CapabilitySimilarity, "Find similar assets",
		"Search the studio's art catalogue by appearance, when you do not know the tags. Give exactly one of asset_id, " +
			"for assets that look like that one, and description, for assets that look like those words. Returns short cards, " +
			"nearest first, however far the nearest is: judge by distance. Assets on other servers are not searched.",
		nil,
	}, {
		ToolGetAsset, CapabilityReadAssets, "Get an asset",
		"Read the full catalogue record of one asset: description, owner, file facts, tags and custom fields, but not the file itself. " +
			"If the answer has restricted true, the asset exists but the user may not read it; do not retry. " +
			"An asset with an origin lives on another server: give its id with origin.actor_uri, or its full address. " +
			"Such an asset is found only if this server already has a copy.",
		[]string{"/actor_uri"},
	}, {
		ToolGetCollection, CapabilityReadCollections, "Get a collection",
		"Read one collection, a curated set of assets: its details, custom fields, links to other records, and a page of its assets " +
			"in the curator's order. An asset that the user may not read appears as a stub with restricted true. " +
			"While there is a next_cursor, pass it as cursor for more assets.",
		nil,
	}, {
		ToolSearchCollections, CapabilityReadCollections, "Search collections",
		"List the collections, curated sets of assets, that the user may see. Every filter is optional, and all that are given must hold. " +
			"The assets are not included; get a collection by its id for those." + paged,
		[]string{"/name", "/sensitivity", "/team_id"},
	}, {
		ToolFindPosts, CapabilityReadPosts, "Find posts",
		"List the posts that the user may see. In a post an artist presents some assets, given by id, with a title and text. " +
			"Every filter is optional, and all that are given must hold." + paged,
		[]string{"/tags", "/state", "/author_user_ref"},
	}, {
		ToolSummarise, CapabilityUseAI, "Summarise assets",
		"Have the studio's AI provider write one summary of up to 50 catalogue assets. It changes nothing, but may cost the studio money." + routed,
		nil,
	}, {
		ToolPropose, CapabilityUseAI, "Propose a collection",
		"Have the studio's AI provider pick, from candidate assets, those that suit a brief, and name the set. " +
			"This is only a suggestion: no collection is created. It may cost the studio money." + routed,
		nil,
	}, {
		ToolQueryAudit, CapabilityReadAudit, "Query the audit log",
		"For administrators: search the log of who did what and when, which has every call to these catalogue tools, refused ones too. " +
			"Every filter is optional, and all that are given must hold." + paged,
		[]string{"/event_type", "/actor_user_ref", "/subject_user_ref", "/token_id", "/tool", "/since", "/until"},
	}}
})
