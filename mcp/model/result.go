package model

import (
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/review"
)

// A reviewed output may have a review, and then comes with its four previews.
type reviewed interface{ envelope() *review.Envelope }

func (o SearchOutput) envelope() *review.Envelope     { return o.Review }
func (o ResolutionOutput) envelope() *review.Envelope { return o.Review }

// Result normalizes o and returns it as a tool result. If it has a review, the
// content is the four previews, checked against it; if not, they are ignored.
func (o SearchOutput) Result(previews review.Images) (mcp.Result, error) {
	o, err := schema.Normalize(o)
	return result(o, previews, err)
}

// Result is like [SearchOutput.Result].
func (o ResolutionOutput) Result(previews review.Images) (mcp.Result, error) {
	o, err := schema.Normalize(o)
	return result(o, previews, err)
}

// ReviewResult is the Result method for an output that is still JSON, such as a
// stored or captured one. The named tool must be one that gives reviews, and the
// output must have one. For previews in base64, see [review.DecodePreviews].
//
// A refusal is a [*schema.Error], with faults in the previews under /content.
func ReviewResult(tool string, output []byte, previews review.Images) (mcp.Result, error) {
	switch tool {
	case ToolSearch:
		return parseResult[SearchOutput](output, previews)
	case ToolResolve, ToolGet, ToolConfirm, ToolRetry:
		return parseResult[ResolutionOutput](output, previews)
	}
	var f schema.Faults
	f.Add("", schema.CodeForbidden, "must be the output of a tool that gives reviews")
	return mcp.Result{}, f.Err()
}

func parseResult[Out reviewed](output []byte, previews review.Images) (mcp.Result, error) {
	out, err := schema.Parse[Out](output)
	if err == nil && out.envelope() == nil {
		err = &schema.Error{Faults: []schema.Fault{{Path: "/review", Code: schema.CodeRequired, Rule: "is required beside images"}}}
	}
	return result(out, previews, err)
}

// result builds the result for out, unless getting out gave an error.
func result[Out reviewed](out Out, previews review.Images, err error) (mcp.Result, error) {
	var images []mcp.Content
	if err == nil && out.envelope() != nil {
		images, err = imageBlocks(out.envelope(), previews, nil)
	}
	if err != nil {
		return mcp.Result{}, err
	}
	output, err := schema.Marshal(out)
	if err != nil {
		return mcp.Result{}, err
	}
	return mcp.NewResult(output, images...), nil
}

func imageBlocks(e *review.Envelope, previews review.Images, opts *review.PNGOptions) ([]mcp.Content, error) {
	var f schema.Faults
	if f.Include("/content", e.CheckPreviews(previews, opts)); f.Err() != nil {
		return nil, f.Err()
	}
	blocks := make([]mcp.Content, len(previews))
	for i, data := range previews {
		blocks[i] = mcp.Content{Type: mcp.ContentImage, Data: data, MIMEType: review.MIMEType}
	}
	return blocks, nil
}
