package gltf

import (
	"cmp"
	"errors"
	"fmt"
)

type mesh struct {
	Primitives []*primitive
	Weights    []float64
}

type primitive struct {
	Attributes attributes
	Targets    []*struct{ Position, Normal *integer }
	Indices    *integer
	Material   *integer
	Mode       *integer

	part *Part // once it has been read
}

type attributes map[string]*integer

// The modes of a primitive. Those below are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// readPrimitive returns the triangles of p, not yet posed or placed.
func (r *reader) readPrimitive(p *primitive) (*Part, error) {
	mode := *cmp.Or(p.Mode, new(integer(modeTriangles)))
	if mode > modeFan {
		return nil, errors.New("has a primitive of an unknown mode")
	}
	if mode < modeTriangles {
		r.model.HasLines = true
		return &Part{}, nil
	}
	positions, err := r.floats(p.Attributes["POSITION"], anyCount, "VEC3")
	if err != nil || positions == nil {
		return &Part{}, err
	}
	part, count := &Part{Positions: positions}, len(positions)/3
	if part.Material, err = r.material(p.Material); err != nil {
		return nil, err
	}
	var errs [4]error
	part.Indices, errs[0] = r.triangles(p.Indices, mode, count)
	part.Normals, errs[1] = r.floats(p.Attributes["NORMAL"], count, "VEC3")
	part.Colors, errs[2] = r.floats(p.Attributes["COLOR_0"], count, "VEC3", "VEC4")
	if texture := part.Material.Texture; texture != nil {
		part.UVs, errs[3] = r.floats(p.Attributes[fmt.Sprint("TEXCOORD_", texture.uvSet)], count, "VEC2")
	}
	return part, cmp.Or(errs[:]...)
}

// triangles returns three vertices for each triangle of a primitive.
func (r *reader) triangles(indices *integer, mode integer, vertices int) ([]uint32, error) {
	order, err := r.vertexOrder(indices, vertices)
	if err != nil || mode == modeTriangles {
		return order[:len(order)/3*3], err
	}
	count := max(0, len(order)-2)
	if count > maxTriangles {
		return nil, errTriangles
	}
	list := make([]uint32, 0, 3*count)
	for i := range count {
		if mode == modeStrip {
			list = append(list, order[i], order[i+1+i%2], order[i+2-i%2])
		} else {
			list = append(list, order[i+1], order[i+2], order[0])
		}
	}
	return list, nil
}

func (r *reader) vertexOrder(indices *integer, vertices int) ([]uint32, error) {
	if indices != nil {
		a, err := at(r.Accessors, *indices, "accessor")
		if err != nil {
			return nil, err
		}
		if a.Count/3 > maxTriangles {
			return nil, errTriangles
		}
		return r.indices(a, vertices)
	}
	if vertices/3 > maxTriangles {
		return nil, errTriangles
	}
	order := make([]uint32, vertices)
	for i := range order {
		order[i] = uint32(i)
	}
	return order, r.numbers.spend(vertices)
}
