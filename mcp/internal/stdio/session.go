package stdio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
)

// The last revision of the protocol that starts with a handshake, and the first
// in which each request stands alone.
const (
	handshakeVersion = "2025-11-25"
	statelessVersion = "2026-07-28"
)

const methodNotFound = -32601

type session struct {
	*Result
	in     *io.LimitedReader
	lines  *bufio.Reader
	out    io.Writer
	lastID int
	meta   *requestMeta // nil after a handshake
}

func newSession(in io.Reader, out io.Writer, result *Result) *session {
	limited := &io.LimitedReader{R: in, N: schema.MaxSize}
	return &session{Result: result, in: limited, lines: bufio.NewReader(limited), out: out}
}

type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitzero"`
	Method  string          `json:"method,omitzero"`
	Params  json.RawMessage `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   *refusal        `json:"error,omitzero"`
}

// A refusal is a JSON-RPC error. Its words are the server's, and are not shown.
type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (r *refusal) Error() string {
	return fmt.Sprintf("the server answered with the JSON-RPC error %d", r.Code)
}

type clientInfo struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type requestMeta struct {
	Version      string     `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities struct{}   `json:"io.modelcontextprotocol/clientCapabilities"`
	Client       clientInfo `json:"io.modelcontextprotocol/clientInfo"`
}

type params struct {
	Version      string       `json:"protocolVersion,omitzero"`
	Capabilities *struct{}    `json:"capabilities,omitzero"`
	Client       clientInfo   `json:"clientInfo,omitzero"`
	Cursor       string       `json:"cursor,omitzero"`
	Meta         *requestMeta `json:"_meta,omitzero"`
}

func (s *session) list(version string) error {
	client := clientInfo{"assetmcp", version}
	greeting, err := s.call("initialize", params{Version: handshakeVersion, Capabilities: new(struct{}), Client: client})
	if _, refused := errors.AsType[*refusal](err); refused {
		s.meta = &requestMeta{Version: statelessVersion, Client: client}
		var second error
		greeting, second = s.call("server/discover", params{Meta: s.meta})
		if second == nil {
			err = nil
		}
	} else if err == nil {
		err = s.send(message{Method: "notifications/initialized"})
	}
	if err != nil {
		return err
	}
	if err := s.pages("tools/list", "tools"); err != nil {
		return err
	}
	var server struct {
		Capabilities struct {
			Resources *struct{} `json:"resources"`
		} `json:"capabilities"`
	}
	if jsonx.Unmarshal(greeting, &server) == nil && server.Capabilities.Resources != nil {
		err = s.pages("resources/templates/list", "resourceTemplates")
	}
	if r, ok := errors.AsType[*refusal](err); ok && r.Code == methodNotFound {
		return nil // it has resources, but no templates
	}
	return err
}

// pages adds every page of the list that the method's results have under key.
func (s *session) pages(method, key string) error {
	seen := make(map[string]bool)
	for cursor := ""; !seen[cursor]; {
		seen[cursor] = true
		page, err := s.call(method, params{Cursor: cursor, Meta: s.meta})
		if err != nil {
			return err
		}
		// A file may hold tools in many forms, but a client takes only this one.
		var result map[string]json.RawMessage
		if json.Unmarshal(page, &result) != nil || !bytes.HasPrefix(result[key], []byte("[")) {
			return fmt.Errorf("%s: the result is not an object whose %q is an array", method, key)
		}
		if err := s.Add("", page); err != nil {
			return fmt.Errorf("%s: the result: %w", method, err)
		}
		cursor = ""
		_ = json.Unmarshal(result["nextCursor"], &cursor) // lint reports one that is no string
		if cursor == "" {
			return nil
		}
	}
	return fmt.Errorf("%s: the server gave the same cursor twice, so its pages never end", method)
}

func (s *session) send(m message) error {
	m.JSONRPC = "2.0"
	data, err := jsonx.Marshal(m, jsonx.AllowDuplicateNames(true))
	if err == nil {
		if _, err = s.out.Write(append(data, '\n')); err != nil {
			return errEnded
		}
	}
	return err
}

var errEnded = errors.New("the server ended without an answer")

// call sends a request and returns its result.
func (s *session) call(method string, p params) (result json.RawMessage, err error) {
	s.lastID++
	request := message{ID: strconv.AppendInt(nil, int64(s.lastID), 10), Method: method}
	if request.Params, err = jsonx.Marshal(p); err == nil {
		err = s.send(request)
	}
	for err == nil {
		var m message
		switch m, err = s.receive(); {
		case err != nil:
		case m.Method == "ping" && m.ID != nil:
			err = s.send(message{ID: m.ID, Result: json.RawMessage("{}")})
		case m.Method != "" && m.ID != nil:
			err = s.send(message{ID: m.ID, Error: &refusal{methodNotFound, "this client only lists"}})
		case m.Error != nil && (m.ID == nil || string(m.ID) == "null"): // it could not read the request
			err = m.Error
		case m.Method != "" || !bytes.Equal(m.ID, request.ID):
		case m.Error != nil:
			err = m.Error
		default:
			return m.Result, nil
		}
	}
	return nil, fmt.Errorf("%s: %w", method, err)
}

// receive returns the next message. Many servers also log to standard output.
func (s *session) receive() (message, error) {
	for {
		line, err := s.lines.ReadBytes('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		var m message
		// What is loose in a result is reported when that is read, and not waited out.
		if jsonx.Unmarshal(line, &m, jsonx.AllowDuplicateNames(true), jsonx.AllowInvalidUTF8(true)) == nil && m.JSONRPC != "" {
			return m, nil
		}
		switch {
		case err != nil && s.in.N <= 0:
			return m, fmt.Errorf("the server's output is %w", jsonfile.ErrTooLarge)
		case err != nil:
			return m, errEnded
		case len(line) > 0:
			s.Stray++
		}
	}
}
