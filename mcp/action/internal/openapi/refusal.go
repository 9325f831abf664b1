package openapi

import (
	"encoding/json"
	"strconv"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp/action/internal/shape"
)

// A refusal is the JSON of an mcp.Error.
type refusal struct {
	Code       string  `json:"code" enum:"DISABLED,UNAUTHENTICATED,PERMISSION_DENIED,UNKNOWN_TOOL,RATE_LIMITED,INVALID_ARGUMENTS,NOT_FOUND,CONFLICT,IN_PROGRESS,OUTCOME_UNKNOWN,PRIVACY_BLOCKED,REQUEST_UNAVAILABLE" description:"Why the request was refused. After OUTCOME_UNKNOWN, do not repeat it."`
	Error      string  `json:"error" description:"What is wrong."`
	Hint       string  `json:"hint" description:"What to do next."`
	Faults     []fault `json:"faults,omitzero"`
	RetryAfter int     `json:"retry_after_seconds,omitzero" minimum:"1"`
}

type fault struct {
	Path string `json:"path" description:"A JSON Pointer into the input; empty for the whole of it."`
	Code string `json:"code" description:"The kind of rule that was broken, such as minimum."`
	Rule string `json:"rule" description:"The rule, in words."`
}

var refusalSchema = sync.OnceValue(func() json.RawMessage {
	s := schema.For[refusal]()
	s.Schema = ""
	data, _ := json.Marshal(s) // package schema writes only valid documents
	return data
})

// otherStatus stands for each status that a route does not list.
const otherStatus = 0

// meanings has the name and the description of each refusal, by status.
var meanings = map[int]struct{ name, description string }{
	400:         {"Invalid", "The input is not valid. The faults say where."},
	401:         {"Unauthenticated", "Nobody is signed in."},
	403:         {"Denied", "The caller may not do this."},
	404:         {"NotFound", "It does not exist, or is not the caller's to see."},
	409:         {"Conflict", "The request does not fit the present state."},
	413:         {"InputTooLarge", "The input is too large."},
	422:         {"ResultTooLarge", "The input and output together are too large."},
	429:         {"TooMany", "The caller has reached a limit."},
	500:         {"Failed", "The server failed."},
	504:         {"TimedOut", "The request ran out of time."},
	otherStatus: {"Refused", "The request was refused for another reason."},
}

// refusals returns references to the responses of these statuses and of any other.
func (d *Document) refusals(statuses []int) map[string]response {
	responses := map[string]response{"default": d.refusal(otherStatus)}
	for _, status := range statuses {
		responses[strconv.Itoa(status)] = d.refusal(status)
	}
	return responses
}

func (d *Document) refusal(status int) response {
	meaning := meanings[status]
	r := response{Description: meaning.description, Content: asJSON(d.define("Refusal", refusalSchema()))}
	switch status {
	case 401, 403:
		r.Headers = map[string]header{"WWW-Authenticate": {"The token that would be admitted, if another would help.", &shape.Schema{Type: "string"}}}
	case 409, 429:
		r.Headers = map[string]header{"Retry-After": {"The seconds to wait, if that is known.", &shape.Schema{Type: "integer"}}}
	}
	d.Components.Responses[meaning.name] = r
	return response{Ref: "#/components/responses/" + meaning.name}
}
