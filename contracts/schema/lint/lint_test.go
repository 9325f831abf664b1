package lint_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/schematest"
	"github.com/assetmcp/assetmcp/contracts/schema/lint"
)

const empty = `{"type":"object","properties":{}}`

// root returns a root with the keywords, and with properties unless they have them.
func root(keywords string) string {
	if !strings.HasPrefix(keywords, `"properties"`) {
		keywords += `,"properties":{}`
	}
	return `{"type":"object",` + keywords + `}`
}

func property(schema string) string { return root(`"properties":{"p":` + schema + `}`) }

// A limit has a schema that breaks it once, and a near one that does not.
type limit struct{ failing, finding, passing string }

func testLimits(t *testing.T, check func(json.RawMessage) []lint.Finding, limits []limit) {
	for _, l := range limits {
		t.Run(l.finding, func(t *testing.T) {
			findings := check([]byte(l.failing))
			require.Len(t, findings, 1)
			f := findings[0]
			assert.Equal(t, l.finding, fmt.Sprint(f.Severity, " ", f.Rule, " #", f.Path))
			assert.NotEmpty(t, f.Clients)
			assert.NotEmpty(t, f.Cure)
			assert.NotContains(t, f.Message, "%")
			assert.Empty(t, check([]byte(l.passing)))
		})
	}
}

const (
	draft07   = `"$schema":"http://json-schema.org/draft-07/schema#"`
	draft2020 = `"$schema":"https://json-schema.org/draft/2020-12/schema"`
)

