package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// toolOf returns a descriptor whose one parameter is on its second line.
func toolOf(name, property string) string {
	return fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object","properties":{`+"\n"+`"p":%s}}}`, name, property)
}

func readText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestFormsOfAListing(t *testing.T) {
	t.Chdir(t.TempDir())
	a, b := toolOf("a", `{}`), toolOf("b", `{"const":1}`)
	first, last := `{"tools":[`+a+`],"nextCursor":"2"}`, `{"tools":[`+b+`]}`
	response := func(result string) string { return `{"jsonrpc":"2.0","id":1,"result":` + result + `}` }
	event := func(data string) string {
		return "event: message\ndata: " + strings.ReplaceAll(data, "\n", "\ndata:") + "\n\n"
	}
	const greeting = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	for name, content := range map[string]string{
		"snaps/a.snap": a, "snaps/b.snap": b, "snaps/README.md": "Not JSON.", "page10.json": last, "page9.json": first,
		"lines":     a + "\n" + b,
		"pages":     `[` + first + `,` + last + `]`,
		"responses": `[` + response(`{"capabilities":{"tools":{}}}`) + `,` + response(first) + `,` + response(last) + `]`,
		"twice":     greeting + response(first) + response(last) + response(first),
		"stream":    crlf("HTTP/1.1 200 OK\n\n: ping\n\nevent: endpoint\ndata: /messages\n\n" + event(response(first)) + event(response(last))),
	} {
		writeFile(t, name, content)
	}
	for operands, want := range map[string]string{
		"snaps": "snaps/b.snap:2", "snaps/a.snap snaps/b.snap": "snaps/b.snap:2", "page*.json": "page10.json:2",
		"lines": "lines:4", "pages": "pages:3", "responses": "responses:3", "twice": "twice:3", "stream": "stream:14",
	} {
		r, _ := reportOf(t, "", strings.Fields("lint "+operands)...)
		require.Len(t, r.Findings, 1, operands)
		assert.Equal(t, want, fmt.Sprint(r.Findings[0].File, ":", r.Findings[0].Line))
		if !strings.Contains(operands, " ") {
			assert.Equal(t, "no changes\n", inProcess(nil, "diff", "lines", operands).stdout, operands)
		}
	}
	assert.Contains(t, inProcess(nil, "lint", "page9.json").stdout, "partial-listing")
	assert.Contains(t, inProcess([]byte(a+"\n{}"), "lint").stderr, "line 3: want")
	assert.Contains(t, inProcess(nil, "lint", t.TempDir()).stderr, "no file that ends in")
}

func TestRepeatsAreGrouped(t *testing.T) {
	var tools []string
	for i := range 20 {
		tools = append(tools, toolOf(fmt.Sprint("t", i), `{"const":1}`))
	}
	for format, lines := range map[string]int{"--format=text": 3, "--all": 21, "--format=github": 2, "--format=markdown": 9} {
		got := inProcess([]byte(strings.Join(tools, "\n")), "lint", format).stdout
		assert.Equal(t, lines, strings.Count(got, "\n"), got)
		assert.Contains(t, got, "20 tools: 20 errors")
	}
}

func TestTextStaysText(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "`<img src=x>[a](b) @all www.a.test %0A\n::error::forged ##[error]"
	writeFile(t, "a,b.json", toolOf(name, `{}`))
	annotations := inProcess(nil, "lint", "a,b.json", "--format", "github", "--summary", "summary.md").stdout
	assert.True(t, strings.HasPrefix(annotations, "::error file=a%2Cb.json,line=1,title=assetmcp lint (name)::tool "), annotations)
	assert.Equal(t, 2, strings.Count(annotations, "\n"))
	assert.Contains(t, annotations, "%250A")
	assert.NotContains(t, annotations, "##[")

	summary := inProcess(nil, "lint", "a,b.json", "--format", "markdown").stdout
	assert.Equal(t, summary, readText(t, "summary.md"))
	for _, markup := range []string{"<img", "[a]", "@all", "www.", "\n::"} {
		assert.NotContains(t, summary, markup)
	}
}

