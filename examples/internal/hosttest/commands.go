package hosttest

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

// Commands runs a host of package sample as a command, and speaks to it through
// its SDK's client. The test binary must use [Main].
func Commands(t *testing.T, client Client) {
	c := commands{client}
	t.Run("stdio", c.testStdio)
	t.Run("portable and repair", c.testPortableAndRepair)
	t.Run("http", c.testHTTP)
	t.Run("catalogue", c.testCatalogue)
	t.Run("ordinary tool", c.testOrdinaryTool)
	t.Run("card", c.testCard)
	t.Run("approval", c.testApproval)
	t.Run("config", c.testConfig)
	t.Run("database", c.testDatabase)
	t.Run("mistakes", c.testMistakes)
}

type commands struct{ client Client }

func (c commands) stdio(t *testing.T, env []string, args ...string) (*Process, *tapped) {
	p := Command(t, args...)
	p.Env = append(p.Env, env...)
	in, err := p.StdinPipe()
	require.NoError(t, err)
	out, err := p.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, p.Start())
	s, err := connect(t, func(w *wire) (Session, error) { return c.client.Stream(t.Context(), w.tap(out), in) })
	require.NoError(t, err, &p.Log)
	return p, s
}

func (c commands) http(t *testing.T, url, token string) (*tapped, error) {
	return connect(t, func(w *wire) (Session, error) { return c.client.HTTP(t.Context(), url, w.client(token)) })
}

func (s *tapped) call(t *testing.T, name, args string) mcp.Result {
	t.Helper()
	reply, err := s.send(t.Context(), "tools/call", Params{Name: name, Arguments: []byte(args)})
	require.NoError(t, err)
	result, err := reply.Result()
	require.NoError(t, err)
	return result
}

func (s *tapped) list(t *testing.T) (names []string, body string) {
	t.Helper()
	reply, err := s.send(t.Context(), "tools/list", Params{})
	require.NoError(t, err)
	var response struct {
		Result struct{ Tools []struct{ Name string } }
	}
	require.NoError(t, json.Unmarshal(reply.Body, &response))
	for _, tool := range response.Result.Tools {
		names = append(names, tool.Name)
	}
	return names, string(reply.Body)
}

