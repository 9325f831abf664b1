package gltf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A place is where the elements of an accessor, or of its sparse part, lie.
type place struct {
	BufferView    *integer
	ByteOffset    integer
	ComponentType integer
}

type accessor struct {
	place
	Type       string
	Count      integer
	Normalized bool
	Sparse     *struct {
		Count           integer
		Indices, Values place
	}
}

// The component types of glTF.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

// A component is a type of number in a buffer.
type component struct {
	size int
	one  float64 // the value that stands for 1 in a normalized accessor
	read func([]byte) float64
}

var (
	le         = binary.LittleEndian
	components = map[integer]component{
		typeInt8:    {1, math.MaxInt8, func(b []byte) float64 { return float64(int8(b[0])) }},
		typeUint8:   {1, math.MaxUint8, func(b []byte) float64 { return float64(b[0]) }},
		typeInt16:   {2, math.MaxInt16, func(b []byte) float64 { return float64(int16(le.Uint16(b))) }},
		typeUint16:  {2, math.MaxUint16, func(b []byte) float64 { return float64(le.Uint16(b)) }},
		typeUint32:  {4, math.MaxUint32, func(b []byte) float64 { return float64(le.Uint32(b)) }},
		typeFloat32: {4, 1, func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }},
	}
	widths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

// floats returns the numbers of an accessor, or nil if i is. The accessor must
// have one of those types, and count elements unless that is anyCount.
func (r *reader) floats(i *integer, count int, types ...string) ([]float32, error) {
	if i == nil {
		return nil, nil
	}
	a, err := at(r.Accessors, *i, "accessor")
	if err != nil {
		return nil, err
	}
	if !slices.Contains(types, a.Type) || count != anyCount && count != int(a.Count) {
		return nil, fmt.Errorf("accessor %d has the wrong type or count for its use", *i)
	}
	if r.floatsOf[a] == nil {
		if r.floatsOf[a], err = decode[float32](r, a); err != nil {
			return nil, fmt.Errorf("accessor %d %w", *i, err)
		}
	}
	return r.floatsOf[a], nil
}

const anyCount = -1

// indices returns the whole numbers of a, each of which must be below limit.
func (r *reader) indices(a *accessor, limit int) ([]uint32, error) {
	unsigned := a.ComponentType == typeUint8 || a.ComponentType == typeUint16 || a.ComponentType == typeUint32
	if a.Type != "SCALAR" || !unsigned || a.Normalized {
		return nil, errors.New("has indices that are not unsigned integers")
	}
	list, err := decode[uint32](r, a)
	if err == nil && len(list) > 0 && int(slices.Max(list)) >= limit {
		return nil, errors.New("has an index past the end of its data")
	}
	return list, err
}

func decode[T float32 | uint32](r *reader, a *accessor) ([]T, error) {
	width := widths[a.Type]
	c, ok := components[a.ComponentType]
	if !ok {
		return nil, errors.New("has an unknown component type")
	}
	if err := r.numbers.spend(int(a.Count) * width); err != nil {
		return nil, err
	}
	var data []byte
	var stride int
	if a.BufferView != nil {
		var err error
		if data, stride, err = r.locate(a.place, int(a.Count), width*c.size); err != nil {
			return nil, err
		}
	}
	out := make([]T, int(a.Count)*width) // zeros, if there is no buffer view
	for i := 0; data != nil && i < int(a.Count); i++ {
		for j := range width {
			x := c.read(data[i*stride+j*c.size:])
			if a.Normalized {
				x = max(x/c.one, -1)
			}
			out[i*width+j] = T(x)
		}
	}
	if a.Sparse == nil {
		return out, nil
	}
	return out, patch(r, a, out)
}

// patch puts the sparse elements of a in their places.
func patch[T float32 | uint32](r *reader, a *accessor, out []T) error {
	s, width := a.Sparse, widths[a.Type]
	where, err := r.indices(&accessor{place: s.Indices, Type: "SCALAR", Count: s.Count}, int(a.Count))
	if err != nil {
		return err
	}
	s.Values.ComponentType = a.ComponentType
	values, err := decode[T](r, &accessor{place: s.Values, Type: a.Type, Count: s.Count, Normalized: a.Normalized})
	if err != nil {
		return err
	}
	for i, element := range where {
		copy(out[int(element)*width:], values[i*width:][:width])
	}
	return nil
}

// locate returns the bytes of count elements of that size, and how far apart they are.
func (r *reader) locate(p place, count, size int) (data []byte, stride int, err error) {
	if data, stride, err = r.view(*p.BufferView); err != nil {
		return nil, 0, err
	}
	if stride == 0 {
		stride = size
	}
	if stride < size || int(p.ByteOffset)+max(0, (count-1)*stride+size) > len(data) {
		return nil, 0, errors.New("reaches past its buffer view")
	}
	return data[p.ByteOffset:], stride, nil
}
