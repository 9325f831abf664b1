package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/diff"
)

var declared = diff.Options{Declared: true}

func TestDeclaredPropertiesAreTheContract(t *testing.T) {
	const without, with = `"properties":{"k":{}}`, `"properties":{"k":{},"a":{"type":"string","default":"x"}}`
	for _, c := range []struct{ frame, path string }{
		{`{%s}`, ""},
		{`{%s,"additionalProperties":false}`, ""},
		{`{%s,"additionalProperties":true}`, ""},
		{`{%s,"additionalProperties":{}}`, ""},
		{`{%s,"unevaluatedProperties":false}`, ""},
		{`{%s,"patternProperties":{"^x-":{}}}`, ""},
		{`{"allOf":[{%s}]}`, ""},
		{`{"items":{"$ref":"#/$defs/d"},"$defs":{"d":{%s}}}`, "/items"},
		{`{"oneOf":[{"type":"string"},{"type":"object",%s}]}`, "/oneOf/1"},
	} {
		fewer, more := fmt.Sprintf(c.frame, without), fmt.Sprintf(c.frame, with)
		assert.Equal(t, "additive "+c.path+"/properties/a", summary(t, declared.Input, fewer, more), c.frame)
		assert.Equal(t, "breaking "+c.path+"/properties/a", summary(t, declared.Input, more, fewer), c.frame)
		assert.Equal(t, "breaking "+c.path+"/properties/a", summary(t, declared.Output, more, fewer), c.frame)
	}
}

func TestDeclaredReading(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"new and required":      {`{}`, `{"properties":{"a":{}},"required":["a"]}`, "breaking /properties/a, additive /properties/a"},
		"closed":                {`{"properties":{"a":{}}}`, `{"properties":{"a":{}},"additionalProperties":false}`, "additive /additionalProperties"},
		"free object closed":    {`{"items":{}}`, `{"items":{"additionalProperties":false}}`, "breaking /items/additionalProperties"},
		"invitation withdrawn":  {`{"additionalProperties":true}`, `{"additionalProperties":false}`, "breaking /additionalProperties"},
		"key of a map narrowed": {`{"additionalProperties":{"maximum":2}}`, `{"additionalProperties":{"maximum":2},"properties":{"a":{"maximum":1}}}`, "breaking /properties/a"},
		"lost with a condition": {`{"if":{"required":["k"]},"then":{"properties":{"a":{}}}}`, `{}`, "additive, breaking /properties/a"},
		"lost with its union":   {`{"oneOf":[` + box + `,` + ball + `]}`, `{"type":"object"}`, "breaking /oneOf/0/properties/kind, breaking /oneOf/0/properties/size, breaking /oneOf/1/properties/kind, additive"},
		"union merged": {
			`{"oneOf":[` + box + `,` + ball + `]}`,
			`{"type":"object","properties":{"kind":{"enum":["box","ball"]},"size":{"maximum":9}},"required":["kind"]}`,
			"additive /properties/kind, additive /properties/size, additive /properties/kind"},
		"merged and narrowed": {
			`{"oneOf":[` + box + `,` + ball + `]}`,
			`{"type":"object","properties":{"kind":{"enum":["box","ball"]},"size":{"maximum":8}},"required":["kind"]}`,
			"additive /properties/size, additive /properties/kind, breaking /oneOf/0"},
		"made optional":  {`{"properties":{"a":{}},"required":["a"]}`, `{"properties":{"a":{"default":1}}}`, "additive /properties/a"},
		"same integers":  {`{"type":"integer","exclusiveMinimum":0,"exclusiveMaximum":9}`, `{"type":"integer","minimum":1,"maximum":8}`, ""},
		"fewer integers": {`{"type":"integer","exclusiveMinimum":0}`, `{"type":"integer","minimum":2}`, "breaking"},
		"fewer numbers":  {`{"type":"number","exclusiveMinimum":0}`, `{"type":"number","minimum":1}`, "breaking"},
		"id left out":    {`{"$id":"urn:a"}`, `{}`, ""},
	} {
		assert.Equal(t, c.want, summary(t, declared.Input, c.before, c.after), name)
	}
}

// manyProperties returns an object of n properties with one schema.
func manyProperties(n int, property, defs string) json.RawMessage {
	properties := make([]string, n)
	for i := range properties {
		properties[i] = fmt.Sprintf(`"p%d":%s`, i, property)
	}
	return fmt.Appendf(nil, `{"properties":{%s},"$defs":{"d":%s}}`, strings.Join(properties, ","), defs)
}

func TestManyReferencesToOneLongList(t *testing.T) {
	values := make([]string, 3000)
	for i := range values {
		values[i] = fmt.Sprint(i)
	}
	version := func(values []string) json.RawMessage {
		return manyProperties(900, `{"$ref":"#/$defs/d"}`, `{"enum":[`+strings.Join(values, ",")+`]}`)
	}
	changes, err := diff.Input(version(values[1:]), version(values))
	require.NoError(t, err)
	require.Len(t, changes, 900)
	assert.Equal(t, diff.Change{Path: "/properties/p899", Class: diff.Additive, Message: "now allows 0"}, changes[899])
}

func TestProseCannotCrowdOutABreak(t *testing.T) {
	before := manyProperties(6000, `{"title":"a"}`, `{}`)
	after := strings.Replace(string(manyProperties(6000, `{"title":"b"}`, `{}`)), `"p5999":{`, `"p5999":{"maximum":1,`, 1)
	changes, err := diff.Input(before, []byte(after))
	require.NoError(t, err)
	require.Less(t, len(changes), 5000)
	assert.Contains(t, changes[len(changes)-2].Message, "not listed")
	assert.Equal(t, diff.Breaking, changes[len(changes)-1].Class)
}
