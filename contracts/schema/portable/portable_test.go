package portable_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/schematest"
	"github.com/assetmcp/assetmcp/contracts/schema/lint"
	"github.com/assetmcp/assetmcp/contracts/schema/portable"
)

// input returns the portable form of doc, which must have no lint finding.
func input(t *testing.T, doc string) string {
	t.Helper()
	out, err := portable.Input([]byte(doc))
	require.NoError(t, err)
	require.Empty(t, lint.Input(out), "%s\n%s", doc, out)
	return string(out)
}

func TestInputProperty(t *testing.T) {
	for name, c := range map[string]struct{ schema, want string }{
		"const":    {`{"const":"v1"}`, `{"type":"string","enum":["v1"]}`},
		"true":     {`true`, `{}`},
		"false":    {`false`, `{"description":"No value is allowed."}`},
		"remote":   {`{"$ref":"https://example.com/s.json"}`, `{}`},
		"ref":      {`{"$ref":"#/$defs/id","description":"Whose."}`, `{"type":"string","maxLength":8,"description":"Whose. At most 8 characters."}`},
		"required": {`{"type":"object","required":[1,"a"]}`, `{"type":"object","required":["a"]}`},
		"no items": {`{"type":"array"}`, `{"type":"array","items":{}}`},
		"bounds and default": {
			`{"type":"integer","minimum":1,"maximum":20,"default":5,"description":"How many"}`,
			`{"type":"integer","minimum":1,"maximum":20,"default":5,"description":"How many. 1 to 20. Default 5."}`},
		"exclusive bound": {
			`{"type":"number","exclusiveMinimum":0,"maximum":32}`,
			`{"type":"number","minimum":0,"maximum":32,"description":"Above 0, at most 32."}`},
		"epsilon": {
			`{"minimum":2.220446049250313e-16}`,
			`{"minimum":2.220446049250313e-16,"description":"Above 0."}`},
		"default of a record": {
			`{"type":"object","properties":{"a":{"default":1}},"default":{"a":1}}`,
			`{"type":"object","properties":{"a":{"default":1,"description":"Default 1."}}}`},
		"long pattern": {
			`{"type":"string","pattern":"` + strings.Repeat("[a-z]", 12) + `","description":"Letters."}`,
			`{"type":"string","description":"Letters."}`},
		"type list": {
			`{"type":["string","null"],"minLength":1}`,
			`{"anyOf":[{"type":"string","minLength":1},{"type":"null"}],"description":"At least 1 character."}`},
		"constants": {
			`{"anyOf":[{"type":"string","const":"b"},{"type":"string","const":"a"},{"type":"null"}]}`,
			`{"anyOf":[{"type":"string","enum":["b","a"]},{"type":"null"}]}`},
		"oneOf": {
			`{"oneOf":[{"type":"string"},{"type":"integer"}]}`,
			`{"anyOf":[{"type":"string"},{"type":"integer"}]}`},
		"tuple": {
			`{"type":"array","prefixItems":[{"type":"number"},{"type":"number"}],"items":false,"minItems":2}`,
			`{"type":"array","items":{"type":"number"},"minItems":2,"description":"Exactly 2 items."}`},
		"pattern": {
			`{"type":"string","pattern":"^[a-z]+$"}`,
			`{"type":"string","pattern":"^[a-z]+$","description":"Matches ^[a-z]+$"}`},
		"look-ahead": {
			`{"type":"string","pattern":"^(?!x)","description":"No x first."}`,
			`{"type":"string","description":"No x first."}`},
		"excluded values": {
			`{"type":"string","not":{"enum":["latest"]}}`,
			`{"type":"string","description":"Never one of [\"latest\"]."}`},
		"map": {
			`{"type":"object","propertyNames":{"maxLength":4},"additionalProperties":{"type":"integer"},"maxProperties":3}`,
			`{"type":"object","additionalProperties":{"type":"integer"},"description":"At most 3 keys. Keys fit {\"maxLength\":4}."}`},
		"pattern keys": {
			`{"type":"object","patternProperties":{"^x":{}},"additionalProperties":false}`,
			`{"type":"object","description":"Keys by pattern: {\"^x\":{}}."}`},
		"rules between fields": {
			`{"type":"object","dependentRequired":{"a":["b","c"]},"allOf":[{"if":{"required":["x"]},"then":false,"description":"Never x."}]}`,
			`{"type":"object","description":"Never x. With a, also give b and c."}`},
		"one of two keys": {
			`{"type":"object","oneOf":[{"required":["a"]},{"required":["b"]}]}`,
			`{"type":"object","description":"Give exactly one of: a; b."}`},
		"numbers": {
			`{"type":"integer","enum":[0,1,2],"description":"Level."}`,
			`{"type":"integer","description":"Level. One of 0,1,2."}`},
		"malformed count": {`{"type":"string","minLength":"1","maxLength":-1}`, `{"type":"string","description":"At most -1 characters."}`},
		"a claim":         {`{"const":true}`, `{"type":"boolean","description":"Must be true."}`},
		"empty choice":    {`{"enum":["","a"]}`, `{"type":"string","description":"One of \"\",\"a\"."}`},
		"mixed constants": {
			`{"oneOf":[{"const":"auto"},{"const":1}]}`,
			`{"anyOf":[{"type":"string","enum":["auto"]},{"type":"integer"}],"description":"One of \"auto\",1."}`},
		"described constants": {
			`{"oneOf":[{"const":"a","description":"Fast."},{"const":"b","description":"Fine."}]}`,
			`{"type":"string","enum":["a","b"],"description":"\"a\": Fast. Or \"b\": Fine."}`},
		"union of texts": {
			`{"anyOf":[{"type":"string","format":"uuid"},{"const":"me"}]}`,
			`{"type":"string","description":"Format uuid. Or \"me\"."}`},
		"union of objects": {
			`{"anyOf":[{"type":"object","properties":{"radius":{"type":"number"}},"required":["radius"],"additionalProperties":false},
				{"type":"object","properties":{"side":{"type":"number"}},"required":["side"],"additionalProperties":false}]}`,
			`{"type":"object","properties":{"radius":{"type":"number"},"side":{"type":"number"}},"additionalProperties":false,"description":"Give at least one of: radius; side."}`},
		"unanchored pattern": {
			`{"type":"string","pattern":"[^ ]","description":"A name."}`,
			`{"type":"string","description":"A name. Matches [^ ]"}`},
		"default of null": {`{"type":["string","null"],"default":null}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`},
		"annotations": {
			`{"type":"string","contentEncoding":"base64","deprecated":true,"examples":["AA=="]}`,
			`{"type":"string","description":"Encoded as base64. Deprecated. For example \"AA==\"."}`},
		"recursion": {
			`{"$ref":"#"}`,
			`{"type":"object","description":"Shaped like the value that encloses it."}`},
	} {
		t.Run(name, func(t *testing.T) {
			got := input(t, `{"type":"object","properties":{"p":`+c.schema+`},"$defs":{"id":{"type":"string","maxLength":8,"description":"An id."}}}`)
			assert.Equal(t, `{"type":"object","properties":{"p":`+c.want+`}}`, got)
		})
	}
}