func TestInput(t *testing.T) {
	sized := func(size int) string { // the bound and the pattern do not count
		padding := strings.Repeat("x", size-len(property(`{"description":""}`)))
		return property(`{"maxLength":9,"description":"` + padding + `","pattern":"^a$"}`)
	}
	testLimits(t, lint.Input, []limit{
		{`{`, "error malformed #", empty},
		{`{}`, "error root-type #/type", empty},
		{root(`"required":true`), "error malformed #/required", root(`"required":[]`)},
		{root(`"properties":[]`), "error malformed #/properties", root(`"properties":{}`)},
		{property(`{"required":true}`), "error malformed #/properties/p/required", root(`"properties":{"required":{}}`)},
		{property(`{"properties":["a"]}`), "error malformed #/properties/p/properties", property(`{"properties":{"a":{}}}`)},
		{property(`{"type":"int"}`), "error malformed #/properties/p/type", property(`{"type":"integer"}`)},
		{root(`"oneOf":[{}]`), "error root-union #/oneOf", property(`{"oneOf":[{}]}`)},
		{root(`"anyOf":[{}]`), "error root-union #/anyOf", property(`{"anyOf":[{}]}`)},
		{root(`"allOf":[{}]`), "error root-union #/allOf", property(`{"allOf":[{}]}`)},
		{root(`"enum":[{}]`), "error root-keyword #/enum", property(`{"type":"string","enum":["a"]}`)},
		{root(`"not":{}`), "error root-keyword #/not", property(`{"not":{}}`)},
		{property(`{"pattern":"^(?<!a)b$","description":"d"}`), "error look-around #/properties/p/pattern", property(`{"pattern":"^\\(?=a[(?!](?<n>b)$","description":"d"}`)},
		{property(`{"type":"array"}`), "error array-items #/properties/p", property(`{"type":"array","items":{}}`)},
		{property(`{"const":1}`), "error refused-keyword #/properties/p/const", root(`"properties":{"const":{"examples":[{"const":1}]}}`)},
		{property(`{"exclusiveMinimum":1,"description":"d"}`), "error refused-keyword #/properties/p/exclusiveMinimum", property(`{"minimum":1,"description":"d"}`)},
		{property(`{"exclusiveMaximum":1,"description":"d"}`), "error refused-keyword #/properties/p/exclusiveMaximum", property(`{"maximum":1,"description":"d"}`)},
		{root(`"propertyNames":{}`), "error refused-keyword #/propertyNames", root(`"additionalProperties":{}`)},
		{root(`"patternProperties":{}`), "error refused-keyword #/patternProperties", root(`"additionalProperties":false`)},
		{property(`{"type":["string","null"]}`), "error type-list #/properties/p/type", property(`{"anyOf":[{"type":"string"},{"type":"null"}]}`)},
		{property(`{"$ref":"#"}`), "error input-ref #/properties/p/$ref", property(`{"properties":{"$ref":{}}}`)},
		{property(`{"items":{"maxLength":3}}`), "warning unseen-rule #/properties/p/items", property(`{"items":{"maxLength":3},"description":"d"}`)},
		{property(`{"default":3}`), "warning unseen-rule #/properties/p", property(`{"minItems":3}`)},
		{sized(5001), "warning input-size #", sized(5000)},
		{root(draft2020), "error dialect #/$schema", root(draft07)},
		{property(`true`), "error boolean-property #/properties/p", property(`{"additionalProperties":true}`)},
		{property(`{"prefixItems":[true],"description":"d"}`), "warning boolean-schema #/properties/p/prefixItems/0", property(`{"prefixItems":[{}],"description":"d"}`)},
		{property(`1`), "error malformed #/properties/p", property(`{}`)},
		{property(`{"items":[{}]}`), "error malformed #/properties/p/items", root(`"properties":{"p":{"items":[{}]}},` + draft07)},
		{property(`{"minimum":"1","description":"d"}`), "error malformed #/properties/p/minimum", property(`{"minimum":1,"description":"d"}`)},
		{`{"type":"object"}`, "error root-properties #", empty},
		{root(`"properties":{"$skip":{}}`), "error property-name #/properties/$skip", property(`{"properties":{"$skip":{}}}`)},
		{root(`"properties":{"` + strings.Repeat("k", 65) + `":{}}`), "error property-name #/properties/" + strings.Repeat("k", 65), root(`"properties":{"a.b-c_0":{}}`)},
		{property(`{"type":"integer","enum":[1]}`), "error non-string-enum #/properties/p/enum", property(`{"type":"string","enum":["1"]}`)},
		{property(`{"type":"string","enum":["a",""]}`), "error empty-enum-value #/properties/p/enum", property(`{"type":"string","enum":[" "]}`)},
		{property(`{"enum":["a"]}`), "error untyped-enum #/properties/p/enum", property(`{"type":"string","enum":["a"]}`)},
		{property(`{"pattern":"^a\\$","description":"d"}`), "error unanchored-pattern #/properties/p/pattern", property(`{"pattern":"^a\\\\$","description":"d"}`)},
		{property(`{"pattern":"a$","description":"d"}`), "error unanchored-pattern #/properties/p/pattern", property(`{"pattern":"^$","description":"d"}`)},
		{property(`{"pattern":"^a\\:$","description":"d"}`), "error unicode-pattern #/properties/p/pattern", property(`{"pattern":"^a:$","description":"d"}`)},
		{property(`{"type":"string","anyOf":[{}]}`), "error type-beside-anyof #/properties/p/type", property(`{"anyOf":[{"type":"string"}]}`)},
		{property(`{"oneOf":[{"type":"object"}]}`), "warning untyped-union #/properties/p", property(`{"type":"object","oneOf":[{"type":"object"}]}`)},
		{property(`{"default":null,"description":"d"}`), "warning default-null #/properties/p/default", property(`{"default":"null","description":"d"}`)},
	})
}

