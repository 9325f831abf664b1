// Package mcphttptest has the client with which [mcptest.TestAdapter] tests a
// host over HTTP.
package mcphttptest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
)

// newest is the first revision of the protocol that has no handshake.
const newest = "2026-07-28"

// A Client is a [mcptest.VersionedClient] for a host on streamable HTTP, with or
// without sessions. It sends one request at a time.
type Client struct {
	// URL is where the host serves the protocol.
	URL string

	// Protocol is the revision to speak: "2025-11-25", or "2026-07-28", which is
	// the default.
	Protocol string

	// Token returns a bearer token that the host takes for caller. If it is nil,
	// the client makes up tokens, and the host must check them with [Client.Verify].
	Token func(caller mcp.Caller) string

	// HTTPClient sends the requests. The default is [http.DefaultClient].
	HTTPClient *http.Client

	callers  sync.Map          // by the token that was made up for each
	sessions map[string]string // by subject; the id is empty if the host keeps no sessions
	requests int
}

// Verify is an [mcphttp.Options.Verify] for the tokens that c has made up.
func (c *Client) Verify(_ context.Context, token string) (mcp.Caller, error) {
	if caller, ok := c.callers.Load(token); ok {
		return caller.(mcp.Caller), nil
	}
	return mcp.Caller{}, mcphttp.ErrInvalidToken
}

// ProtocolVersion returns the revision that c speaks.
func (c *Client) ProtocolVersion() string { return cmp.Or(c.Protocol, newest) }

// Send implements [mcptest.AdapterClient].
func (c *Client) Send(ctx context.Context, caller mcp.Caller, method string, params json.RawMessage) (json.RawMessage, error) {
	header := http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {c.ProtocolVersion()},
	}
	if !caller.IsAnonymous() {
		header.Set("Authorization", "Bearer "+c.token(caller))
	}
	var err error
	if c.ProtocolVersion() >= newest {
		params, err = c.describe(header, method, params)
	} else {
		err = c.shakeHands(ctx, header, caller.Subject)
	}
	if err != nil {
		return nil, err
	}
	return c.request(ctx, header, method, params)
}

func (c *Client) token(caller mcp.Caller) string {
	if c.Token != nil {
		return c.Token(caller)
	}
	token := rand.Text()
	c.callers.Store(token, caller)
	return token
}

// describe adds what the newest revision wants on every request. What is
// already in the _meta of params stays.
func (c *Client) describe(header http.Header, method string, raw json.RawMessage) (json.RawMessage, error) {
	params := map[string]json.RawMessage{}
	known := struct {
		Name, URI string
		Meta      map[string]json.RawMessage `json:"_meta"`
	}{Meta: map[string]json.RawMessage{
		"io.modelcontextprotocol/protocolVersion":    fmt.Appendf(nil, "%q", c.ProtocolVersion()),
		"io.modelcontextprotocol/clientCapabilities": []byte("{}"),
	}}
	if len(raw) > 0 && (json.Unmarshal(raw, &params) != nil || json.Unmarshal(raw, &known) != nil || params == nil) {
		return nil, fmt.Errorf("mcphttptest: the params of %s are not an object of the protocol's", method)
	}
	header.Set("Mcp-Method", method)
	if name := cmp.Or(known.Name, known.URI); strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		header.Set("Mcp-Name", "=?base64?"+base64.StdEncoding.EncodeToString([]byte(name))+"?=")
	} else if name != "" {
		header.Set("Mcp-Name", name)
	}
	params["_meta"], _ = json.Marshal(known.Meta) // it was JSON already
	return json.Marshal(params)
}

// shakeHands opens the subject's session, unless it is open, and puts its id in header.
func (c *Client) shakeHands(ctx context.Context, header http.Header, subject string) error {
	if id, open := c.sessions[subject]; open {
		setSession(header, id)
		return nil
	}
	const params = `{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"mcphttptest","version":"1"}}`
	if _, err := c.request(ctx, header, "initialize", fmt.Appendf(nil, params, c.ProtocolVersion())); err != nil {
		return err
	}
	if c.sessions == nil {
		c.sessions = map[string]string{}
	}
	c.sessions[subject] = header.Get(sessionHeader)
	_, err := c.post(ctx, header, []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return err
}

const sessionHeader = "Mcp-Session-Id"

func setSession(header http.Header, id string) {
	if id != "" {
		header.Set(sessionHeader, id)
	}
}

func (c *Client) request(ctx context.Context, header http.Header, method string, params json.RawMessage) (json.RawMessage, error) {
	if c.requests++; len(params) == 0 {
		params = []byte("{}")
	}
	return c.post(ctx, header, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, c.requests, method, params))
}

// post returns the response to a message, and adds any new session's id to header.
func (c *Client) post(ctx context.Context, header http.Header, message []byte) (json.RawMessage, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	req.Header = header.Clone()
	resp, err := cmp.Or(c.HTTPClient, http.DefaultClient).Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	setSession(header, resp.Header.Get(sessionHeader))
	body, err := io.ReadAll(resp.Body)
	switch {
	case err != nil:
		return nil, err
	case resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden:
		return nil, &mcptest.HTTPChallenge{Status: resp.StatusCode, Header: resp.Header.Get("WWW-Authenticate")}
	case strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream"):
		return responseIn(body), nil
	case resp.StatusCode >= http.StatusBadRequest && !isResponse(body):
		return nil, fmt.Errorf("mcphttptest: status %d: %.200s", resp.StatusCode, body)
	}
	return body, nil
}

// responseIn returns the event of a stream that is a response, or nil.
func responseIn(stream []byte) []byte {
	var data []byte
	for line := range bytes.Lines(stream) {
		if part, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, part...)
		} else if len(bytes.TrimSpace(line)) == 0 {
			if isResponse(data) {
				return bytes.TrimSpace(data)
			}
			data = nil
		}
	}
	return nil
}

func isResponse(data []byte) bool {
	var m struct{ JSONRPC, Method string }
	return json.Unmarshal(data, &m) == nil && m.JSONRPC != "" && m.Method == ""
}
