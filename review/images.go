package review

import (
	"encoding/base64"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// The format and limits of the images.
const (
	MIMEType         = "image/png"
	PreviewSize      = 512      // pixels along each edge
	OriginalSize     = 1024     // likewise
	MaxPreviewBytes  = 3 << 20  // 4,194,304 characters of base64
	MaxOriginalBytes = 16 << 20 // twice the largest such image, uncompressed
)

// Images are four PNG files, in the order of [contracts.ViewKinds].
type Images [4][]byte

// An EncodedImage is a preview in base64.
// Only Kind and Data need be set in Go.
type EncodedImage struct {
	Kind     contracts.ViewKind `json:"kind"`
	Data     string             `json:"data" minLength:"1" maxLength:"4194304"`
	MIMEType string             `json:"mimeType" const:"image/png"`
	Width    int                `json:"width" const:"512"`
	Height   int                `json:"height" const:"512"`
}

// DecodePreviews returns the bytes of four previews that come in view order.
//
// The base64 must be canonical, so that encoding the bytes gives it back: the
// standard alphabet, padded, with no line breaks. DecodePreviews does not look at the
// bytes; [Envelope.CheckPreviews] does.
func DecodePreviews(encoded [4]EncodedImage) (Images, error) {
	encoded, err := schema.Normalize(encoded)
	if err != nil {
		return Images{}, err
	}
	var images Images
	var f schema.Faults
	for i, kind := range contracts.ViewKinds() {
		data, err := base64.StdEncoding.Strict().DecodeString(encoded[i].Data)
		// Even the strict decoder skips line breaks; the length gives them away.
		canonical := err == nil && base64.StdEncoding.EncodedLen(len(data)) == len(encoded[i].Data)
		f.InItem("", i, func() {
			f.Check(encoded[i].Kind == kind, "/kind", schema.CodeOrder, "must follow the order front, left, top, isometric")
			f.Check(canonical, "/data", schema.CodeFormat, "must be padded standard base64, with nothing else in it")
		})
		images[i] = data
	}
	if err := f.Err(); err != nil {
		return Images{}, err
	}
	return images, nil
}

// CheckPreviews checks that each preview is a whole PNG of 512 by 512 pixels
// whose SHA-256 is that of its view. A fault's path is the preview's index.
func (e *Envelope) CheckPreviews(previews Images, opts *PNGOptions) error {
	var f schema.Faults
	for i, data := range previews {
		f.InItem("", i, func() {
			if err := checkPreview(data, opts); err != nil {
				f.Include("", err)
				return
			}
			f.Check(contracts.HashOf(data) == e.Views[i].Preview.SHA256, "", schema.CodeMismatch, "must have the sha256 of its view's preview")
		})
	}
	return f.Err()
}

func checkPreview(data []byte, opts *PNGOptions) error {
	return checkSquare(data, PreviewSize, MaxPreviewBytes, opts)
}

// CheckOriginal checks that data is a whole PNG of 1024 by 1024 pixels.
func CheckOriginal(data []byte, opts *PNGOptions) error {
	return checkSquare(data, OriginalSize, MaxOriginalBytes, opts)
}

func checkSquare(data []byte, size, maxBytes int, opts *PNGOptions) error {
	if len(data) > maxBytes {
		return refusal(schema.CodeSize, fmt.Sprintf("must have at most %d bytes", maxBytes))
	}
	return checkPNG(data, size, opts)
}
