package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

type skin struct {
	Joints              []integer
	InverseBindMatrices *integer
}

// posed returns the triangles of p as the node n shows them when no animation
// runs: with the default weights of its morph targets, and bent by its skin.
func (r *reader) posed(n *node, m *mesh, p *primitive) (part Part, err error) {
	if p == nil {
		return Part{}, errors.New("has a primitive that is null")
	}
	if p.part == nil {
		if p.part, err = r.readPrimitive(p); err != nil {
			return Part{}, err
		}
	}
	if part = *p.part; len(part.Indices) == 0 {
		return part, nil
	}
	weights := n.Weights
	if weights == nil {
		weights = m.Weights
	}
	if err := r.morph(&part, p, weights[:min(len(weights), len(p.Targets))]); err != nil || n.Skin == nil {
		return part, err
	}
	joints, err := r.joints(*n.Skin)
	if err != nil {
		return Part{}, err
	}
	err = r.bend(&part, p, joints)
	return part, err
}

func (r *reader) morph(part *Part, p *primitive, weights []float64) error {
	if err := r.numbers.spend(len(weights)); err != nil {
		return err
	}
	for i, weight := range weights {
		if target := p.Targets[i]; weight != 0 && target != nil {
			if err := cmp.Or(r.shift(&part.Positions, target.Position, weight), r.shift(&part.Normals, target.Normal, weight)); err != nil {
				return err
			}
		}
	}
	return nil
}

// shift replaces a list of vectors by one with a share of an accessor added.
func (r *reader) shift(list *[]float32, by *integer, weight float64) error {
	if by == nil || *list == nil {
		return nil
	}
	deltas, err := r.floats(by, len(*list)/3, "VEC3")
	if err := cmp.Or(err, r.numbers.spend(len(*list))); err != nil {
		return err
	}
	*list = slices.Clone(*list)
	for i, delta := range deltas {
		(*list)[i] += float32(weight) * delta
	}
	return nil
}

// joints returns how each joint of a skin moves the vertices bound to it.
func (r *reader) joints(i integer) ([]Matrix, error) {
	s, err := at(r.Skins, i, "skin")
	if err != nil {
		return nil, err
	}
	binds, err := r.floats(s.InverseBindMatrices, anyCount, "MAT4")
	if err := cmp.Or(err, r.numbers.spend(24*len(s.Joints))); err != nil {
		return nil, err
	}
	joints := make([]Matrix, len(s.Joints))
	for j, index := range s.Joints {
		n, err := at(r.Nodes, index, "node")
		if err != nil {
			return nil, err
		}
		if joints[j] = n.world; 16*j < len(binds) {
			joints[j] = n.world.Mul(fromColumns(binds[16*j:]))
		}
	}
	return joints, nil
}

func (r *reader) bend(part *Part, p *primitive, joints []Matrix) error {
	count := len(part.Positions) / 3
	var positions, normals []float32
	for set := 0; ; set++ {
		bound, err1 := r.floats(p.Attributes[fmt.Sprint("JOINTS_", set)], count, "VEC4")
		weights, err2 := r.floats(p.Attributes[fmt.Sprint("WEIGHTS_", set)], count, "VEC4")
		if err := cmp.Or(err1, err2); err != nil {
			return err
		}
		if bound == nil || weights == nil {
			break
		}
		if err := r.numbers.spend(6 * count); err != nil {
			return err
		}
		if set == 0 {
			positions, normals = make([]float32, len(part.Positions)), make([]float32, len(part.Normals))
		}
		for i, weight := range weights {
			if weight == 0 {
				continue
			}
			if !(bound[i] >= 0 && int(min(bound[i], 1<<24)) < len(joints)) {
				return errors.New("has a vertex bound to a joint that does not exist")
			}
			joint, vertex := &joints[int(bound[i])], uint32(i/4)
			accumulate(positions, vertex, joint.Point(VecAt(part.Positions, vertex)), weight)
			if part.Normals != nil {
				accumulate(normals, vertex, joint.Direction(VecAt(part.Normals, vertex)), weight)
			}
		}
	}
	if positions != nil {
		part.Positions = positions
	}
	if len(normals) > 0 {
		part.Normals = normals
	}
	return nil
}

func accumulate(list []float32, i uint32, v Vec, weight float32) {
	for axis, x := range v {
		list[3*int(i)+axis] += weight * float32(x)
	}
}
