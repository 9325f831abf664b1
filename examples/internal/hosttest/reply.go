package hosttest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// A Reply is what a host sent back. On a stream it has only a body.
type Reply struct {
	Status    int
	Challenge string
	Body      []byte
}

// Post sends one message to a stateless host, in the protocol of 2025-11-25.
func Post(ctx context.Context, client *http.Client, url, token string, body []byte) (Reply, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	req.Header.Set("Mcp-Protocol-Version", "2025-11-25")
	authorize(req, token)
	resp, err := client.Do(req)
	if err != nil {
		return Reply{}, err
	}
	return readReply(resp)
}

// Call returns the message that calls a tool.
func Call(name string, args []byte) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, args)
}

func authorize(req *http.Request, token string) {
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
}

func readReply(resp *http.Response) (Reply, error) {
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return Reply{resp.StatusCode, resp.Header.Get("WWW-Authenticate"), body}, err
}

// explain returns the reply's challenge if it has one, and otherwise err.
func (r Reply) explain(err error) error {
	if r.Challenge != "" {
		return &mcptest.HTTPChallenge{Status: r.Status, Header: r.Challenge}
	}
	return err
}

// RPCCode returns the code of a protocol error, or 0.
func (r Reply) RPCCode() int {
	var response struct{ Error struct{ Code int } }
	_ = json.Unmarshal(r.Body, &response) // any other body is no protocol error
	return response.Error.Code
}

// Result returns the result of a tool call, with its Refusal if it is one.
func (r Reply) Result() (mcp.Result, error) {
	var response struct{ Result mcp.Result }
	if json.Unmarshal(r.Body, &response) != nil || len(response.Result.Content) == 0 {
		return mcp.Result{}, fmt.Errorf("no tool result: status %d, %.300s", r.Status, r.Body)
	}
	result := response.Result
	if !result.IsError {
		return result, nil
	}
	err := json.Unmarshal([]byte(result.Content[0].Text), &result.Refusal)
	return result, err
}
