package mcp

import "encoding/json"

// A Result is the protocol's answer to a tool call. The SDK adds resultType.
type Result struct {
	Content           []Content       `json:"content"`
	StructuredContent json.RawMessage `json:"structuredContent,omitempty"`
	IsError           bool            `json:"isError,omitzero"`
	Meta              *ResultMeta     `json:"_meta,omitzero"`

	// Refusal is what the text block of an error result says, for the host.
	Refusal *Error `json:"-"`

	// Question is set, and nothing else is, when the call needs an answer from the
	// user. The adapter sends it as an input-required result. See [Registry.Do].
	Question *Question `json:"-"`
}

// ResultMeta is the _meta of a refusal with a [Challenge].
type ResultMeta struct {
	Authenticate []string `json:"mcp/www_authenticate"`
}

// Content is a text block or an image block.
type Content struct {
	Type     ContentType `json:"type"`
	Text     string      `json:"text,omitzero"`
	Data     []byte      `json:"data,omitzero"` // base64 on the wire only
	MIMEType string      `json:"mimeType,omitzero"`
}

// A ContentType is the kind of a [Content] block.
type ContentType string

// The kinds of content.
const (
	ContentText  ContentType = "text"
	ContentImage ContentType = "image"
)

// NewResult returns a success whose structured content is the JSON object
// output. Its content is the images or, if there are none, output as text.
func NewResult(output json.RawMessage, images ...Content) Result {
	if len(images) == 0 {
		images = []Content{textBlock(output)}
	}
	return Result{Content: images, StructuredContent: output}
}

func textBlock(data []byte) Content { return Content{Type: ContentText, Text: string(data)} }

// ErrorResult returns the [Refusal] for a non-nil err, as JSON in one text block.
// It has no structured content, which clients would hold against the output schema.
func ErrorResult(err error) Result {
	refusal := Refusal(err)
	text, _ := refusal.MarshalJSON() // strings and a number cannot fail
	r := Result{Content: []Content{textBlock(text)}, IsError: true, Refusal: refusal}
	if refusal.Challenge != nil {
		r.Meta = &ResultMeta{Authenticate: []string{refusal.Challenge.metaValue()}}
	}
	return r
}
