package review

import (
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/review/internal/pngfile"
)

// PNGOptions say how closely a PNG is checked. Nil options mean the zero value.
type PNGOptions struct {
	// Inflate also decompresses the pixels, and never more of them than the
	// header allows. It makes a check ten or more times slower. Image data that
	// is padded with thousands of needless blocks is refused.
	Inflate bool
}

// CheckPNG checks the whole structure of a PNG file of any size: the signature,
// the header, the order and checksum of every chunk, and that nothing follows
// the last. It refuses an animated PNG, whose frames could show something other
// than the still image. A refusal is a [*schema.Error].
//
// An image of more than 16,777,216 pixels is refused rather than inflated.
func CheckPNG(data []byte, opts *PNGOptions) error { return checkPNG(data, 0, opts) }

// checkPNG also checks, unless size is 0, that the image is a square of that size.
func checkPNG(data []byte, size int, opts *PNGOptions) error {
	file, err := pngfile.Parse(data)
	if err == nil && size != 0 && (file.Width != size || file.Height != size) {
		return refusal(schema.CodeMismatch, fmt.Sprintf("must be %d by %d pixels", size, size))
	}
	if err == nil && opts != nil && opts.Inflate {
		err = file.Inflate()
	}
	if err != nil {
		return refusal(schema.CodeFormat, "must be a PNG file "+err.Error())
	}
	return nil
}

func refusal(code schema.Code, rule string) error {
	return &schema.Error{Faults: []schema.Fault{{Code: code, Rule: rule}}}
}
