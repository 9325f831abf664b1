package listing_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp/listing"
)

func TestLint(t *testing.T) {
	const file = `{"properties":{"download_url":{},"file_id":{},"mime_type":{},"file_name":{}},"required":["download_url","file_id"]}`
	tool := func(name, more string) string {
		return `{"name":"` + name + `","inputSchema":{"type":"object","properties":{"text":{},"file":` + file + `}}` + more + `}`
	}
	named := func(length int) string { return tool(strings.Repeat("n", length), "") }
	described := func(bytes int) string { return tool("t", `,"description":"`+strings.Repeat("é", bytes/2)+`"`) }
	output := func(name, id, title string) string {
		return tool(name, `,"outputSchema":{"type":"object","$id":"`+id+`","title":"`+title+`"}`)
	}
	bundle := func(name, innerID string) string {
		return tool(name, `,"outputSchema":{"type":"object","$id":"https://example.com/bundle","$defs":{"d":{"$id":"`+innerID+`"}}}`)
	}
	files := func(name string) string { return tool("t", `,"_meta":{"openai/fileParams":["`+name+`"]}`) }
	for _, c := range []struct{ failing, finding, passing string }{
		{`1`, "error malformed #0 ", tool("t", "")},
		{`{"name":"t"}`, "error malformed t /inputSchema", tool("t", "")},
		{tool("t", `,"description":null`), "error malformed t /description", described(2)},
		{described(0), "error empty-description t /description", described(2)},
		{tool("t", `,"title":null`), "error field-type t /title", tool("t", `,"title":""`)},
		{tool("t", `,"annotations":{"destructiveHint":null}`), "error field-type t /annotations/destructiveHint", tool("t", `,"annotations":{"other":null}`)},
		{tool("t", `,"icons":[{}]`), "error field-type t /icons/0/src", tool("t", `,"icons":[{"src":"a","sizes":["any"],"theme":"dark"}]`)},
		{tool("t", `,"execution":{"taskSupport":"no"}`), "error field-type t /execution/taskSupport", tool("t", `,"execution":{}`)},
		{tool("t", `,"_meta":[]`), "error field-type t /_meta", tool("t", `,"_meta":{}`)},
		{`{"tools":[` + named(1) + `],"nextCursor":null}`, "error field-type  /nextCursor", `{"tools":[` + named(1) + `],"_meta":{}}`},
		{``, "warning empty-listing  ", `{"uriTemplate":"x"}`},
		{tool("t", `,"x":"`+strings.Repeat("x", 1e6)+`"`), "warning listing-size  ", tool("t", strings.Repeat(" ", 1e6))},
		{files("text"), "error file-shape t /inputSchema/properties/text", files("file")},
		{strings.Replace(files("file"), `,"file_id"]`, `]`, 1), "error file-shape t /inputSchema/properties/file", files("file")},
		{tool("", ""), "error name #0 /name", named(1)},
		{tool("a.b", ""), "error name a.b /name", tool("aZ_0-9", "")},
		{named(65), "error name " + strings.Repeat("n", 65) + " /name", named(50)},
		{named(64), "warning name-length " + strings.Repeat("n", 64) + " /name", named(50)},
		{named(1) + "," + named(1), "error duplicate-name n /name", named(1) + "," + tool("N", "")},
		{described(2050), "warning description-size t /description", described(2048)},
		{tool("t", `,"outputSchema":{}`), "error root-type t /outputSchema/type", output("t", "", "")},
		{output("a", "x", "A") + "," + output("b", "x", "B"), "error shared-id b /outputSchema/$id", output("a", "x", "A") + "," + output("b", "x", "A")},
		{output("a", "https://example.com/x", "A") + "," + bundle("b", "x"), "error shared-id b /outputSchema/$defs/d/$id", output("a", "https://example.com/x", "A") + "," + bundle("b", "y")},
		{files("request.file"), "error file-param t /_meta/openai~1fileParams/0", files("file")},
	} {
		t.Run(c.finding, func(t *testing.T) {
			findings := listing.Lint(parse(t, "["+c.failing+"]"))
			require.Len(t, findings, 1)
			f := findings[0]
			assert.Equal(t, c.finding, fmt.Sprintf("%s %s %s %s", f.Severity, f.Rule, f.Tool, f.Path))
			assert.NotEmpty(t, f.Clients)
			assert.NotEmpty(t, f.Cure)
			assert.Empty(t, listing.Lint(parse(t, "["+c.passing+"]")))
		})
	}
}

func TestLintOfOnePage(t *testing.T) {
	findings := listing.Lint(parse(t, `{"tools":[],"nextCursor":"2"}`))
	require.Len(t, findings, 1)
	assert.Equal(t, "partial-listing", findings[0].Rule)
	assert.NotContains(t, findings[0].String(), "tool")
}
