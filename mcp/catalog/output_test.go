package catalog_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/catalog/catalogtest"
)

func text(n int) catalog.Text { return catalog.Text(strings.Repeat("é", n)) }

// blob returns an object with white space that has n bytes without it.
func blob(n int) json.RawMessage {
	return json.RawMessage(`{ "a": "` + strings.Repeat("<", n-len(`{"a":""}`)) + `" }`)
}

func TestLongOutputIsCut(t *testing.T) {
	number := catalog.Field{Code: "n", Type: catalog.FieldNumber, Number: new(0.0)}
	for name, grow := range map[string]func(a *catalog.Asset, over int){
		"title":       func(a *catalog.Asset, over int) { a.Title = text(500 + over) },
		"description": func(a *catalog.Asset, over int) { a.Description = text(10000 + over) },
		"tags":        func(a *catalog.Asset, over int) { a.Tags = slices.Repeat([]catalog.Tag{" a"}, 100+over) },
		"tag details": func(a *catalog.Asset, over int) { a.TagDetails = slices.Repeat(a.TagDetails[:1], 100+over) },
		"fields":      func(a *catalog.Asset, over int) { a.Fields = slices.Repeat([]catalog.Field{number}, 200+over) },
		"value": func(a *catalog.Asset, over int) {
			a.Fields = []catalog.Field{{Code: "t", Label: text(200 + over), Type: catalog.FieldTree, Text: new(text(10000 + over))}}
		},
		"options": func(a *catalog.Asset, over int) {
			a.Fields = []catalog.Field{{Code: "o", Type: catalog.FieldMultiSelect, Options: slices.Repeat([]catalog.FieldOption{"o"}, 100+over)}}
		},
	} {
		get := func(over int) catalog.GetAssetOutput {
			var stored *catalog.Asset
			h := newHost(t, func(s *setup) { stored = &s.asset(1).Asset; grow(stored, over) })
			before := marshal(t, stored)
			out := output[catalog.GetAssetOutput](h, admin(), catalog.ToolGetAsset, `{"id":"#1"}`)
			assert.Equal(t, before, marshal(t, stored), "the backend's memory")
			return out
		}
		full, cut := get(0), get(1)
		assert.False(t, full.Truncated, name)
		assert.True(t, cut.Truncated, name)
		assert.Equal(t, full.Asset, cut.Asset, name)
	}
}

func TestLargeMetadataIsEmptied(t *testing.T) {
	get := func(n int) string {
		return newHost(t, func(s *setup) { s.asset(1).Metadata = blob(n) }).text(admin(), catalog.ToolGetAsset, `{"id":"#1"}`)
	}
	assert.NotContains(t, get(32768), "truncated")
	assert.Contains(t, get(32769), `"metadata":{}},"truncated":true`)

	query := func(n int) string {
		h := newHost(t, func(s *setup) { s.data.Events[0].Metadata = blob(n) })
		return h.text(admin(), catalog.ToolQueryAudit, `{"event_type":"user.login"}`)
	}
	assert.NotContains(t, query(32768), "truncated")
	assert.Contains(t, query(32769), `"metadata":{}}],"total":1,"truncated":true`)

	event := catalogtest.Sample().Events[0]
	event.Metadata = blob(32769)
	large := catalog.QueryAuditOutput{Items: []catalog.Event{event}}
	out, err := catalog.NormalizeOutput(large)
	require.NoError(t, err)
	assert.True(t, out.Truncated)
	_, err = definition(catalog.ToolQueryAudit).NormalizeOutput(marshal(t, large))
	assert.ErrorContains(t, err, "/items/0/metadata")
}

func TestAHostsOwnOutputIsCutToo(t *testing.T) {
	type own struct {
		Note catalog.Text `json:"note" maxLength:"2"`
		catalog.Truncation
		notes []string `json:"-"`
	}
	out, err := catalog.NormalizeOutput(own{Note: "abc", notes: []string{"not on the wire"}})
	require.NoError(t, err)
	assert.JSONEq(t, `{"note":"ab","truncated":true}`, string(marshal(t, out)))
}

func TestAnyOtherBreachFailsTheCall(t *testing.T) {
	field := func(f catalog.Field) func(*catalog.Asset) {
		f.Code = "f"
		return func(a *catalog.Asset) { a.Fields = []catalog.Field{f} }
	}
	for name, spoil := range map[string]func(*catalog.Asset){
		"status":       func(a *catalog.Asset) { a.Status = "gone" },
		"long tag":     func(a *catalog.Asset) { a.Tags[0] = catalog.Tag(text(65)) },
		"no time":      func(a *catalog.Asset) { a.CreatedAt = "" },
		"hash":         func(a *catalog.Asset) { a.FileHash = "ABC" },
		"width alone":  func(a *catalog.Asset) { a.PixelWidth = 1 },
		"height alone": func(a *catalog.Asset) { a.PixelHeight = 1 },
		"confidence":   func(a *catalog.Asset) { a.TagDetails[0].Confidence = new(0.5) },
		"metadata":     func(a *catalog.Asset) { a.Metadata = []byte(`[]`) },
		"no value":     field(catalog.Field{Type: catalog.FieldDate}),
		"two values":   field(catalog.Field{Type: catalog.FieldText, Text: new(text(1)), Number: new(1.0)}),
		"boolean":      field(catalog.Field{Type: catalog.FieldBoolean, Number: new(2.0)}),
	} {
		h := newHost(t, func(s *setup) { spoil(&s.asset(1).Asset) })
		assert.Equal(t, mcp.CodeUnavailable, h.code(admin(), catalog.ToolGetAsset, `{"id":"#1"}`), name)
	}
	h := newHost(t, beCareless)
	for tool, args := range map[catalog.ToolName]string{
		catalog.ToolFindByTag: `{"tags":["a"],"limit":9}`, catalog.ToolFindSimilar: `{"description":"a","limit":9}`,
		catalog.ToolGetCollection: `{"id":"#101","limit":9}`, catalog.ToolSearchCollections: `{"limit":3}`, catalog.ToolFindPosts: `{"limit":3}`,
	} {
		assert.Equal(t, mcp.CodeUnavailable, h.code(admin(), tool, args), "%s is over its limit", tool)
	}
}
