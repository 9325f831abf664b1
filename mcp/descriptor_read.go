package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// UnmarshalJSON reads a tool's entry in a listing, in either form. It finds the
// requirements even if an SDK on the way has dropped the keys that it did not
// know. A hint that is absent takes the protocol's default.
func (d *Descriptor) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	var wire struct {
		Name, Title, Description  string
		InputSchema, OutputSchema json.RawMessage
		Annotations               Annotations
		RequiredOAuthScopes       []string
		RequiredCapability        string
		FeatureFlags              []string
		SecuritySchemes           []securityScheme
		Meta                      members `json:"_meta"`
	}
	var top members
	wire.Annotations = defaultHints
	if err := errors.Join(json.Unmarshal(data, &wire), json.Unmarshal(data, &top)); err != nil {
		return fmt.Errorf("mcp: reading a descriptor: %w", err)
	}
	read := Descriptor{
		Name: wire.Name, Title: wire.Title, Description: wire.Description,
		InputSchema: wire.InputSchema, OutputSchema: wire.OutputSchema, Annotations: wire.Annotations,
	}
	for _, m := range wire.Meta {
		key, repeated := strings.CutPrefix(m.Key, extensionPrefix)
		if repeated && !slices.ContainsFunc(top, func(e Extension) bool { return e.Key == key }) {
			read.metaOnly = true
		}
		var err error
		switch {
		case m.Key == schemesKey:
			err = json.Unmarshal(m.Value, &wire.SecuritySchemes)
		case m.Key == fileParamsKey:
			err = json.Unmarshal(m.Value, &read.FileParams)
		case !repeated:
			if read.Meta == nil {
				read.Meta = Meta{}
			}
			read.Meta[key] = m.Value
		case key == "requiredCapability":
			err = json.Unmarshal(m.Value, &wire.RequiredCapability)
		case key == "featureFlags":
			err = json.Unmarshal(m.Value, &wire.FeatureFlags)
		case key != "rollout": // which only restates the flags
			read.Extensions = append(read.Extensions, Extension{key, m.Value})
		}
		if err != nil {
			return fmt.Errorf("mcp: reading a descriptor's %s: %w", m.Key, err)
		}
	}
	read.Requires = Requirements{Scopes: wire.RequiredOAuthScopes, Capability: wire.RequiredCapability}
	if read.Requires.Scopes == nil && len(wire.SecuritySchemes) == 1 { // of several, none is required
		read.Requires.Scopes = wire.SecuritySchemes[0].Scopes
	}
	if len(wire.FeatureFlags) > 0 {
		read.Requires.Flag, read.ConditionalFlags = wire.FeatureFlags[0], append([]string(nil), wire.FeatureFlags[1:]...)
	}
	*d = read
	return nil
}

type securityScheme struct{ Scopes []string }

// members are those of a JSON object, in their order.
type members []Extension

func (ms *members) UnmarshalJSON(data []byte) error {
	dec := jsonx.NewDecoder(bytes.NewReader(data))
	if start, err := dec.ReadToken(); err != nil || start.Kind() == 'n' {
		return err
	} else if start.Kind() != '{' {
		return errors.New("an object is expected")
	}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		key := token.String()
		value, err := dec.ReadValue()
		if err != nil {
			return err
		}
		*ms = append(*ms, Extension{key, bytes.Clone(value)})
	}
	return nil
}