func TestOutput(t *testing.T) {
	testLimits(t, lint.Output, []limit{
		{property(`{"required":[1]}`), "error malformed #/properties/p/required", property(`{"required":["a"]}`)},
		{`{"anyOf":[{"type":"object"}]}`, "error root-type #/type", root(`"anyOf":[{"type":"object"}]`)},
		{root(draft07), "error dialect #/$schema", `{"type":"object"}`},
		{property(`false`), "error boolean-property #/properties/p", property(`{"not":{}}`)},
		{property(`{"pattern":"a\\-b"}`), "error unicode-pattern #/properties/p/pattern", property(`{"pattern":"(?=a)[a\\-b]"}`)},
		{root(`"patternProperties":{"/{":{}}`), "error unicode-pattern #/patternProperties/~1{", root(`"patternProperties":{"/\\{":{}}`)},
		{property(`{"prefixItems":[{}],"items":false}`), "error tuple-items #/properties/p/items", property(`{"prefixItems":[{}],"maxItems":1}`)},
		{property(`{"prefixItems":[{}],"items":{"type":"null"}}`), "warning tuple-items #/properties/p/items", property(`{"prefixItems":[{}],"items":{}}`)},
		{property(`{"format":"uri"}`), "warning asserted-format #/properties/p/format", root(`"properties":{"format":{}}`)},
		{property(`{"$ref":"https://example.com/a"}`), "error unresolved-ref #/properties/p/$ref", property(`{"$ref":"#"}`)},
		{property(`{"$ref":"#/properties/p"}`), "error unresolved-ref #/properties/p/$ref", property(`{"items":{"$ref":"#/properties/p"}}`)},
		{property(`{"$ref":"b","items":{"$id":"a"}}`), "error unresolved-ref #/properties/p/$ref", property(`{"$ref":"a","items":{"$id":"a"}}`)},
		{property(`{"$ref":"#/properties/p/x","x":{"type":"int"}}`), "error malformed #/properties/p/$ref/type", property(`{"x":{"type":"int"}}`)},
		{property(`{"id":"a"}`), "error uncompilable #/properties/p/id", root(`"properties":{"id":{}}`)},
		{property(`{"enum":[]}`), "error uncompilable #/properties/p/enum", property(`{"enum":[1]}`)},
		{property(`{"nullable":true}`), "error uncompilable #/properties/p/nullable", property(`{"type":"string","nullable":true}`)},
		{property(`{"$id":"a","items":{"$id":"a"}}`), "error uncompilable #/properties/p/items/$id", property(`{"$id":"a","items":{"$id":"b"}}`)},
		{property(`{"$id":"https://example.com/a","items":{"$id":"a"}}`), "error uncompilable #/properties/p/items/$id", property(`{"$id":"https://example.com/a","items":{"$id":"b"}}`)},
		{property(`{"$id":"http://json-schema.org/draft-07/schema#"}`), "error uncompilable #/properties/p/$id", property(`{"$id":"http://json-schema.org/draft-04/schema#"}`)},
		{property(`{"$id":"http://json-schema.org/schema"}`), "error uncompilable #/properties/p/$id", root(`"$id":"http://json-schema.org/schema"`)},
	})
}

// The verdicts are those of new RegExp(pattern, "u").
func TestUnicodePatterns(t *testing.T) {
	check := func(pattern string) []lint.Finding {
		return lint.Output([]byte(property(`{"pattern":` + strconv.Quote(pattern) + `}`)))
	}
	for _, p := range strings.Fields(`^a{1,2}?b*?$ [^\u0000-\u001F\x7f] \p{L}\P{Script=Greek} \u{1F600} (a)\1 (?<n>a)\k<n> [\w-] [-a] [[] [] \/\.\0\cA [\b] (?:a|)+ é+ \p{Letter} \p{Emoji} [\uD83D\uDE00-\uD83D\uDE4F]`) {
		assert.Empty(t, check(p), p)
	}
	for _, p := range strings.Fields(`\_ \: \A \z \pL \p{Greek} \x{41} \u12 (?i)a (?P<n>a) [[:alpha:]] [\w-.] [z-a] a{ a{,2} a{2,1} } ] a** a++ ^* (?=a)* \b+ (a a) [a \1 \k<n> \01 \p{Alnum} \p{Script=Foo} (?<n>a)(?<n>b) a\`) {
		assert.Len(t, check(p), 1, p)
	}
}

func TestFanOut(t *testing.T) {
	doc := schematest.FanOut(200, schematest.FanOutTemplates["properties"], `{"$ref":"#"}`)
	assert.Empty(t, lint.Output(doc))
	assert.Len(t, lint.Input(doc), 2*200+3, "one for each reference, and the size")
}

func FuzzLint(f *testing.F) {
	f.Add(property(`{"pattern":"^(?<n>[a-z\\-]{1,2})\\u{41}$","type":["array"],"items":{"$ref":"#/properties/p"}}`))
	f.Fuzz(func(t *testing.T, doc string) {
		for _, finding := range append(lint.Input([]byte(doc)), lint.Output([]byte(doc))...) {
			require.NotContains(t, finding.String(), "\n")
		}
	})
}
