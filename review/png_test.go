package review_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/review"
	"github.com/assetmcp/assetmcp/testdata/conformance"
)

var inflate = &review.PNGOptions{Inflate: true}

// TestPngSuite reads Willem van Schaik's test images, of which those whose names
// start with x are corrupt.
func TestPngSuite(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(conformance.Reference(t, "pngsuite"), "*.png"))
	require.NoError(t, err)
	counts := map[bool]int{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		valid := !strings.HasPrefix(filepath.Base(file), "x")
		counts[valid]++
		for _, opts := range []*review.PNGOptions{nil, inflate} {
			err := review.CheckPNG(data, opts)
			require.Equal(t, valid, err == nil, "%s: %v", filepath.Base(file), err)
		}
	}
	require.Equal(t, map[bool]int{true: 161, false: 14}, counts)
}

func chunk(kind string, data []byte) []byte {
	body := append([]byte(kind), data...)
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), body...), crc32.ChecksumIEEE(body))
}

func header(size uint32, depth, colour byte) []byte {
	return chunk("IHDR", append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, size), size), depth, colour, 0, 0, 0))
}

func file(chunks ...[]byte) []byte {
	return append([]byte("\x89PNG\r\n\x1a\n"), slices.Concat(chunks...)...)
}

func deflate(data []byte) []byte {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, zlib.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

var end = chunk("IEND", nil)

// black returns a valid image of that size, a multiple of 8, with any more chunks.
func black(size int, more ...[]byte) []byte {
	return file(header(uint32(size), 1, 0), chunk("IDAT", deflate(make([]byte, size*(1+size/8)))), slices.Concat(more...), end)
}

func TestCheckPNG(t *testing.T) {
	head, rows := header(2, 8, 0), deflate(make([]byte, 6))
	data, text, palette := chunk("IDAT", rows), chunk("tEXt", []byte("a\x00b")), chunk("PLTE", []byte{0, 0, 0})
	split := [][]byte{chunk("IDAT", rows[:3]), chunk("IDAT", nil), chunk("IDAT", rows[3:])}
	for _, valid := range [][]byte{file(head, data, end), file(head, text, slices.Concat(split...), text, end), file(header(2, 8, 3), palette, data, end)} {
		require.NoError(t, review.CheckPNG(valid, inflate))
	}
	for i, c := range []struct {
		data []byte
		want string
	}{
		{nil, "signature"},
		{file(head, data), "whole"},
		{file(head, []byte("\xff\xff\xff\xffIDAT1234")), "whole"},
		{file(head, data, end, []byte{0}), "nothing after"},
		{file(head, data, end[:11], []byte{0}), "checksum"},
		{file(text, head, data, end), "comes first"},
		{file(head, head, data, end), "comes first"},
		{file(chunk("IHDR", nil), data, end), "standard IHDR"},
		{file(header(0, 8, 0), data, end), "width and height"},
		{file(header(1<<31, 8, 0), data, end), "width and height"},
		{file(header(2, 4, 2), data, end), "bit depth"},
		{file(header(2, 8, 3), data, end), "with a palette"},
		{file(head, palette, data, end), "at most one palette"},
		{file(header(2, 8, 2), data, palette, end), "at most one palette"},
		{file(head, split[0], text, split[2], end), "consecutive"},
		{file(head, end), "image data before"},
		{file(head, chunk("acTL", make([]byte, 8)), data, end), "not animated"},
		{file(head, data, chunk("fcTL", make([]byte, 26)), end), "not animated"},
		{file(head, data, chunk("fdAT", rows), end), "not animated"},
		{file(head, chunk("ABCD", nil), data, end), "unknown type"},
		{file(head, chunk("ab1d", nil), data, end), "unknown type"},
	} {
		require.ErrorContains(t, review.CheckPNG(c.data, nil), c.want, i)
	}
	for name, pixels := range map[string][]byte{
		"not zlib": {1, 2, 3}, "short": deflate(make([]byte, 5)), "long": deflate(make([]byte, 7)),
		"bad filter": deflate([]byte{0, 0, 0, 5, 0, 0}), "bad checksum": append(slices.Clone(rows[:len(rows)-1]), ^rows[len(rows)-1]),
	} {
		image := file(head, chunk("IDAT", pixels), end)
		require.NoError(t, review.CheckPNG(image, nil), name)
		require.ErrorContains(t, review.CheckPNG(image, inflate), "inflates to exactly", name)
	}
}

func TestInflatingIsBounded(t *testing.T) {
	// Each flushed block is whole, so repeating one makes two gigabytes of zeros.
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	block := func() []byte {
		_, _ = w.Write(make([]byte, 1<<20))
		require.NoError(t, w.Flush())
		return bytes.Clone(stream.Next(stream.Len()))
	}
	bomb := chunk("IDAT", append(block(), bytes.Repeat(block(), 2048)...))

	for size, want := range map[uint32]string{512: "inflates to exactly", 46_000: "at most 16,777,216 pixels"} {
		image := file(header(size, 8, 0), bomb, end)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := review.CheckPNG(image, inflate)
		runtime.ReadMemStats(&after)
		require.ErrorContains(t, err, want)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(3*len(image)))
	}
	require.NoError(t, review.CheckPNG(black(4096), inflate))
}

