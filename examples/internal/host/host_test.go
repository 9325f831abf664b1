package host_test

import (
	"context"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/assetmcp/assetmcp/examples/internal/gosdkhost"
	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/examples/internal/hosttest"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const origin = "https://assets.example.com"

var rankers = hosttest.Call(model.ToolListRankers, []byte(`{}`))

var program = host.Program{SDK: gosdkhost.New("test"), Families: func(context.Context) ([]mcp.Family, error) {
	return []mcp.Family{model.Tools(mcptest.NewBackend(nil), mcptest.ModelOptions())}, nil
}}

const (
	secret = "a-token-that-is-long-enough"
	grant  = `{"token":"` + secret + `","id":"1","subject":"ada"}`
)

func TestTokensSavedOnWindows(t *testing.T) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\"tokens\":[\r\n" + grant + "]}\r\n")
	require.NoError(t, err)
	var log hosttest.Log
	args, done := []string{"-http", ":0", "-origin", origin + "/", "-tokens", hosttest.File(t, text)}, make(chan error)
	go func() { done <- program.Run(t.Context(), args, &log) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })

	url, token := log.Serving(t)
	assert.Empty(t, token, "only the file's tokens are good")
	reply, err := hosttest.Post(t.Context(), http.DefaultClient, url, secret, rankers)
	require.NoError(t, err)
	assert.Equal(t, http.StatusForbidden, reply.Status)
	assert.Contains(t, reply.Challenge, origin+"/.well-known/oauth-protected-resource/mcp")
}

func TestMistakesStopTheHost(t *testing.T) {
	for says, args := range map[string][]string{
		"/tokens":         {"-tokens", hosttest.File(t, `{"tokens":[]}`)},
		"/tokens/1":       {"-tokens", hosttest.File(t, `{"tokens":[`+grant+`,`+grant+`]}`)},
		"/tokens/0/token": {"-tokens", hosttest.File(t, `{"tokens":[{"token":"short","id":"1","subject":"ada"}]}`)},
		"/tokens/0/id":    {"-tokens", hosttest.File(t, `{"tokens":[{"token":"`+secret+`","subject":"ada"}]}`)},
		"-origin":         {"-origin", origin + "/mcp"},
	} {
		err := program.Run(t.Context(), append(args, "-http", ":0"), io.Discard)
		require.ErrorContains(t, err, says)
		assert.NotContains(t, err.Error(), secret)
	}
}
