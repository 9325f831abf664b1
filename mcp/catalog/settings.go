package catalog

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
)

// Settings hold the [Config] in force. An operator may replace it while calls
// are served: each call runs under the one that it began with.
//
// The zero Settings hold the defaults and know the nine tools. Settings are safe
// for concurrent use, and must not be copied.
type Settings struct {
	extra   []ToolName
	current atomic.Pointer[Config]
}

// NewSettings returns settings that also know the names of the host's [Extra] tools.
func NewSettings(extra ...ToolName) *Settings { return &Settings{extra: slices.Clone(extra)} }

// Load is like [Settings.Set] for JSON, such as a file's bytes. It honours a
// byte-order mark.
func (s *Settings) Load(data []byte) error {
	data, err := jsonfile.Decode(data)
	if err != nil {
		return &schema.Error{Faults: []schema.Fault{{Code: schema.CodeSyntax, Rule: "must be JSON: " + err.Error()}}}
	}
	c, err := schema.Parse[Config](data)
	if err != nil {
		return err
	}
	return s.Set(c)
}

// Set checks c and puts a copy of it in force, in place of the whole earlier
// configuration. A refusal is a [*schema.Error], and changes nothing.
func (s *Settings) Set(c Config) error {
	c, err := schema.Normalize(c)
	if err == nil {
		err = s.checkNames(c)
	}
	if err == nil {
		s.current.Store(&c)
	}
	return err
}

// Config returns a copy of the configuration in force, with defaults filled in.
func (s *Settings) Config() Config {
	c, _ := schema.Normalize(*s.inForce()) // it has passed once already
	return c
}

func (s *Settings) inForce() *Config { return cmp.Or(s.current.Load(), defaults()) }

func (s *Settings) names() []ToolName { return append(ToolNames(), s.extra...) }

func (s *Settings) checkNames(c Config) error {
	var f schema.Faults
	known := s.names()
	list, _ := json.Marshal(known) // strings cannot fail
	check := func(name ToolName, code schema.Code) {
		f.Check(slices.Contains(known, name), "", code, "must name one of the tools "+string(list))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Tools)) {
		f.InKey("/tools", string(name), func() { check(name, schema.CodeUnknownKey) })
	}
	for _, name := range slices.Sorted(maps.Keys(c.ToolRateLimits)) {
		f.InKey("/tool_rate_limits", string(name), func() { check(name, schema.CodeUnknownKey) })
	}
	for _, token := range slices.Sorted(maps.Keys(c.TokenAllowlists)) {
		checkList := func() {
			for i, name := range c.TokenAllowlists[token] {
				f.InItem("", i, func() { check(name, schema.CodeEnum) })
			}
		}
		if UUID(token) == token.UUID() { // no secret: the audit log shows it too
			f.In("/token_allowlists/"+string(token), checkList)
		} else {
			f.InKey("/token_allowlists", string(token), checkList)
		}
	}
	return f.Err()
}

// Schema returns a new JSON Schema 2020-12 document for what [Settings.Load]
// accepts. It has a title for each control and a property for each tool, so that
// an admin page can be generated from it.
func (s *Settings) Schema() *jsonschema.Schema {
	doc := schema.For[Config]()
	doc.Title = "Catalogue tools"
	toggles, limits := doc.Properties["tools"], doc.Properties["tool_rate_limits"]
	toggles.AdditionalProperties.Default = json.RawMessage("true")
	for _, byTool := range []*jsonschema.Schema{toggles, limits} {
		byTool.Properties = map[string]*jsonschema.Schema{}
		for _, name := range s.names() {
			property := byTool.AdditionalProperties.CloneSchemas()
			property.Title = cmp.Or(name.info().title, string(name))
			byTool.Properties[string(name)] = property
			byTool.PropertyOrder = append(byTool.PropertyOrder, string(name))
		}
		byTool.PropertyNames, byTool.AdditionalProperties = nil, &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	allowed := &jsonschema.Schema{Type: "string"}
	for _, name := range s.names() {
		allowed.Enum = append(allowed.Enum, string(name))
	}
	doc.Properties["token_allowlists"].AdditionalProperties.Items = allowed
	return doc
}
