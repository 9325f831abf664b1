package model_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/mcp/mcptest"
	"github.com/assetmcp/assetmcp/mcp/model"
	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

func BenchmarkParse(b *testing.B) {
	conformance.BenchmarkParse[model.ResolveInput](b, "resolve-input")
	conformance.BenchmarkParse[model.SearchOutput](b, "search-output")
	conformance.BenchmarkParse[model.ResolutionOutput](b, "resolution-output")
}

// BenchmarkReview builds a checked result from four previews in base64. The floor
// is what nobody can avoid: decoding and hashing them.
func BenchmarkReview(b *testing.B) {
	out, _ := mcptest.ResolutionOutput()
	var encoded [4]review.EncodedImage
	for i, kind := range contracts.ViewKinds() {
		data := grainyPreview(b, uint64(i))
		require.InDelta(b, 300_000, len(data), 30_000)
		out.Review.Views[i].Preview.SHA256 = contracts.HashOf(data)
		encoded[i] = review.EncodedImage{Kind: kind, Data: base64.StdEncoding.EncodeToString(data)}
	}
	b.Run("assetmcp", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			previews, err := review.DecodePreviews(encoded)
			if err == nil {
				_, err = out.Result(previews)
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("floor", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			for _, e := range encoded {
				data, err := base64.StdEncoding.DecodeString(e.Data)
				if err != nil {
					b.Fatal(err)
				}
				sha256.Sum256(data)
			}
		}
	})
}

// grainyPreview returns a gradient with enough noise to compress like a texture.
func grainyPreview(b *testing.B, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	m := image.NewRGBA(image.Rect(0, 0, review.PreviewSize, review.PreviewSize))
	for i := range m.Pix {
		if m.Pix[i] = uint8(i>>13 + random.IntN(4)); i%4 == 3 {
			m.Pix[i] = 0xff
		}
	}
	var file bytes.Buffer
	require.NoError(b, png.Encode(&file, m))
	return file.Bytes()
}
