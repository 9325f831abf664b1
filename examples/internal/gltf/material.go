package gltf

import (
	"cmp"
	"errors"
	"math"
)

// A Material is the base colour of a surface.
type Material struct {
	Color       [4]float64 // linear red, green, blue and alpha
	Texture     *Texture   // multiplies Color; may be nil
	Blend       bool       // whether what lies behind shows through
	Cutoff      float64    // an alpha below this is not drawn
	DoubleSided bool
	Unlit       bool
}

// A Texture is an image and how it is laid on a surface.
type Texture struct {
	Image        *Image
	Transform    Matrix // of the point (u, v, 0)
	WrapU, WrapV Wrap
	Nearest      bool // whether it is magnified as hard squares, like pixel art

	uvSet integer
}

// A Wrap says what lies past the edge of a texture. Any other value repeats it.
type Wrap int

// The wrap modes that do not simply repeat.
const (
	Clamp  Wrap = 33071
	Mirror Wrap = 33648
)

type material struct {
	PBRMetallicRoughness struct {
		BaseColorFactor  *[4]float64
		BaseColorTexture *textureUse
	}
	AlphaMode   string
	AlphaCutoff *float64
	DoubleSided bool
	Extensions  struct {
		Unlit      *struct{} `json:"KHR_materials_unlit"`
		Glossiness *struct {
			DiffuseFactor  *[4]float64
			DiffuseTexture *textureUse
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}

	read *Material
}

type textureUse struct {
	Index, TexCoord integer
	Extensions      struct {
		Transform struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
			TexCoord *integer
		} `json:"KHR_texture_transform"`
	}
}

type texture struct{ Source, Sampler *integer }

type sampler struct{ MagFilter, WrapS, WrapT integer }

var white = [4]float64{1, 1, 1, 1}

func (r *reader) material(i *integer) (*Material, error) {
	if i == nil {
		return &Material{Color: white}, nil
	}
	m, err := at(r.Materials, *i, "material")
	if err != nil {
		return nil, err
	}
	if m.read != nil {
		return m.read, nil
	}
	color, use := m.PBRMetallicRoughness.BaseColorFactor, m.PBRMetallicRoughness.BaseColorTexture
	if g := m.Extensions.Glossiness; g != nil {
		color, use = g.DiffuseFactor, g.DiffuseTexture
	}
	m.read = &Material{Color: *cmp.Or(color, &white), Blend: m.AlphaMode == "BLEND", DoubleSided: m.DoubleSided, Unlit: m.Extensions.Unlit != nil}
	if m.AlphaMode == "MASK" {
		m.read.Cutoff = *cmp.Or(m.AlphaCutoff, new(0.5))
	}
	if use != nil {
		m.read.Texture, err = r.texture(use)
	}
	return m.read, err
}

func (r *reader) texture(use *textureUse) (*Texture, error) {
	t, err := at(r.Textures, use.Index, "texture")
	if err != nil {
		return nil, err
	}
	if t.Source == nil {
		return nil, errors.New("has a base colour texture without a PNG or JPEG image")
	}
	s := new(sampler)
	if t.Sampler != nil {
		if s, err = at(r.Samplers, *t.Sampler, "sampler"); err != nil {
			return nil, err
		}
	}
	img, err := r.image(*t.Source)
	if err != nil {
		return nil, err
	}
	const nearest = 9728
	x := use.Extensions.Transform
	scale := cmp.Or(x.Scale, &[2]float64{1, 1})
	sin, cos := math.Sincos(x.Rotation)
	return &Texture{
		Image:     img,
		Transform: Matrix{Vec{cos, -sin}.Scale(scale[0]), Vec{sin, cos}.Scale(scale[1]), {}, {x.Offset[0], x.Offset[1]}},
		WrapU:     Wrap(s.WrapS), WrapV: Wrap(s.WrapT),
		Nearest: s.MagFilter == nearest,
		uvSet:   *cmp.Or(x.TexCoord, &use.TexCoord),
	}, nil
}