// File writes a file that is removed when the test ends, and returns its name.
func File(t *testing.T, text string) string {
	name := filepath.Join(t.TempDir(), "file.json")
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

const searchWithSlip = `{"request":{"query":"oak chair","revision":0},"limit":"2"}`

func (c commands) testStdio(t *testing.T) {
	p, s := c.stdio(t, nil)
	names, body := s.list(t)
	assert.Subset(t, names, []string{model.ToolSearch, model.ToolRebuild})
	assert.Contains(t, body, `"$defs"`)
	assert.Len(t, s.call(t, model.ToolResolve, string(mcptest.JSON(mcptest.ResolveInput()))).Content, 5, "four images and the text")
	assert.ErrorContains(t, s.call(t, model.ToolSearch, searchWithSlip).Refusal, "INVALID_ARGUMENTS")

	require.NoError(t, s.session.Close())
	require.NoError(t, p.Wait(), &p.Log)
	assert.Empty(t, p.Log.String())
}

func (c commands) testPortableAndRepair(t *testing.T) {
	p, s := c.stdio(t, nil, "-portable", "-repair")
	_, body := s.list(t)
	assert.NotContains(t, body, `"$defs"`)
	assert.Len(t, s.call(t, model.ToolSearch, searchWithSlip).Content, 5, "four images and the text")
	p.Log.Await(t, `repaired.*/limit`)
}

func (c commands) testHTTP(t *testing.T) {
	p, url, token := Serve(t, nil)
	assert.Regexp(t, `^http://127\.0\.0\.1:\d+/mcp$`, url)
	s, err := c.http(t, url, token)
	require.NoError(t, err)
	assert.Nil(t, s.call(t, model.ToolListRankers, `{}`).Refusal)

	_, err = c.http(t, url, token+"x")
	var challenge *mcptest.HTTPChallenge
	require.ErrorAs(t, err, &challenge)
	assert.Equal(t, http.StatusUnauthorized, challenge.Status)
	metadataURL := strings.TrimSuffix(url, host.Path) + "/.well-known/oauth-protected-resource/mcp"
	assert.Contains(t, challenge.Header, `resource_metadata="`+metadataURL+`"`)
	resp, err := http.Get(metadataURL)
	require.NoError(t, err)
	defer resp.Body.Close()
	metadata, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	assert.Contains(t, string(metadata), `"resource":"`+url+`"`)

	require.NoError(t, p.Process.Signal(os.Interrupt))
	require.NoError(t, p.Wait(), &p.Log)
}

func (c commands) testOrdinaryTool(t *testing.T) {
	_, s := c.stdio(t, nil)
	book := func(key string) string {
		return string(s.call(t, "book_review", `{"asset":"oak-chair","at":"2027-01-04T09:30:00Z","idempotencyKey":"`+key+`"}`).StructuredContent)
	}
	assert.Equal(t, []string{`{"number":1}`, `{"number":1}`, `{"number":2}`}, []string{book("k1"), book("k1"), book("k2")})
}

func (c commands) testCard(t *testing.T) {
	_, plain := c.stdio(t, nil)
	_, body := plain.list(t)
	assert.NotContains(t, body, "ui://")

	_, s := c.stdio(t, nil, "-card")
	_, body = s.list(t)
	named := regexp.MustCompile(`"resourceUri":"(ui://[^"]+)"`).FindStringSubmatch(body)
	require.NotNil(t, named)
	reply, err := s.send(t.Context(), "resources/read", Params{URI: named[1]})
	require.NoError(t, err)
	assert.Contains(t, string(reply.Body), `"mimeType":"text/html;profile=mcp-app"`)
	assert.Contains(t, string(reply.Body), `"_meta":{"ui":`)
}

func (c commands) testApproval(t *testing.T) {
	_, s := c.stdio(t, nil, "-approval")
	var out model.ResolutionOutput
	require.NoError(t, json.Unmarshal(s.call(t, model.ToolResolve, string(mcptest.JSON(mcptest.ResolveInput()))).StructuredContent, &out))
	refusal := s.call(t, model.ToolConfirm, string(mcptest.JSON(mcptest.ConfirmInput(out, "key")))).Refusal
	assert.ErrorContains(t, refusal, "PERMISSION_DENIED", "this client cannot ask")
}

const findWood = `{"tags":["wood"]}`

func (c commands) testCatalogue(t *testing.T) {
	_, local := c.stdio(t, nil)
	_, url, _ := Serve(t, nil, "-tokens", File(t, `{"tokens":[
		{"token":"the-token-of-an-administrator","id":"1","subject":"ada","superuser":true,"capabilities":`+string(mcptest.JSON(catalog.Capabilities()))+`},
		{"token":"the-token-of-a-powerless-user","id":"2","subject":"cy"}]}`))
	remote, err := c.http(t, url, "the-token-of-an-administrator")
	require.NoError(t, err)
	for _, s := range []*tapped{local, remote} {
		names, _ := s.list(t)
		assert.Subset(t, names, []string{"asset.find_by_tag", "summarise_assets", "audit.query"})
		assert.Contains(t, string(s.call(t, "asset.find_by_tag", findWood).StructuredContent), "Oak door")
		assert.Contains(t, string(s.call(t, "summarise_assets", `{"asset_ids":["`+string(mcptest.CatalogID(1))+`"]}`).StructuredContent), `"summary"`)
		assert.Contains(t, string(s.call(t, "audit_query", `{"limit":5}`).StructuredContent), "find_by_tag")
	}
	powerless, err := c.http(t, url, "the-token-of-a-powerless-user")
	require.NoError(t, err)
	names, _ := powerless.list(t)
	assert.Equal(t, []string{"book_review"}, names, "it needs only a scope, which hides nothing")
	assert.ErrorContains(t, powerless.call(t, "asset.find_by_tag", findWood).Refusal, "PERMISSION_DENIED")
}

func (c commands) testConfig(t *testing.T) {
	config := File(t, "\ufeff{\r\n"+`"tools":{"post.find":false},"tool_rate_limits":{"asset.find_by_tag":{"per_minute":1,"burst":1}}}`)
	p, s := c.stdio(t, nil, "-config", config)
	assert.Nil(t, s.call(t, "asset.find_by_tag", findWood).Refusal)
	assert.ErrorContains(t, s.call(t, "asset.find_by_tag", findWood).Refusal, "RATE_LIMITED")

	listsPostsAfter := func(text, logged string) bool {
		require.NoError(t, os.WriteFile(config, []byte(text), 0o600))
		require.NoError(t, p.Process.Signal(syscall.SIGHUP))
		p.Log.Await(t, logged)
		names, _ := s.list(t)
		return slices.Contains(names, "post.find")
	}
	assert.False(t, listsPostsAfter(`{"tools":{"post.search":true}}`, "/tools/post.search"), "the configuration in force stays")
	assert.True(t, listsPostsAfter(`{}`, "reloaded"))
}

func (c commands) testDatabase(t *testing.T) {
	env := []string{DatabaseVariable + "=" + Database(t).String()}
	for _, replay := range []string{"false", "true"} {
		_, s := c.stdio(t, env)
		result := s.call(t, model.ToolRebuild, `{"mode":"full","idempotencyKey":"once"}`)
		assert.Contains(t, string(result.StructuredContent), `"idempotentReplay":`+replay)
	}
}

func (commands) testMistakes(t *testing.T) {
	for _, c := range []struct {
		args   []string
		env    string
		status int
		says   string
	}{
		{args: []string{"-help"}, says: "-portable"},
		{args: []string{"-unknown"}, status: 2, says: "-unknown"},
		{args: []string{"-tokens", "tokens.json"}, status: 2, says: "need -http"},
		{args: []string{"-http", "8080"}, status: 1, says: "such as :8080"},
		{args: []string{"-config", File(t, `{"rate_limit":{"per_minute":0,"burst":1}}`)}, status: 1, says: "/rate_limit/per_minute"},
		{args: []string{"-config", filepath.Join(t.TempDir(), "missing.json")}, status: 1, says: "missing.json"},
		{env: "host=" + t.TempDir(), status: 1, says: DatabaseVariable}, // a socket folder with no server
	} {
		p := Command(t, c.args...)
		p.Env = append(p.Env, DatabaseVariable+"="+c.env)
		_ = p.Run() // the status tells
		assert.Equal(t, c.status, p.ProcessState.ExitCode(), c.args)
		assert.Contains(t, p.Log.String(), c.says)
	}
}