// emptyBlocks are DEFLATE blocks that yield nothing, and end on a whole byte.
var emptyBlocks = map[string]string{
	"stored":  "\x00\x00\x00\xff\xff",
	"fixed":   "\x02\x08\x20\x80\x00",
	"dynamic": "\x04\xc0\x81\x00\x00\x00\x00\x00\x90\xff\x6b\x10\x00\x07\x02\x00\x00\x00\x00\x40\xfe\xaf\x41\x00\x1c\x08\x00\x00\x00\x00\x00\xf9\xbf\x06\x01\x70\x20\x00\x00\x00\x00\x00\xe4\xff\x1a",
}

// withPadding returns a black image of 1024 by 1024 pixels at 64 bits, with the
// padding after each of its rows.
func withPadding(padding []byte) []byte {
	var stream bytes.Buffer
	w, _ := zlib.NewWriterLevel(&stream, zlib.BestSpeed)
	for range 1024 {
		_, _ = w.Write(make([]byte, 1+1024*8))
		_ = w.Flush()
		stream.Write(padding)
	}
	_ = w.Close()
	return file(header(1024, 16, 6), chunk("IDAT", stream.Bytes()), end)
}

func TestEmptyBlocksAreRefused(t *testing.T) {
	for name, block := range emptyBlocks {
		require.NoError(t, review.CheckOriginal(withPadding([]byte(block)), inflate), name)
		// Still smaller than the pixels, and never long without output.
		image := withPadding(bytes.Repeat([]byte(block), 2000/len(block)))
		require.ErrorContains(t, review.CheckOriginal(image, inflate), "far more blocks", name)
	}
}

func BenchmarkEmptyBlocks(b *testing.B) {
	block := emptyBlocks["dynamic"]
	image := withPadding(bytes.Repeat([]byte(block), 16_000/len(block)))
	for b.Loop() {
		require.ErrorContains(b, review.CheckOriginal(image, inflate), "far more blocks")
	}
}

// Only a large stream has its blocks counted, so these images are noisy.
func TestHonestStreamsInflate(t *testing.T) {
	const size, rowLength = 256, 1 + 256*4
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]byte, size*rowLength)
	for i := 0; i < len(rows); i++ {
		if rows[i] = byte(random.IntN(1 + random.IntN(256))); random.IntN(100) == 0 && i > 0 {
			from := max(0, i-1-random.IntN(1<<random.IntN(16)))
			for n := random.IntN(1 << random.IntN(10)); n > 0 && i < len(rows)-1; n-- {
				rows[i], i, from = rows[from], i+1, from+1
			}
		}
	}
	for y := range size {
		rows[y*rowLength] = 0
	}
	for _, level := range []int{zlib.NoCompression, zlib.HuffmanOnly, zlib.BestSpeed, zlib.BestCompression} {
		for _, flushEvery := range []int{127, rowLength, len(rows)} {
			var stream bytes.Buffer
			w, _ := zlib.NewWriterLevel(&stream, level)
			for part := range slices.Chunk(rows, flushEvery) {
				_, _ = w.Write(part)
				_ = w.Flush()
			}
			require.NoError(t, w.Close())
			image := func(data []byte) []byte { return file(header(size, 8, 6), chunk("IDAT", data), end) }
			require.Greater(t, stream.Len(), 1<<16)
			require.NoError(t, review.CheckPNG(image(stream.Bytes()), inflate), "level %d", level)

			require.Error(t, review.CheckPNG(image(stream.Bytes()[:stream.Len()-20]), inflate))
			_, _ = rand.NewChaCha8([32]byte{byte(level), byte(flushEvery)}).Read(stream.Bytes()[3:40])
			require.Error(t, review.CheckPNG(image(stream.Bytes()), inflate))
		}
	}
}

// FuzzPNG frames the chunks itself, since a fuzzer never finds a checksum.
func FuzzPNG(f *testing.F) {
	f.Add([]byte{0, 0, 0, 2, 0, 0, 0, 2, 8, 0, 0, 0, 0}, "tEXt", []byte("a"), make([]byte, 6))
	f.Add([]byte{0, 0, 0, 1, 0, 0, 0, 1, 1, 3, 0, 0, 1}, "PLTE", []byte{1, 2, 3}, make([]byte, 2))
	f.Fuzz(func(t *testing.T, head []byte, kind string, other, pixels []byte) {
		require.Error(t, review.CheckPNG(file(other), inflate), "a checksum was guessed")
		image := file(chunk("IHDR", head), chunk(kind, other), chunk("IDAT", deflate(pixels)), end)
		// What we inflate, image/png can show. It also reads tRNS, which we do not.
		if review.CheckPNG(image, inflate) == nil && kind != "tRNS" {
			_, err := png.Decode(bytes.NewReader(image))
			require.NoError(t, err)
		}
	})
}
