package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/testdata/conformance"
)

// An item is a finding or a change, as --format json prints it.
type item struct {
	Tool, Path, Rule, Severity, Class, Message, File, Source, Seen string
	Line                                                           int
}

type printedReport struct{ Findings, Changes, Accepted, Stale []item }

func reportOf(t *testing.T, stdin string, args ...string) (r printedReport, status int) {
	t.Helper()
	got := inProcess([]byte(stdin), append(args, "--format", "json")...)
	require.NoError(t, json.Unmarshal([]byte(got.stdout), &r), got.stderr)
	return r, got.status
}

func rulesOf(items []item) string {
	return strings.Join(slices.Compact(namesOf(items, func(i item) string { return i.Rule })), " ")
}

// Each file has the fault of a public report or a real server.
func TestReportedFaults(t *testing.T) {
	for file, c := range map[string]struct{ rules, whenPortable string }{
		"non-string-enum":         {"non-string-enum", ""},
		"unanchored-pattern":      {"unanchored-pattern", ""},
		"type-beside-anyof":       {"untyped-union", ""},
		"default-null":            {"default-null", ""},
		"property-names":          {"property-name", "property-name"},
		"descriptor-field-types":  {"field-type", ""},
		"invalid-schema":          {"malformed", ""},
		"invalid-keywords":        {"malformed unicode-pattern unanchored-pattern", ""},
		"input-pattern":           {"unicode-pattern", ""},
		"root-without-properties": {"root-properties", ""},
		"empty-description":       {"empty-description", ""},
		"array-of-responses":      {"", ""},
	} {
		path := filepath.Join("testdata", file+".json")
		r, _ := reportOf(t, "", "lint", path)
		assert.Equal(t, c.rules, rulesOf(r.Findings), file)
		for _, f := range r.Findings {
			assert.True(t, f.Source != "" && f.Seen != "" && f.Line == 1, "%s: %+v", file, f)
		}
		cured := inProcess(nil, "portable", path).stdout
		r, _ = reportOf(t, cured, "lint")
		assert.Equal(t, c.whenPortable, rulesOf(r.Findings), file)
		if !strings.HasPrefix(file, "invalid") && file != "descriptor-field-types" { // diff cannot say what a wrong value meant
			r, status := reportOf(t, cured, "diff", path, "-")
			assert.Equal(t, exitOK, status, "a cure is no break: %s: %v", file, r.Changes)
		}
	}
}

func TestReportedVerdicts(t *testing.T) {
	t.Chdir("testdata")
	for line, status := range map[string]int{
		"parameters-lost.old.json parameters-lost.new.json": exitFindings,
		"open-input.old.json open-input.new.json":           exitFindings,
		"open-input.new.json open-input.old.json":           exitOK,
		"open-input.old.json open-input.new.json --literal": exitOK,
		"open-input.new.json open-input.old.json --literal": exitFindings,
		"dialect-only.old.json dialect-only.new.json":       exitOK,
		"execution-added.old.json execution-added.new.json": exitOK,
		"made-optional.old.json made-optional.new.json":     exitOK,
	} {
		assert.Equal(t, status, inProcess(nil, strings.Fields("diff "+line)...).status, line)
	}
}

// Each line has the tools that one commit of GitHub's MCP server changed.
func TestRealHistory(t *testing.T) {
	history, err := os.ReadFile(conformance.Reference(t, "listings/github-history.jsonl"))
	require.NoError(t, err)
	old, verdicts := filepath.Join(t.TempDir(), "old.json"), make(map[string]int)
	for line := range bytes.Lines(history) {
		commit := members(line)
		writeFile(t, old, string(commit["old"]))
		r, status := reportOf(t, string(commit["new"]), "diff", old, "-")
		before, after := parameters(t, commit["old"]), parameters(t, commit["new"])
		lost := false
		for name, wasRequired := range before {
			isRequired, kept := after[name]
			lost = lost || !kept || isRequired && !wasRequired
		}
		for name, required := range after {
			_, had := before[name]
			_, hadTool := before[[2]string{name[0]}]
			lost = lost || required && !had && hadTool
		}
		switch {
		case lost:
			assert.Equal(t, exitFindings, status, "%s", commit["commit"])
			verdicts["loses or requires something"]++
		case status == exitOK:
			verdicts["passes"]++
		case slices.ContainsFunc(r.Changes, func(c item) bool { return c.Class == "breaking" }):
			verdicts["accepts less"]++
		default:
			verdicts["unsure"]++
		}
	}
	assert.Equal(t, map[string]int{"passes": 113, "loses or requires something": 26, "accepts less": 7, "unsure": 4}, verdicts)
}

