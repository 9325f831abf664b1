package mcphttp_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/contrib/mcphttp"
)

var longURI = `"` + strings.Repeat("a", mcp.MaxURI+1) + `"`

func read(params string) string {
	return `{"id":7,"method":"resources/read","params":{` + params + `}}`
}

type verdict struct{ status, code int }

var (
	passes   = verdict{202, 0}
	notJSON  = verdict{400, -32700}
	invalid  = verdict{400, -32600}
	overlong = verdict{200, -32602}
)

var messages = map[string]struct {
	body string
	want verdict
}{
	"a call":                        {" \r\n" + rankers + "\n", passes},
	"a response":                    {`{"id":1,"result":{"action":"accept"}}`, passes},
	"null params":                   {`{"id":1,"method":"tools/list","params":null}`, passes},
	"arguments left to the tool":    {`{"id":1,"method":"tools/call","params":{"arguments":{"uri":` + longURI + `,"a":1,"a":"` + "\xff" + `"}}}`, passes},
	"the longest URI":               {read(`"uri":"` + strings.Repeat(`\u0061`, mcp.MaxURI) + `"`), passes},
	"nothing":                       {"", notJSON},
	"cut short":                     {rankers[:20], notJSON},
	"a byte-order mark":             {"\ufeff[" + rankers + "]", notJSON},
	"UTF-16":                        {"[\x00{\x00}\x00]\x00", notJSON},
	"a form feed before a batch":    {"\f[" + rankers + "]", notJSON},
	"a second message":              {rankers + rankers, notJSON},
	"a batch and more":              {"[" + rankers + "] x", notJSON},
	"too deep":                      {`{"params":` + strings.Repeat("[", 20_000), notJSON},
	"a batch":                       {"[" + rankers + "]", invalid},
	"white space before a batch":    {" \t\r\n[" + rankers + "]", invalid},
	"an empty batch":                {"[]", invalid},
	"null":                          {"null", invalid},
	"params by position":            {`{"id":1,"method":"resources/read","params":[` + longURI + `]}`, invalid},
	"a URI that is no string":       {read(`"uri":[` + longURI + `]`), invalid},
	"two methods":                   {`{"id":1,"method":"tools/call","method":"ping"}`, invalid},
	"two params":                    {`{"id":1,"params":{"uri":` + longURI + `},"params":null}`, invalid},
	"params with a long s":          {`{"id":1,"params":{"uri":` + longURI + `},"paramſ":{"uri":"a"}}`, invalid},
	"two names":                     {`{"id":1,"method":"tools/call","params":{"name":"a","Name":"b"}}`, invalid},
	"a short URI last":              {read(`"uri":` + longURI + `,"uri":"a"`), invalid},
	"a short URI first":             {read(`"uri":"a","uri":` + longURI), invalid},
	"a short URI in capitals":       {read(`"uri":` + longURI + `,"URI":"a"`), invalid},
	"a short URI behind an escape":  {read(`"uri":` + longURI + `,"\u0075ri":"a"`), invalid},
	"a long URI":                    {read(`"uri":` + longURI), overlong},
	"a long URI in capitals":        {read(`"URI":` + longURI), overlong},
	"a long URI to subscribe to":    {`{"id":7,"method":"resources/subscribe","params":{"uri":` + longURI + `}}`, overlong},
	"a long URI that wants nothing": {`{"method":"resources/read","params":{"uri":` + longURI + `}}`, verdict{400, -32602}},
}

func TestMessages(t *testing.T) {
	host := newHost(t, mcphttp.Options{})
	for name, c := range messages {
		t.Run(name, func(t *testing.T) {
			w := post(host, "good", c.body)
			require.Equal(t, c.want.status, w.Code)
			if c.want == passes {
				assert.Equal(t, "ada sent "+c.body, w.Body.String())
				return
			}
			var response struct {
				ID    int
				Error struct{ Code int }
			}
			require.NoError(t, json.Unmarshal(w.Body.Bytes(), &response))
			assert.Equal(t, c.want.code, response.Error.Code)
			assert.Equal(t, c.want == overlong, response.ID == 7)
			assert.Less(t, w.Body.Len(), 200, "nothing is repeated")
		})
	}
}

func TestBodies(t *testing.T) {
	host := newHost(t, mcphttp.Options{})
	largest := rankers + strings.Repeat(" ", 2*mcp.MaxArguments-len(rankers))
	assert.Equal(t, 202, post(host, "good", largest).Code)
	assert.Equal(t, 413, post(host, "good", largest+" ").Code)
	assert.Equal(t, 413, post(newHost(t, mcphttp.Options{MaxBody: 10}), "good", rankers).Code)
	assert.Equal(t, 415, post(host, "good", rankers, "Content-Encoding", "identity", "Content-Encoding", "br").Code)
	for _, method := range []string{http.MethodGet, http.MethodDelete, http.MethodPut} {
		assert.Equal(t, "ada sent ", send(host, method, "/mcp", "["+rankers+"]", "Authorization", "Bearer good").Body.String(), method)
	}
}

// FuzzMessages holds what passes against a reader that minds the case of keys.
func FuzzMessages(f *testing.F) {
	for _, c := range messages {
		f.Add(c.body)
	}
	host := newHost(f, mcphttp.Options{})
	f.Fuzz(func(t *testing.T, body string) {
		if post(host, "good", body).Code != http.StatusAccepted {
			return
		}
		var message, params map[string]json.RawMessage
		var uri string
		require.NoError(t, json.Unmarshal([]byte(body), &message))
		if json.Unmarshal(message["params"], &params) == nil && json.Unmarshal(params["uri"], &uri) == nil {
			require.LessOrEqual(t, len(uri), mcp.MaxURI)
		}
	})
}
