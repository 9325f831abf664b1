package gltf

import (
	"cmp"
	"errors"
	"fmt"
)

type node struct {
	Children    []integer
	Mesh, Skin  *integer
	Weights     []float64
	Matrix      *[16]float64
	Translation Vec
	Rotation    [4]float64 // all zero, when absent, turns nothing
	Scale       *Vec
	Extensions  struct {
		Instancing *struct {
			Attributes struct{ Translation, Rotation, Scale *integer }
		} `json:"EXT_mesh_gpu_instancing"`
	}

	isChild, inScene bool
	world            Matrix
}

func (n *node) local() Matrix {
	switch {
	case n.Matrix != nil:
		return fromColumns(n.Matrix[:])
	case n.Scale != nil:
		return compose(n.Translation, n.Rotation, *n.Scale)
	}
	return compose(n.Translation, n.Rotation, Vec{1, 1, 1})
}

// readScene adds the parts of the default scene to the model. That is the first
// scene if none is named, and all the nodes if there are no scenes.
func (r *reader) readScene() error {
	nodes, err := r.parentsFirst()
	if err != nil {
		return err
	}
	if len(r.Scenes) > 0 {
		scene, err := at(r.Scenes, r.Scene, "scene")
		if err != nil {
			return err
		}
		for _, i := range scene.Nodes {
			n, err := at(r.Nodes, i, "node")
			if err != nil {
				return err
			}
			n.inScene = true
		}
	}
	for _, n := range nodes {
		if !n.isChild {
			n.world, n.inScene = n.local(), n.inScene || len(r.Scenes) == 0
		}
		for _, i := range n.Children {
			child := r.Nodes[i]
			child.world, child.inScene = n.world.Mul(child.local()), child.inScene || n.inScene
		}
	}
	for _, n := range nodes {
		if n.inScene && n.Mesh != nil {
			if err := r.addMesh(n); err != nil {
				return err
			}
		}
	}
	return nil
}

// parentsFirst orders the nodes. glTF requires them to form trees, which also
// keeps a small file from describing an endless or an enormous scene.
func (r *reader) parentsFirst() ([]*node, error) {
	for _, n := range r.Nodes {
		if n == nil {
			return nil, errors.New("has a node that is null")
		}
		for _, i := range n.Children {
			child, err := at(r.Nodes, i, "node")
			if err != nil {
				return nil, err
			}
			if child.isChild {
				return nil, fmt.Errorf("node %d has more than one parent", i)
			}
			child.isChild = true
		}
	}
	var order []*node
	for _, n := range r.Nodes {
		if !n.isChild {
			order = append(order, n)
		}
	}
	for next := 0; next < len(order); next++ {
		for _, i := range order[next].Children {
			order = append(order, r.Nodes[i])
		}
	}
	if len(order) < len(r.Nodes) {
		return nil, errors.New("has a node that is its own ancestor")
	}
	return order, nil
}

func (r *reader) addMesh(n *node) error {
	m, err := at(r.Meshes, *n.Mesh, "mesh")
	if err != nil {
		return err
	}
	places, err := r.instances(n)
	if err != nil {
		return err
	}
	if err := r.parts.spend(max(1, len(places)) * max(1, len(m.Primitives))); err != nil {
		return err
	}
	for _, p := range m.Primitives {
		part, err := r.posed(n, m, p)
		if err != nil {
			return fmt.Errorf("mesh %d: %w", *n.Mesh, err)
		}
		if len(part.Indices) == 0 {
			continue
		}
		if r.model.Triangles += len(places) * len(part.Indices) / 3; r.model.Triangles > maxTriangles {
			return errTriangles
		}
		for _, part.Transform = range places {
			r.model.Parts = append(r.model.Parts, part)
		}
	}
	return nil
}

var errTriangles = fmt.Errorf("has more than %d triangles", maxTriangles)

// instances returns each place where the mesh of n stands.
func (r *reader) instances(n *node) ([]Matrix, error) {
	if n.Skin != nil {
		return []Matrix{Identity}, nil // its joints alone place it
	}
	if n.Extensions.Instancing == nil {
		return []Matrix{n.world}, nil
	}
	attributes := n.Extensions.Instancing.Attributes
	moves, err1 := r.floats(attributes.Translation, anyCount, "VEC3")
	turns, err2 := r.floats(attributes.Rotation, anyCount, "VEC4")
	scales, err3 := r.floats(attributes.Scale, anyCount, "VEC3")
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	count := max(len(moves)/3, len(turns)/4, len(scales)/3)
	if count > r.parts.left {
		return nil, r.parts.spend(count)
	}
	places := make([]Matrix, count)
	for i := range places {
		move, turn, scale := Vec{}, [4]float64{}, Vec{1, 1, 1}
		if 3*i < len(moves) {
			move = VecAt(moves, uint32(i))
		}
		for j := 0; j < 4 && 4*i < len(turns); j++ {
			turn[j] = float64(turns[4*i+j])
		}
		if 3*i < len(scales) {
			scale = VecAt(scales, uint32(i))
		}
		places[i] = n.world.Mul(compose(move, turn, scale))
	}
	return places, nil
}
