package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema/portable"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/toolname"
)

// A Descriptor is a tool's entry in a listing.
//
// Its JSON has the protocol's keys and, for what the caller needs,
// requiredOAuthScopes, requiredCapability, featureFlags, rollout and
// securitySchemes. SDKs drop keys that they do not know, so _meta repeats those.
type Descriptor struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage
	Annotations               Annotations

	// Requires tells clients what a caller needs. [NewTool] only advertises it:
	// its Access step must call [Requirements.Check]. [ToolFunc] enforces it.
	Requires Requirements

	ConditionalFlags []string    // flags that only some calls need
	FileParams       []string    // arguments in which ChatGPT passes attachments
	Extensions       []Extension // further keys
	Meta             Meta        // further keys of _meta alone, such as "ui"

	portable bool
	metaOnly bool // the keys that _meta repeats are left out at the top
}

// Annotations are the protocol's hints. All four are always written, because
// an absent one does not mean false.
type Annotations struct {
	ReadOnly    bool `json:"readOnlyHint"`    // it changes nothing
	Destructive bool `json:"destructiveHint"` // it may do what cannot be undone
	Idempotent  bool `json:"idempotentHint"`  // repeating a call has no further effect
	OpenWorld   bool `json:"openWorldHint"`   // it may reach outside the host's own data
}

// defaultHints are what the protocol assumes of a tool that gives none.
var defaultHints = Annotations{Destructive: true, OpenWorld: true}

// An Extension is a key of a descriptor that its _meta repeats under "plasius/".
type Extension struct {
	Key   string
	Value json.RawMessage
}

// Portable returns the form of d that every known client accepts: looser
// schemas, underscores for the dots in its name, and no keys that _meta repeats.
// Calls are checked the same way under either form.
func (d Descriptor) Portable() (Descriptor, error) {
	if d = d.clone(); d.portable {
		return d, nil
	}
	var inErr, outErr error
	d.InputSchema, inErr = portable.Input(d.InputSchema)
	if d.OutputSchema != nil {
		d.OutputSchema, outErr = portable.Output(d.OutputSchema)
	}
	if err := errors.Join(inErr, outErr); err != nil {
		return Descriptor{}, fmt.Errorf("mcp: tool %s: %w", d.Name, err)
	}
	d.Name, d.portable, d.metaOnly = toolname.Alias(d.Name), true, true
	return d, nil
}

func (d Descriptor) clone() Descriptor {
	d.InputSchema, d.OutputSchema = bytes.Clone(d.InputSchema), bytes.Clone(d.OutputSchema)
	d.Requires.Scopes = slices.Clone(d.Requires.Scopes)
	d.ConditionalFlags, d.FileParams = slices.Clone(d.ConditionalFlags), slices.Clone(d.FileParams)
	d.Extensions, d.Meta = slices.Clone(d.Extensions), d.Meta.clone()
	for i, e := range d.Extensions {
		d.Extensions[i].Value = bytes.Clone(e.Value)
	}
	return d
}

// MarshalJSON writes the descriptor as tools/list shows it.
func (d Descriptor) MarshalJSON() ([]byte, error) { return d.marshal(), nil }

func (d Descriptor) marshal() []byte {
	var top, meta object
	top.addText("name", d.Name)
	top.addText("title", d.Title)
	top.addText("description", d.Description)
	top.add("inputSchema", d.InputSchema)
	top.add("outputSchema", d.OutputSchema)
	top.add("annotations", plainJSON(d.Annotations))

	var schemes json.RawMessage
	if len(d.Requires.Scopes) > 0 {
		scopes := plainJSON(d.Requires.Scopes)
		top.add("requiredOAuthScopes", scopes)
		schemes = fmt.Appendf(nil, `[{"type":"oauth2","scopes":%s}]`, scopes)
	}
	meta.add(schemesKey, schemes)
	if len(d.FileParams) > 0 {
		meta.add(fileParamsKey, plainJSON(d.FileParams))
	}
	for _, e := range d.repeated() {
		meta.add(extensionPrefix+e.Key, e.Value)
		if !d.metaOnly {
			top.add(e.Key, e.Value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(d.Meta)) {
		if !isDerived(key) {
			meta.add(key, d.Meta[key])
		}
	}
	top.add(schemesKey, schemes)
	top.add("_meta", meta.close())
	return top.close()
}

// repeated returns the keys that stand both at the top and in _meta.
func (d Descriptor) repeated() []Extension {
	var keys []Extension
	if d.Requires.Capability != "" {
		keys = append(keys, Extension{"requiredCapability", plainJSON(d.Requires.Capability)})
	}
	if d.Requires.Flag != "" {
		flags := append([]string{d.Requires.Flag}, d.ConditionalFlags...)
		var rollout object
		rollout.addText("requiredFeatureFlag", flags[0])
		rollout.add("conditionalFeatureFlags", plainJSON(flags[1:]))
		keys = append(keys, Extension{"featureFlags", plainJSON(flags)}, Extension{"rollout", rollout.close()})
	}
	return append(keys, d.Extensions...)
}

// plainJSON encodes values that cannot fail to encode.
func plainJSON[T string | []string | Annotations](v T) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}

// An object is a JSON object under construction. It keeps its keys in order and
// leaves out empty values.
type object []byte

func (o *object) add(key string, value json.RawMessage) {
	if len(value) > 0 {
		*o, _ = jsonx.AppendQuote(append(*o, ','), key) // bad UTF-8 is replaced
		*o = append(append(*o, ':'), value...)
	}
}

func (o *object) addText(key, text string) {
	if text != "" {
		o.add(key, plainJSON(text))
	}
}

func (o object) close() json.RawMessage {
	if len(o) == 0 {
		return nil
	}
	o[0] = '{'
	return append(json.RawMessage(o), '}')
}
