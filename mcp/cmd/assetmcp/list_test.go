package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp/listing"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

const beServer = "be-a-server"

// serve is a server of two pages of tools, with the named habit.
func serve(habit string) {
	fmt.Println("Listening…")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := members(lines.Bytes())
		params, answer := members(request["params"]), `"error":{"code":-32601,"message":"`+secret+`"}`
		switch method := text(request["method"]); {
		case method == "" || request["id"] == nil:
			continue
		case habit == "crashes":
			fmt.Fprintln(os.Stderr, "no token\x1b[2J")
			os.Exit(3)
		case habit == "hangs":
			time.Sleep(time.Hour)
		case habit == "misreads":
			request["id"] = []byte("null")
		case habit == "bare" && method == "tools/list":
			answer = `"result":[{"name":"a","inputSchema":{"type":"object"}}]`
		case habit == "refuses" || habit == "stateless" && params["_meta"] == nil:
		case method == "initialize" || method == "server/discover":
			answer = `"result":{"capabilities":{"resources":{}}}`
		case method == "resources/templates/list" && habit == "stateless":
			answer = `"result":{"resourceTemplates":[{"uriTemplate":"x://{id}"}]}`
		case method == "tools/list" && (params["cursor"] == nil || habit == "loops"):
			fmt.Println(`{"jsonrpc":"2.0","id":` + string(request["id"]) + `,"method":"ping"}`)
			answer = `"result":{"tools":[{"name":"first","inputSchema":{"type":"object","properties":{}}}],"nextCursor":"2"}`
		case method == "tools/list" && habit == "nulls":
			answer = `"result":{"tools":[],"nextCursor":null}`
		case method == "tools/list":
			answer = `"result":{"tools":[{"name":"` + habit + `","inputSchema":{"type":"object"}}]}`
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request["id"], answer)
	}
	if habit == "lingers" {
		time.Sleep(time.Hour)
	}
}

func TestList(t *testing.T) {
	self, err := os.Executable()
	require.NoError(t, err)
	server := " -- " + self + " " + beServer + " "
	const stray = "1 line that held no JSON-RPC message"
	runCalls(t, nil, []call{
		{"every page", "list" + server + "second", "", 0, `"name": "second"`, stray},
		{"no handshake", "list" + server + "stateless", "", 0, `"uriTemplate"`, stray},
		{"a fault is kept for lint", "list" + server + "nulls", "", 0, `"nextCursor": null`, stray},
		{"a server that stays", "list" + server + "lingers", "", 0, `"name": "first"`, stray},
		{"time limit", "list --timeout 200ms" + server + "hangs", "", 2, "", "time limit of 200ms"},
		{"endless pages", "list" + server + "loops", "", 2, "", "same cursor twice"},
		{"refusal", "list" + server + "refuses", "", 2, "", "initialize: the server answered with the JSON-RPC error -32601"},
		{"refusal with no id", "list" + server + "misreads", "", 2, "", "the JSON-RPC error -32601"},
		{"a result that no client takes", "list" + server + "bare", "", 2, "", `not an object whose "tools" is an array`},
		{"crash", "list" + server + "crashes", "", 2, "", "no token\\u001b[2J\nassetmcp: initialize: the server ended without an answer (exit status 3)"},
		{"no such program", "list -- ./absent", "", 2, "", "starting the server"},
		{"no command", "list", "", 2, "", "after --"},
	})
}

func manualPage(t *testing.T, name string) string {
	return strings.ReplaceAll(readText(t, conformance.Path(t, "docs", name)), "\r\n", "\n")
}

// codeBlock returns the first block of that language in a page.
func codeBlock(t *testing.T, page, language string) string {
	m := regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindStringSubmatch(page)
	require.NotNil(t, m, language)
	return m[1]
}

// The manual's commands run in a repository, with the test binary as assetmcp
// and as the server. Only the step that installs the command is left out.
func TestTheManualsWorkflow(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the workflow runs on Linux")
	}
	self, err := os.Executable()
	require.NoError(t, err)
	page, dir, temp := manualPage(t, "ci.md"), t.TempDir(), t.TempDir()
	require.NoError(t, os.Symlink(self, filepath.Join(temp, "assetmcp")))
	shell := func(habit, script string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "bash", "-ec", strings.ReplaceAll(script, "go run ./cmd/server", "assetmcp "+beServer+" "+habit))
		cmd.Dir, cmd.Env = dir, append(os.Environ(), beCommand+"=1", "GORACE=atexit_sleep_ms=0", "PATH="+temp+":"+os.Getenv("PATH"),
			"GITHUB_BASE_REF=main", "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary.md"), "GIT_CONFIG_GLOBAL="+os.DevNull)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	var steps []string
	for _, m := range regexp.MustCompile(`run: (?:\|\n((?: {10}.*\n)+)|(.*))`).FindAllStringSubmatch(codeBlock(t, page, "yaml"), -1) {
		steps = append(steps, m[1]+m[2])
	}
	require.Len(t, steps, 4)
	// A pull request is a branch of a repository that is its own origin.
	pullRequest := func(habit, script string) (passed []bool, log string) {
		out, err := shell(habit, script+"\ngit add -A; git commit -qm change --allow-empty")
		require.NoError(t, err, out)
		for _, step := range steps[1:] {
			out, err := shell(habit, step)
			passed, log = append(passed, err == nil), log+out
		}
		return passed, log
	}
	const start = "git init -qb main; git config user.name t; git config user.email t@example.com; git remote add origin .\n"
	passed, log := pullRequest("old", start+codeBlock(t, page, "sh"))
	assert.Equal(t, []bool{true, true, true}, passed, log)

	passed, log = pullRequest("renamed", "git switch -qc rename")
	assert.Equal(t, []bool{false, false, false}, passed, log)
	assert.Regexp(t, `::error file=tools.json,line=\d\d,title=assetmcp lint \(root-properties\)::tool "renamed"`, log)
	assert.Contains(t, readText(t, filepath.Join(temp, "summary.md")), "### assetmcp diff failed")

	_, baseline, _ := strings.Cut(page, "## The baseline")
	passed, log = pullRequest("renamed", codeBlock(t, page, "sh")+codeBlock(t, baseline, "sh"))
	assert.Equal(t, []bool{true, true, true}, passed, log)

	writeFile(t, filepath.Join(dir, "example.json"), codeBlock(t, page, "json"))
	call{"", "lint tools.json --policy example.json", "", 1, "1 stale", ""}.check(t, dir)
}

// The manual sends its readers to the command for the list of rules.
func TestRulesPrintsEveryRule(t *testing.T) {
	printed := inProcess(nil, "rules").stdout
	for _, r := range listing.Rules() {
		assert.Contains(t, printed, fmt.Sprintf("%s (%s; %s): ", r.Name, r.Severity, strings.Join(r.Clients, ", ")))
		assert.True(t, r.Source != "" && r.Seen != "", r.Name)
	}
}
