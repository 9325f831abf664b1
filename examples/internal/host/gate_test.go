package host_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/examples/internal/host"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

func TestGateChallengesCallsAndReads(t *testing.T) {
	unscoped := mcptest.Caller("ada")
	unscoped.Scopes = nil
	sdk := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) })
	gate, err := host.Gate("http://127.0.0.1", mcptest.NewRegistry(nil), func(string) mcp.Caller { return unscoped }, sdk)
	require.NoError(t, err)
	for body, want := range map[string]int{
		`{"method":"tools/call","params":{"name":"get_model_resolution"}}`:          http.StatusForbidden,
		`{"method":"resources/read","params":{"uri":"mcp://models/resolutions/r"}}`: http.StatusForbidden,
		`{"method":"tools/list"}`: http.StatusAccepted,
		`not JSON`:                http.StatusAccepted,
	} {
		answer := httptest.NewRecorder()
		gate.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, host.Path, strings.NewReader(body)))
		require.Equal(t, want, answer.Code, body)
		require.Equal(t, want == http.StatusForbidden, strings.Contains(answer.Header().Get("WWW-Authenticate"), "insufficient_scope"), body)
	}
}