func TestPolicy(t *testing.T) {
	runCalls(t, map[string]string{
		"tools.json": toolOf("a", `{"const":1}`), "warned.json": toolOf("a", `{"maximum":1}`), "lost.json": `{"tools":[]}`,
		"claude.json":   `{"clients":["Claude Code"],"failOn":{"diff":"never"}}`,
		"accepted.json": "\ufeff" + `{"accepted":[{"rule":"refused-keyword","path":"/inputSchema/properties/p/const","reason":"r"},{"rule":"tools","reason":"r"}]}`,
		"typo.json":     `{"of":[],"accepted":[{"rule":"name"}]}`,
		"unknown.json":  `{"off":["names"]}`,
		"later.json":    `{"version":2,"new":1}`,
	}, []call{
		{"a client that matters", "lint tools.json --clients gemini,openai", "", 1, "1 error", ""},
		{"one that does not", "lint tools.json --policy claude.json", "", 0, "1 left out", ""},
		{"a flag replaces the file's", "lint tools.json --policy claude.json --clients gemini", "", 1, "1 error", ""},
		{"what a client is built on", "lint --clients codex", toolOf("a", `{"type":"array"}`), 1, "OpenAI API", ""},
		{"what breaks them all", "lint --clients cursor", toolOf("a", `1`), 1, "malformed", ""},
		{"off", "lint tools.json --off refused-keyword", "", 0, "0 errors", ""},
		{"level", "lint warned.json --fail-on warning", "", 1, "1 warning", ""},
		{"level of diff", "diff tools.json lost.json --policy claude.json", "", 0, "1 breaking", ""},
		{"accepted", "lint tools.json --policy accepted.json", "", 0, "0 warnings; 1 accepted\n", ""},
		{"accepted change", "diff tools.json lost.json --policy accepted.json", "", 0, "; 1 accepted\n", ""},
		{"accepted by a flag", "lint tools.json --accept refused-keyword:a=known", "", 0, "1 accepted", ""},
		{"accepted in another tool", "lint tools.json --accept refused-keyword:b=known", "", 1, `can be removed: rule refused-keyword, tool "b"`, ""},
		{"stale is a warning", "lint --policy accepted.json --fail-on warning", toolOf("a", `{}`), 1, "1 stale", ""},
		{"no reason", "lint tools.json --accept name", "", 2, "", "must say why"},
		{"unknown client", "lint tools.json --clients gemni", "", 2, "", "gemini"},
		{"typos", "lint tools.json --policy typo.json", "", 2, "", "/accepted/0/reason is required"},
		{"unknown rule", "lint tools.json --policy unknown.json", "", 2, "", "unknown.json: /off/0 must be one of"},
		{"later version", "lint tools.json --policy later.json", "", 2, "", "later version"},
		{"missing file", "lint tools.json --policy absent.json", "", 2, "", "absent.json"},
		{"baseline of no file", "lint tools.json --write-baseline", "", 2, "", "--policy"},
		{"rules", "rules", "", 0, "llama.cpp build 9222", ""},
		{"version", "--version", "", 0, "assetmcp ", ""},
	})
}

// policyVersionOne is a policy as users have stored it. It must never be edited.
const policyVersionOne = `{
  "version": 1,
  "off": [
    "unseen-rule"
  ],
  "accepted": [
    {
      "rule": "refused-keyword",
      "tool": "a",
      "path": "/inputSchema/properties/p/const",
      "reason": "old"
    },
    {
      "rule": "input",
      "tool": "a",
      "path": "/inputSchema/properties/p",
      "message": "no longer allows 2",
      "reason": "agreed"
    }
  ]
}
`

func TestBaseline(t *testing.T) {
	t.Chdir(t.TempDir())
	status := func(property, line string) int {
		return inProcess([]byte(toolOf("a", property)), strings.Fields(line+" --policy policy.json")...).status
	}
	writeFile(t, "old.json", toolOf("a", `{"enum":[1,2]}`))
	require.Equal(t, exitOK, status(`{"const":1}`, "lint --write-baseline --reason old --off unseen-rule"))
	require.Equal(t, exitOK, status(`{"const":1}`, "diff old.json - --write-baseline --reason agreed"))
	require.Equal(t, exitOK, status(`{"const":1}`, "lint --write-baseline --reason new"))
	assert.Equal(t, policyVersionOne, readText(t, "policy.json"))

	assert.Equal(t, exitOK, status(`{"const":1}`, "diff old.json -"))
	assert.Equal(t, exitFindings, status(`{"const":2}`, "diff old.json -"), "another change at the same place")
	assert.Equal(t, exitFindings, status(`{"const":1,"type":"array"}`, "lint"), "a new finding")

	require.Equal(t, exitOK, status(`{}`, "lint --write-baseline"))
	assert.NotContains(t, readText(t, "policy.json"), "refused-keyword")
	assert.Contains(t, readText(t, "policy.json"), "agreed")
}
