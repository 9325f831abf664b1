package gosdk

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/assetmcp/assetmcp/mcp"
)

func (a *adapter) readResource(ctx context.Context, caller mcp.Caller, r *sdk.ReadResourceRequest) (sdk.Result, error) {
	// The registry also refuses what the server does not have, since the SDK's
	// code for that is wrong on the older protocol, and what is too long to match.
	uri := r.Params.URI
	if len(uri) <= mcp.MaxURI && !a.reg.Serves(uri) {
		if own, err := a.server(ctx, "resources/read", r); !isNotFound(err, uri) {
			return own, err
		}
	}
	read, err := a.reg.Read(ctx, caller, uri)
	if refusal := mcp.Refusal(err); refusal != nil {
		code, data := refusal.ReadRPC(uri, revision(r.Params.Meta))
		return nil, &jsonrpc.Error{Code: code, Message: refusal.Error(), Data: data}
	}
	result := &sdk.ReadResourceResult{Cacheable: cacheable(read.Caching)}
	for _, c := range read.Contents {
		contents := &sdk.ResourceContents{URI: c.URI, MIMEType: c.MIMEType, Text: c.Text, Blob: c.Blob, Meta: sdk.Meta{}}
		for key, value := range c.Meta {
			contents.Meta[key] = value
		}
		result.Contents = append(result.Contents, contents)
	}
	return result, nil
}

// isNotFound recognizes [sdk.ResourceNotFoundError] by its code and its data.
func isNotFound(err error, uri string) bool {
	var data struct{ URI *string }
	rpc, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && rpc.Code == jsonrpc.CodeInvalidParams && json.Unmarshal(rpc.Data, &data) == nil && data.URI != nil && *data.URI == uri
}
