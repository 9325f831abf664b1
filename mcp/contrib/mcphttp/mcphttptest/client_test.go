package mcphttptest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp/mcphttptest"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model/modeltest"
)

// echo answers in a stream of events, with what it was sent.
func echo(w http.ResponseWriter, r *http.Request) {
	var m struct {
		Method string
		Params struct{ Arguments json.RawMessage }
	}
	if json.NewDecoder(r.Body).Decode(&m) != nil || m.Method == "broken" {
		http.Error(w, "not for me", http.StatusTeapot)
		return
	}
	subject := mcphttp.Caller(r.Context()).Subject
	if m.Method == "initialize" {
		w.Header().Set("Mcp-Session-Id", "of-"+subject)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, "data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/progress\"}\r\n\r\n")
	fmt.Fprintf(w, "event: message\ndata: {\"jsonrpc\":\"2.0\",\ndata: \"result\":%q}\n\n",
		fmt.Sprintf("%s|%s|%s|%s", subject, r.Header.Get("Mcp-Session-Id"), r.Header.Get("Mcp-Name"), m.Params.Arguments))
}

func TestClient(t *testing.T) {
	for protocol, want := range map[string]string{"": `%s||=?base64?YSBi?=|{"a":1,"a":2}`, "2025-11-25": `%s|of-%[1]s||{"a":1,"a":2}`} {
		client := &mcphttptest.Client{Protocol: protocol}
		gate, err := mcphttp.NewGate(modeltest.NewRegistry(nil), mcphttp.Options{Resource: "https://assets.example.com/mcp", Verify: client.Verify})
		require.NoError(t, err)
		server := httptest.NewServer(gate.Protect(http.HandlerFunc(echo)))
		defer server.Close()
		client.URL = server.URL

		for _, subject := range []string{"ada", "bo", "ada"} {
			raw, err := client.Send(t.Context(), mcp.Caller{Subject: subject}, "tools/call", []byte(`{"name":"a b","arguments":{"a":1,"a":2}}`))
			require.NoError(t, err)
			var response struct{ Result string }
			require.NoError(t, json.Unmarshal(raw, &response))
			assert.Equal(t, fmt.Sprintf(want, subject), response.Result)
		}
		_, err = client.Send(t.Context(), mcp.Caller{Subject: "ada"}, "broken", nil)
		assert.ErrorContains(t, err, "status 418")
		_, err = client.Send(t.Context(), mcp.Caller{}, "tools/list", nil)
		var challenge *mcptest.HTTPChallenge
		require.ErrorAs(t, err, &challenge)
		assert.Equal(t, http.StatusUnauthorized, challenge.Status)
	}
}
