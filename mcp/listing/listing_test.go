package listing_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/assetmcp/assetmcp/mcp/listing"
)

func parse(t testing.TB, data string) *listing.Listing {
	t.Helper()
	l, err := listing.Parse([]byte(data))
	require.NoError(t, err)
	return l
}

func TestParse(t *testing.T) {
	const tool, template = `{"name":"é"}`, `{"uriTemplate":"x://{id}"}`
	const both = `{"tools":[` + tool + `],"resourceTemplates":[` + template + `]}`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(both + "\r\n")
	require.NoError(t, err)
	want := &listing.Listing{Tools: []json.RawMessage{[]byte(tool)}, Templates: []json.RawMessage{[]byte(template)}}
	for _, data := range []string{both, `[` + template + `,` + tool + `]`, `{"jsonrpc":"2.0","id":1,"result":` + both + `}`, "\ufeff" + both, utf16} {
		assert.Equal(t, want, parse(t, data))
	}
	assert.Empty(t, parse(t, `{"tools":[]}`).Tools)
	assert.Len(t, parse(t, `{"resourceTemplates":[`+template+`]}`).Templates, 1)
}

func TestParseRefusesOtherJSON(t *testing.T) {
	for _, data := range []string{`{}`, `null`, `1`, `{"Tools":[]}`, `{"tools":null}`, `{"tools":{},"resourceTemplates":[]}`, `{"tools":[],"resourceTemplates":1}`, `{"result":{}}`} {
		_, err := listing.Parse([]byte(data))
		assert.ErrorContains(t, err, "want an array of descriptors", data)
	}
	_, err := listing.Parse([]byte(`{"jsonrpc":"2.0","id":1,"error":{"code":-32601}}`))
	assert.ErrorContains(t, err, "JSON-RPC error")
}

func TestSyntaxErrors(t *testing.T) {
	for data, want := range map[string]string{
		"":                          "line 1, column 1: the input is empty",
		"\n":                        "line 2, column 1: the input is empty",
		"[\n{":                      "line 2, column 2: the JSON ends too soon",
		"[\r\n  \"é\", secret\r\n]": "line 2, column 8: invalid JSON",
		"{\"a\":1,\n\"a\":2}":       "line 2, column 1: duplicate key",
		"[]\n\n []":                 "line 3, column 2: more follows the end of the JSON",
	} {
		_, err := listing.Parse([]byte(data))
		assert.EqualError(t, err, "listing: "+want)
	}
}

func TestThousandTools(t *testing.T) {
	build := func(maximum int) *listing.Listing {
		tools := make([]string, 1000)
		for i := range tools {
			schema := fmt.Sprintf(`{"type":"object","properties":{"self":{"$ref":"#"},"far":{"$ref":"https://example.com/a"},"n":{"maximum":%d,"description":"d"}}}`, maximum)
			tools[i] = fmt.Sprintf(`{"name":"t%d","inputSchema":%s}`, i, schema)
		}
		return parse(t, "["+strings.Join(tools, ",")+"]")
	}
	before, after := build(2), build(1)
	assert.Len(t, listing.Lint(after), 2000)
	assert.Len(t, listing.Diff(before, after), 1000)
}

func TestJSONForms(t *testing.T) {
	l := parse(t, `[{"name":"t","inputSchema":{}},{"uriTemplate":"x://{id}"}]`)
	findings, err := json.Marshal(listing.Lint(l))
	require.NoError(t, err)
	assert.JSONEq(t, `[{"tool":"t","path":"/inputSchema/type","rule":"root-type","severity":"error","clients":["every client"],
		"message":"the root's type is not \"object\"","cure":"give the root \"type\": \"object\""}]`, string(findings))
	changes, err := json.Marshal(listing.Diff(l, new(listing.Listing)))
	require.NoError(t, err)
	assert.JSONEq(t, `[{"tool":"t","path":"","class":"breaking","message":"removed"},
		{"template":"x://{id}","path":"","class":"breaking","message":"removed"}]`, string(changes))
}

func FuzzListing(f *testing.F) {
	f.Add(`{"tools":[{"name":"a","inputSchema":{"type":"object"},"annotations":{"readOnlyHint":true},"featureFlags":["f"]}]}`,
		`[{"name":"a","outputSchema":{"$id":"x"},"_meta":{"openai/fileParams":["f"],"securitySchemes":[{"type":"oauth2"}]}},{"uriTemplate":"x"}]`)
	f.Fuzz(func(t *testing.T, a, b string) {
		before, errBefore := listing.Parse([]byte(a))
		after, errAfter := listing.Parse([]byte(b))
		if errBefore != nil || errAfter != nil {
			return
		}
		require.NotContains(t, fmt.Sprint(listing.Lint(after), listing.Diff(before, after)), "\n")
		after.NextCursor = ""
		require.Empty(t, listing.Diff(after, after))
	})
}
