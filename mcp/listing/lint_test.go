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
	tool := func(name, more string) string {
		return `{"name":"` + name + `","inputSchema":{"type":"object","properties":{"file":{}}}` + more + `}`
	}
	named := func(length int) string { return tool(strings.Repeat("n", length), "") }
	described := func(bytes int) string { return tool("t", `,"description":"`+strings.Repeat("é", bytes/2)+`"`) }
	output := func(name, id, title string) string {
		return tool(name, `,"outputSchema":{"type":"object","$id":"`+id+`","title":"`+title+`"}`)
	}
	files := func(name string) string { return tool("t", `,"_meta":{"openai/fileParams":["`+name+`"]}`) }
	for _, c := range []struct{ failing, finding, passing string }{
		{`1`, "error malformed #0 ", tool("t", "")},
		{`{"name":"t"}`, "error malformed t /inputSchema", tool("t", "")},
		{tool("t", `,"description":null`), "error malformed t /description", described(0)},
		{tool("", ""), "error name #0 /name", named(1)},
		{tool("a.b", ""), "error name a.b /name", tool("aZ_0-9", "")},
		{named(65), "error name " + strings.Repeat("n", 65) + " /name", named(50)},
		{named(64), "warning name-length " + strings.Repeat("n", 64) + " /name", named(50)},
		{named(1) + "," + named(1), "error duplicate-name n /name", named(1) + "," + tool("N", "")},
		{described(2050), "warning description-size t /description", described(2048)},
		{tool("t", `,"outputSchema":{}`), "error root-type t /outputSchema/type", output("t", "", "")},
		{output("a", "x", "A") + "," + output("b", "x", "B"), "error shared-id b /outputSchema/$id", output("a", "x", "A") + "," + output("b", "x", "A")},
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
