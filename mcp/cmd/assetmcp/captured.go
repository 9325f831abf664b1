package main

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
)

// members returns the members of a JSON object, or nil for any other value.
func members(data []byte) map[string]json.RawMessage {
	var m map[string]json.RawMessage
	if jsonx.Unmarshal(data, &m) != nil {
		return nil
	}
	return m
}

// under returns err with path in front of its faults.
func under(path string, err error) error {
	if _, refused := errors.AsType[*schema.Error](err); !refused {
		return err
	}
	var f schema.Faults
	f.Include(path, err)
	return f.Err()
}

// checkCaptured checks structured content, a tool result or a JSON-RPC response,
// and returns the structured content normalized. Paths start at the file's root.
// The blocks of a result are checked by images, unless that is nil.
func checkCaptured(data []byte, normalize check, images imageCheck) ([]byte, error) {
	switch top := members(data); {
	case top["jsonrpc"] != nil && top["error"] != nil && string(top["error"]) != "null":
		return nil, refusal("/error", schema.CodeForbidden, "must be absent: a call that failed has no output")
	case top["jsonrpc"] != nil:
		output, err := checkResult(members(top["result"]), normalize, images)
		return output, under("/result", err)
	case top["structuredContent"] != nil || isList(top["content"]):
		return checkResult(top, normalize, images)
	}
	return normalize(data)
}

func isList(value json.RawMessage) bool { return len(value) > 0 && value[0] == '[' }

// A block is what is checked of a content block. SDKs add other keys.
type block struct {
	Type     mcp.ContentType `json:"type"`
	Data     string          `json:"data"`
	MIMEType string          `json:"mimeType"`
}

func (b block) isImage() bool { return b.Type == mcp.ContentImage }

// An imageCheck checks the blocks of a result against its normalized output.
type imageCheck func(output []byte, blocks []block) error

func checkResult(result map[string]json.RawMessage, normalize check, images imageCheck) ([]byte, error) {
	var blocks []block
	switch isError := result["isError"]; {
	case result == nil:
		return nil, refusal("", schema.CodeType, "must be a tool result")
	case isError != nil && string(isError) != "false":
		return nil, refusal("/isError", schema.CodeConst, "must be false: a refused call has no output")
	case result["structuredContent"] == nil:
		return nil, refusal("/structuredContent", schema.CodeRequired, "is required")
	case !isList(result["content"]) || jsonx.Unmarshal(result["content"], &blocks) != nil:
		return nil, refusal("/content", schema.CodeType, "must be a list of content blocks")
	}
	output, err := normalize(result["structuredContent"])
	if err != nil {
		return nil, under("/structuredContent", err)
	}
	if images != nil {
		err = images(output, blocks)
	}
	return output, err
}

func (t tool) checkImages(output []byte, blocks []block) error {
	if t.family != modelFamily || members(output)["review"] == nil {
		if slices.ContainsFunc(blocks, block.isImage) {
			return refusal("/content", schema.CodeForbidden, "must have no image, since the output has no review")
		}
		return nil
	}
	previews, err := decodePreviews(blocks)
	if err != nil {
		return under("/content", err)
	}
	_, err = model.ReviewResult(t.Name(), output, previews)
	return err
}

// decodePreviews returns the four images, which a review expects in first place.
func decodePreviews(blocks []block) (review.Images, error) {
	var encoded [4]review.EncodedImage
	if len(blocks) < len(encoded) {
		return review.Images{}, refusal("", schema.CodeMinItems, "must start with the four images of the review")
	}
	var f schema.Faults
	for i, b := range blocks {
		f.InItem("", i, func() {
			switch {
			case i >= len(encoded):
				f.Check(!b.isImage(), "/type", schema.CodeForbidden, "must not be image: a review has four")
			case !b.isImage():
				f.Add("/type", schema.CodeConst, "must be image: the four images of the review come first")
			default:
				f.Check(b.MIMEType == review.MIMEType, "/mimeType", schema.CodeConst, "must be "+review.MIMEType)
				encoded[i] = review.EncodedImage{Kind: contracts.ViewKinds()[i], Data: b.Data}
			}
		})
	}
	if err := f.Err(); err != nil {
		return review.Images{}, err
	}
	return review.DecodePreviews(encoded)
}