func TestInputMergesRootUnion(t *testing.T) {
	got := input(t, `{"$schema":"https://json-schema.org/draft/2020-12/schema","oneOf":[
		{"type":"object","properties":{"kind":{"const":"url"},"url":{"type":"string"}},"required":["kind","url"],"additionalProperties":false},
		{"type":"object","properties":{"kind":{"const":"id"},"id":{"type":"integer"}},"required":["kind","id"],"additionalProperties":false}]}`)
	assert.Equal(t, `{"type":"object","properties":{"kind":{"type":"string","enum":["url","id"]},"url":{"type":"string"},"id":{"type":"integer"}},`+
		`"required":["kind"],"additionalProperties":false,"description":"Give exactly one of: kind = \"url\" and url; kind = \"id\" and id."}`, got)
}

// object returns a closed object with n properties of one schema, the last required.
func object(n int, property string) string {
	properties := make([]string, n)
	for i := range properties {
		properties[i] = fmt.Sprintf(`"p%d":%s`, i, property)
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":["p%d"],"additionalProperties":false}`, strings.Join(properties, ","), n-1)
}

func TestInputFitsBudget(t *testing.T) {
	t.Run("prose goes before rules", func(t *testing.T) {
		got := input(t, object(30, `{"type":"integer","maximum":9,"description":"A count. `+strings.Repeat("More words. ", 20)+`"}`))
		assert.Equal(t, 30, strings.Count(got, "A count."))
		assert.Equal(t, 30, strings.Count(got, "At most 9."))
		assert.Contains(t, got, "More words.", "no more is cut than must be")
	})
	t.Run("lengths of texts go before prose", func(t *testing.T) {
		got := input(t, object(70, `{"type":"string","maxLength":9,"description":"The name of it."}`))
		assert.Equal(t, 70, strings.Count(got, "The name of it."))
		assert.Less(t, strings.Count(got, "At most 9 characters."), 70)
	})
	t.Run("deep structure goes before shallow", func(t *testing.T) {
		got := input(t, object(20, object(20, `{"type":"string"}`)))
		assert.Equal(t, object(20, `{"type":"object"}`), got)
	})
	t.Run("a long list goes before structure", func(t *testing.T) {
		got := input(t, object(1, object(1, `{"type":"string","enum":["`+strings.Repeat("x", 6000)+`"]}`)))
		assert.Equal(t, object(1, object(1, `{"type":"string"}`)), got)
	})
	t.Run("a wide root keeps required keys and opens", func(t *testing.T) {
		got := input(t, object(3000, `{"type":"string"}`))
		assert.Contains(t, got, `"required":["p2999"]`)
		assert.True(t, schematest.Judge(t, []byte(got))(schematest.Object{"p2998": "", "p2999": ""}))
	})
	for name, template := range schematest.FanOutTemplates {
		t.Run("fan-out by "+name, func(t *testing.T) {
			assert.Contains(t, input(t, string(schematest.FanOut(60, template, `{"type":"string"}`))), `"x":`)
		})
	}
}

func TestOutput(t *testing.T) {
	got, err := portable.Output([]byte(`{"$id":"urn:x","$ref":"#/$defs/result","$defs":{
		"result":{"type":"object","required":["z"],"additionalProperties":false,"properties":{
			"z":{"$ref":"#/$defs/item","description":"The best."},
			"list":{"type":"array","items":{"$ref":"#/$defs/item"}},
			"next":{"anyOf":[{"type":"string","format":"uri"},{"type":"null"}]},
			"any":true}},
		"item":{"type":"object","description":"An item.","properties":{"id":{"type":"string"}}}}}`))
	require.NoError(t, err)
	assert.Equal(t, `{"type":"object","properties":{"z":{"type":"object","description":"The best."},"list":{"type":"array","items":{}},`+
		`"next":{"anyOf":[{"type":"string"},{"type":"null"}]},"any":{}},"required":["z"]}`, string(got))
}

func TestLosses(t *testing.T) {
	explain := func(form func(json.RawMessage) (json.RawMessage, []portable.Loss, error), doc string) string {
		_, losses, err := form([]byte(doc))
		require.NoError(t, err)
		return fmt.Sprint(losses)
	}
	for property, want := range map[string]string{
		`{"const":"a","title":"A"}`:                               `[]`,
		`{"type":["string","null"],"maxLength":3}`:                `[]`,
		`{"type":"integer","enum":[1],"default":null}`:            `[{/properties/p0 enum dropped} {/properties/p0 default dropped}]`,
		`{"type":"array","items":{"pattern":"a"}}`:                `[{/properties/p0/items pattern dropped}]`,
		`{"$ref":"https://example.com/a"}`:                        `[{/properties/p0 $ref dropped}]`,
		`{"description":"` + strings.Repeat("Long. ", 900) + `"}`: `[{/properties/p0 description shortened}]`,
	} {
		assert.Equal(t, want, explain(portable.ExplainInput, object(1, property)))
	}
	assert.Contains(t, explain(portable.ExplainInput, object(20, object(20, `{"type":"string"}`))), "{/properties/p19 properties dropped}")
	assert.Contains(t, explain(portable.ExplainInput, object(400, `{"type":"string"}`)), "{/properties/p398  dropped}")
	assert.Equal(t, `[{ additionalProperties dropped} {/properties/p0 items dropped}]`,
		explain(portable.ExplainOutput, object(1, `{"type":"array","items":{"type":"string"}}`)))
}

func TestRefusals(t *testing.T) {
	for _, doc := range []string{``, `{`, `[]`, `false`, `{"type":"array"}`, `{"a":1,"a":2}`} {
		_, err := portable.Input([]byte(doc))
		assert.Error(t, err, doc)
		_, err = portable.Output([]byte(doc))
		assert.Error(t, err, doc)
	}
}

func TestNeverStricter(t *testing.T) {
	accepted := 0
	for seed := range uint64(1500) {
		src := schematest.New(seed)
		schema := src.Schema()
		if seed%2 == 0 { // most keywords are kept only below the root
			defs := schema["$defs"]
			delete(schema, "$defs")
			schema = schematest.Object{"properties": schematest.Object{"a": schema}, "$defs": defs}
		}
		doc := schematest.JSON(t, schema)
		fits := schematest.Judge(t, doc)
		var valid []any
		for range 40 {
			if v := src.Object(3); fits(v) {
				valid = append(valid, v)
			}
		}
		accepted += len(valid)
		check := func(form func(json.RawMessage) (json.RawMessage, error), findings func(json.RawMessage) []lint.Finding) {
			out, err := form(doc)
			if err != nil {
				require.Empty(t, valid, "seed %d: %s", seed, doc)
				return
			}
			require.Empty(t, findings(out), "seed %d: %s\n%s", seed, doc, out)
			stillFits := schematest.Judge(t, out)
			for _, v := range valid {
				require.True(t, stillFits(v), "seed %d: %s\n%s\n%v", seed, doc, out, v)
			}
		}
		check(portable.Input, lint.Input)
		check(portable.Output, lint.Output)
	}
	assert.Greater(t, accepted, 10_000, "too few values fitted to show anything")
}

func FuzzPortable(f *testing.F) {
	for seed := range uint64(20) {
		f.Add([]byte(schematest.JSON(f, schematest.New(seed).Schema())))
	}
	f.Fuzz(func(t *testing.T, doc []byte) {
		if out, err := portable.Input(doc); err == nil {
			for _, f := range lint.Input(out) {
				require.Equal(t, "property-name", f.Rule, "%s", out)
			}
		}
		if out, err := portable.Output(doc); err == nil {
			require.Empty(t, lint.Output(out), "%s", out)
		}
	})
}
