package mcphttp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/assetmcp/assetmcp/mcp"
)

// The JSON-RPC error codes that the gate sends.
const (
	parseError     = -32700
	invalidRequest = -32600
	invalidParams  = -32602
)

// screen passes on only a message that the gate has understood and found fit.
func (g *Gate) screen(protocol http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body []byte // only a POST has a message, so any other body is dropped
		if r.Method == http.MethodPost {
			var m message
			var bad *rejection
			if body, bad = g.read(w, r); bad == nil {
				bad = m.parse(body)
			}
			if bad != nil {
				bad.send(w)
				return
			}
			// An SDK answers a refusal with status 200, so the 403 must come before it.
			if challenge := g.challengeFor(r.Context(), &m); challenge != nil {
				g.challenge(w, *challenge)
				return
			}
		}
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		protocol.ServeHTTP(w, r)
	})
}

func (g *Gate) read(w http.ResponseWriter, r *http.Request) ([]byte, *rejection) {
	// Whatever unpacked the body later would hand the SDK a message that we have not seen.
	if coding := strings.Join(r.Header.Values("Content-Encoding"), ","); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, &rejection{status: http.StatusUnsupportedMediaType, code: invalidRequest, text: "The request must not be compressed."}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, g.opts.MaxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, &rejection{status: http.StatusRequestEntityTooLarge, code: invalidRequest, text: fmt.Sprintf("The request is larger than %d bytes.", g.opts.MaxBody)}
	} else if err != nil {
		return nil, badRequest(invalidRequest, "The request could not be read.")
	}
	return body, nil
}

// challengeFor decides only the status: whatever it misses, the registry still refuses.
func (g *Gate) challengeFor(ctx context.Context, m *message) *mcp.Challenge {
	switch params := m.Params.value; {
	case m.Method.value == "tools/call" && !g.opts.ChallengeInResult:
		return g.reg.Challenge(ctx, Caller(ctx), params.Name.value)
	case m.Method.value == "resources/read":
		return g.reg.ReadChallenge(ctx, Caller(ctx), params.URI.value)
	}
	return nil
}

// A message is what the gate needs to know of a JSON-RPC message.
type message struct {
	ID     once[json.RawMessage]
	Method once[string]
	Params once[struct{ Name, URI once[string] }]
}

// parse refuses whatever an SDK's parser might read differently from ours. One
// SDK, for example, ignores all that follows the first JSON value.
func (m *message) parse(body []byte) *rejection {
	err := json.Unmarshal(body, m)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return badRequest(parseError, "The request must be one JSON value, in UTF-8 with no byte-order mark.")
	}
	switch first := bytes.TrimSpace(body)[0]; {
	case first == '[':
		return badRequest(invalidRequest, "Batches are not supported. Send each message in a request of its own.")
	case errors.Is(err, errRepeated):
		return badRequest(invalidRequest, "The message has id, method, params, params.name or params.uri more than once.")
	case first != '{' || err != nil:
		return badRequest(invalidRequest, "The message and its params must be objects, and its method, params.name and params.uri strings.")
	case len(m.Params.value.URI.value) > mcp.MaxURI:
		bad := badRequest(invalidParams, fmt.Sprintf("The URI is longer than %d bytes.", mcp.MaxURI))
		if m.ID.seen {
			// Some clients end their session at any other status.
			bad.status, bad.id = http.StatusOK, m.ID.value
		}
		return bad
	}
	return nil
}

// A once is a member that may appear only once. Parsers differ on which of two
// counts, and on whether "URI" is "uri". encoding/json takes every spelling for
// the same member, so a message that passes has at most one that any parser reads.
type once[T any] struct {
	value T
	seen  bool
}

var errRepeated = errors.New("a member is repeated")

func (o *once[T]) UnmarshalJSON(data []byte) error {
	if o.seen {
		return errRepeated
	}
	o.seen = true
	return json.Unmarshal(data, &o.value)
}

// A rejection is a JSON-RPC error that the gate sends in the SDK's place.
type rejection struct {
	status, code int
	text         string
	id           json.RawMessage
}

func badRequest(code int, text string) *rejection {
	return &rejection{status: http.StatusBadRequest, code: code, text: text}
}

func (r *rejection) send(w http.ResponseWriter) {
	type detail struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	}
	writeJSON(w, r.status, struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id,omitempty"`
		Error   detail          `json:"error"`
	}{"2.0", r.id, detail{r.code, r.text}})
}
