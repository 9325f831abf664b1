package legacy

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Envelope is one request to a legacy tool. Read one with [schema.Parse].
type Envelope struct {
	ToolName Name `json:"toolName"`
	Arguments
}

// Arguments are what a call of a legacy tool holds: an [Envelope] without the name.
type Arguments struct {
	RequestID contracts.NonBlank `json:"requestId" description:"One id for each request; send the same one to repeat it."`

	// Payload is nil if it was absent, and the JSON null if it was null.
	Payload json.RawMessage `json:"payload,omitzero" description:"Any JSON value, passed on unchecked."`
}

// An output is any JSON object.
type output map[string]json.RawMessage

func parseOutput(data []byte) (output, error) { return schema.Parse[output](data) }
