package gltf

import "math"

// A Vec is a point or a direction. In glTF, Y is up and a model faces +Z.
type Vec [3]float64

// VecAt returns element i of a list that has three numbers to an element.
func VecAt(list []float32, i uint32) Vec {
	v := list[3*int(i):][:3]
	return Vec{float64(v[0]), float64(v[1]), float64(v[2])}
}

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Scale returns a times k.
func (a Vec) Scale(k float64) Vec { return Vec{a[0] * k, a[1] * k, a[2] * k} }

// Dot returns the dot product.
func (a Vec) Dot(b Vec) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// Cross returns the cross product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// Length returns the length of a.
func (a Vec) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a with a length of 1, or zero if it has no direction.
func (a Vec) Unit() Vec {
	if length := a.Length(); length > 0 && length <= math.MaxFloat64 {
		return a.Scale(1 / length)
	}
	return Vec{}
}

// A Matrix is an affine transform: where the three axes go, then the origin.
type Matrix [4]Vec

// Identity is the transform that changes nothing.
var Identity = Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

// Direction transforms v without moving it.
func (m *Matrix) Direction(v Vec) Vec {
	return Vec{
		m[0][0]*v[0] + m[1][0]*v[1] + m[2][0]*v[2],
		m[0][1]*v[0] + m[1][1]*v[1] + m[2][1]*v[2],
		m[0][2]*v[0] + m[1][2]*v[1] + m[2][2]*v[2],
	}
}

// Point transforms the point v.
func (m *Matrix) Point(v Vec) Vec { return m.Direction(v).Add(m[3]) }

// Mul returns the transform that applies n and then m.
func (m *Matrix) Mul(n Matrix) Matrix {
	return Matrix{m.Direction(n[0]), m.Direction(n[1]), m.Direction(n[2]), m.Point(n[3])}
}

// Mirrors reports whether m turns a left hand into a right one.
func (m *Matrix) Mirrors() bool { return m[0].Cross(m[1]).Dot(m[2]) < 0 }

// ForNormals returns the transform of normals that goes with m. It does not
// keep their length.
func (m *Matrix) ForNormals() Matrix {
	if m.Mirrors() {
		return Matrix{m[2].Cross(m[1]), m[0].Cross(m[2]), m[1].Cross(m[0])}
	}
	return Matrix{m[1].Cross(m[2]), m[2].Cross(m[0]), m[0].Cross(m[1])}
}

// fromColumns takes the sixteen numbers of a glTF matrix.
func fromColumns[T float32 | float64](numbers []T) (m Matrix) {
	for column := range m {
		for row := range 3 {
			m[column][row] = float64(numbers[4*column+row])
		}
	}
	return m
}

// compose returns the transform that scales, rotates by a quaternion, and moves.
func compose(translation Vec, rotation [4]float64, scale Vec) Matrix {
	x, y, z, w := rotation[0], rotation[1], rotation[2], rotation[3]
	k := 0.0
	if norm := x*x + y*y + z*z + w*w; norm > 0 {
		k = 2 / norm
	}
	return Matrix{
		Vec{1 - k*(y*y+z*z), k * (x*y + z*w), k * (x*z - y*w)}.Scale(scale[0]),
		Vec{k * (x*y - z*w), 1 - k*(x*x+z*z), k * (y*z + x*w)}.Scale(scale[1]),
		Vec{k * (x*z + y*w), k * (y*z - x*w), 1 - k*(x*x+y*y)}.Scale(scale[2]),
		translation,
	}
}