// parameters says of each tool, and each of its top-level parameters, whether it is required.
func parameters(t *testing.T, listing []byte) map[[2]string]bool {
	var l struct {
		Tools []struct {
			Name        string
			InputSchema struct {
				Properties map[string]any
				Required   []string
			}
		}
	}
	require.NoError(t, json.Unmarshal(listing, &l))
	all := make(map[[2]string]bool)
	for _, tool := range l.Tools {
		all[[2]string{tool.Name}] = false
		for name := range tool.InputSchema.Properties {
			all[[2]string{tool.Name, name}] = slices.Contains(tool.InputSchema.Required, name)
		}
	}
	return all
}

func TestPortableFormOfRealListings(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(conformance.Reference(t, "listings"), "*.json"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		r, status := reportOf(t, inProcess(nil, "portable", file).stdout, "lint")
		assert.Equal(t, exitOK, status, "%s: %v", file, r.Findings)
	}
}

// The snapshot has every form that a Go declaration can take, recursion included.
func TestPortableFormOfEveryDeclaration(t *testing.T) {
	doc, err := os.ReadFile(conformance.Path(t, "testdata", "snapshots", "schema-task.json"))
	require.NoError(t, err)
	got := inProcess(fmt.Appendf(nil, `{"name":"t","inputSchema":%s,"outputSchema":%[1]s}`, doc), "portable")
	assert.Equal(t, "1 tool: 0 errors, 0 warnings\n", inProcess([]byte(got.stdout), "lint").stdout)
}

func TestPortable(t *testing.T) {
	for _, f := range families() {
		want := inProcess(nil, "tools", "--portable", "--family", f.name).stdout
		got := inProcess([]byte(inProcess(nil, "tools", "--family", f.name).stdout), "portable").stdout
		assert.JSONEq(t, string(members([]byte(want))["tools"]), string(members([]byte(got))["tools"]), f.name)
	}
	numbered := listingOf(`{"type":"integer","enum":[1,2]}`)
	runCalls(t, nil, []call{
		{"losses", "portable", numbered, 0, "One of 1,2.", `tool "add_shelf": dropped "enum" at "/inputSchema/properties/label"`},
		{"losses, for programs", "portable --format json", numbered, 0, `"keyword": "enum"`, ""},
		{"renamed", "portable", `{"name":"a.b","inputSchema":{}}`, 0, `"a_b"`, "has to answer to that name"},
		{"no such form", "portable", `{"name":"a","inputSchema":{"type":"array"}}`, 1, `"array"`, "has no portable form"},
	})
}

func TestValidateAgainstAListing(t *testing.T) {
	const line = "validate --listing tools.json --tool t"
	const tool = `{"name":"t","inputSchema":{"type":"object","additionalProperties":false,"required":["n"],"properties":{
		"n":{"type":"number","multipleOf":0.1},"id":{"pattern":"^(?!x)"},"word":{"anyOf":[{"type":"string","pattern":"^\\u0061$"},{"type":"null"}]},
		"layers":{"anyOf":[{"enum":["all"]},{"type":"array"}]}}},"outputSchema":{"type":"object","required":["ok"]}}`
	request := func(name, args string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + args + `}}`
	}
	runCalls(t, map[string]string{"tools.json": tool}, []call{
		{"valid", line, `{"n":0.3}`, 0, `"n": 0.3`, ""},
		{"every fault", line, `{"n":0.35,"word":"` + secret + `","https://` + secret + `":1}`, 1,
			"/n must be a multiple of 0.1 (multipleOf)\n/word must match \"^\\\\u0061$\" (pattern)\n/* is not an allowed key", ""},
		{"a request", line, request("t", `null`), 1, "/params/arguments/n is required", ""},
		{"another tool's request", line, request("u", `{}`), 1, "/params/name", ""},
		{"repair", line + " --repair", `{"n":"1","layers":"[\"base\"]"}`, 0, `"base"`, `"/layers": json-decoded`},
		{"what cannot be checked", line, `{"n":1,"id":"x"}`, 0, `"id"`, "not checked: a pattern"},
		{"a result", line + " --output", `{"content":[],"structuredContent":{}}`, 1, "/structuredContent/ok is required", ""},
		{"no such tool", line + "u", `{}`, 2, "", "among its tools are t"},
		{"standard input twice", "validate --listing - --tool t", `{}`, 2, "", "only one"},
	})
}
