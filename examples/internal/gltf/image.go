package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // glTF's two image formats
	_ "image/png"
)

// keptSide is the longest side that is kept of an image; a view shows no more.
const keptSide = 1024

// An Image is a texture's pixels.
type Image struct {
	Width, Height int
	Pix           []byte // rows of sRGB red, green and blue, and alpha

	half *Image
}

// Half returns the image at half its size. It is not safe for concurrent use.
func (m *Image) Half() *Image {
	if m.half != nil {
		return m.half
	}
	w, h := max(1, m.Width/2), max(1, m.Height/2)
	m.half = &Image{Width: w, Height: h, Pix: make([]byte, 4*w*h)}
	for y := range h {
		upper, lower := m.Pix[4*m.Width*2*y:], m.Pix[4*m.Width*min(2*y+1, m.Height-1):]
		for x := range w {
			left, right := 4*2*x, 4*min(2*x+1, m.Width-1)
			for c := range 4 {
				sum := int(upper[left+c]) + int(upper[right+c]) + int(lower[left+c]) + int(lower[right+c])
				m.half.Pix[4*(y*w+x)+c] = byte((sum + 2) / 4)
			}
		}
	}
	return m.half
}

type picture struct {
	URI        string
	BufferView *integer

	data   []byte
	pixels int // 0 unless it is a PNG or a JPEG
	read   *Image
}

// measureImages reads the header of every image, whatever it is used for.
func (r *reader) measureImages() (err error) {
	m := r.model
	seen := map[*byte]bool{} // several images may name one file
	for i, p := range r.Images {
		switch {
		case p != nil && p.BufferView != nil:
			p.data, _, err = r.view(*p.BufferView)
		case p != nil && p.URI != "":
			p.data, err = r.load(p.URI)
		}
		if err != nil {
			return err
		}
		if p == nil || len(p.data) == 0 {
			return fmt.Errorf("image %d is empty", i)
		}
		if !seen[&p.data[0]] {
			seen[&p.data[0]] = true
			m.TextureBytes += len(p.data)
		}
		if m.TextureBytes > maxTextureBytes {
			return fmt.Errorf("has more than %d MiB of textures", maxTextureBytes>>20)
		}
		if err := r.measureImage(p); err != nil {
			return fmt.Errorf("image %d %w", i, err)
		}
	}
	if m.TextureBytes = min(m.TextureBytes, m.Bytes); m.MaxTexturePx == 0 && m.TextureBytes > 0 {
		return errors.New("has images, but none is a PNG or a JPEG")
	}
	return nil
}

func (r *reader) measureImage(p *picture) error {
	source := bytes.NewReader(p.data)
	header, _, err := image.DecodeConfig(source)
	if err := r.headers.spend(len(p.data) - source.Len()); err != nil {
		return err
	}
	if errors.Is(err, image.ErrFormat) {
		return nil // it may belong to an optional extension
	}
	side := max(header.Width, header.Height)
	if err != nil || header.Width == 0 || header.Height == 0 {
		return errors.New("is damaged")
	}
	if side > maxTexturePx {
		return fmt.Errorf("is %d by %d pixels, and the limit is %d", header.Width, header.Height, maxTexturePx)
	}
	p.pixels, r.model.MaxTexturePx = header.Width*header.Height, max(r.model.MaxTexturePx, side)
	return nil
}

// image decodes an image, the first time that it is asked for.
func (r *reader) image(i integer) (*Image, error) {
	p, err := at(r.Images, i, "image")
	switch {
	case err != nil:
		return nil, err
	case p.read != nil:
		return p.read, nil
	case p.pixels == 0:
		return nil, fmt.Errorf("image %d is neither a PNG nor a JPEG", i)
	}
	if err := cmp.Or(r.decoded.spend(max(p.pixels, len(p.data))), r.kept.spend(min(p.pixels, keptSide*keptSide))); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(p.data))
	if err != nil {
		return nil, fmt.Errorf("image %d is damaged", i)
	}
	p.read = &Image{Width: decoded.Bounds().Dx(), Height: decoded.Bounds().Dy(), Pix: pixelsOf(decoded)}
	for max(p.read.Width, p.read.Height) > keptSide {
		p.read = p.read.Half()
	}
	return p.read, nil
}

func pixelsOf(src image.Image) []byte {
	switch src := src.(type) {
	case *image.NRGBA:
		return src.Pix
	case *image.RGBA: // the decoders use it only for opaque images
		return src.Pix
	case *image.YCbCr, *image.Gray: // opaque too, and converted much faster to RGBA
		dst := image.NewRGBA(src.Bounds())
		draw.Draw(dst, dst.Rect, src, image.Point{}, draw.Src)
		return dst.Pix
	}
	dst := image.NewNRGBA(src.Bounds())
	draw.Draw(dst, dst.Rect, src, image.Point{}, draw.Src)
	return dst.Pix
}
