package furniture

import (
	"math"

	"github.com/assetmcp/assetmcp/examples/internal/gltf"
)

type vec = gltf.Vec

// A finish is an sRGB colour, written 0xRRGGBB.
type finish uint32

func (f finish) material() *gltf.Material {
	linear := func(shift int) float64 { return math.Round(1e4*math.Pow(float64(f>>shift&0xff)/255, 2.2)) / 1e4 }
	return &gltf.Material{Color: [4]float64{linear(16), linear(8), linear(0), 1}}
}

// A workshop builds one model, with a part for each finish.
type workshop struct {
	parts  []gltf.Part
	partOf map[finish]int
	frame  gltf.Matrix // where new shapes go
}

// tilted builds shapes whose origin is at pivot, leaning back by that many degrees.
func (w *workshop) tilted(pivot vec, degrees float64, build func()) {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	w.frame = gltf.Matrix{{1, 0, 0}, {0, cos, -sin}, {0, sin, cos}, pivot}
	build()
	w.frame = gltf.Identity
}

// sheet adds a grid of vertices whose rows rise, and whose columns go around.
func (w *workshop) sheet(f finish, rows, columns int, vertex func(row, column int) (position, normal vec)) {
	if _, ok := w.partOf[f]; !ok {
		w.partOf[f] = len(w.parts)
		w.parts = append(w.parts, gltf.Part{Material: f.material()})
	}
	part := &w.parts[w.partOf[f]]
	first := len(part.Positions) / 3
	index := func(row, column int) uint32 { return uint32(first + row*columns + column%columns) }
	for row := range rows {
		for column := range columns {
			position, normal := vertex(row, column)
			position, normal = w.frame.Point(position), w.frame.Direction(normal).Unit()
			for axis := range 3 {
				part.Positions, part.Normals = append(part.Positions, float32(position[axis])), append(part.Normals, float32(normal[axis]))
			}
			if row > 0 {
				a, b, c, d := index(row-1, column), index(row-1, column+1), index(row, column+1), index(row, column)
				part.Indices = append(part.Indices, a, b, c, a, c, d)
			}
		}
	}
}

// box adds a box whose edges are rounded to that radius: a sphere, cut in
// eighths that are moved apart.
func (w *workshop) box(f finish, centre, size vec, radius float64) {
	steps := 2 // to a quarter turn
	if radius > 0.015 {
		steps = 5
	}
	angle := func(i int) float64 { return float64(i-i/(steps+1)) / float64(steps) * math.Pi / 2 }
	inner, rings := size.Scale(0.5).Sub(vec{radius, radius, radius}), 2*(steps+1)
	w.sheet(f, rings+2, 4*(steps+1), func(row, column int) (vec, vec) {
		ring := min(max(row-1, 0), rings-1)
		up, out := math.Sincos(angle(ring) - math.Pi/2)
		x, z := math.Sincos(angle(column))
		normal := vec{out * x, up, out * z}
		side := [4][2]float64{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}}[column/(steps+1)]
		corner := vec{side[0] * inner[0], float64(2*(ring/(steps+1))-1) * inner[1], side[1] * inner[2]}
		if ring != row-1 { // the first and last rows close the bottom and the top
			corner[0], corner[2] = 0, 0
		}
		return centre.Add(corner).Add(normal.Scale(radius)), normal
	})
}

// turned adds a shape made on a lathe. Its profile is pairs of a radius and a
// distance along the axis.
func (w *workshop) turned(f finish, base, axis vec, profile ...[2]float64) {
	y := axis.Unit()
	x := y.Cross(vec{0.01, 0.02, 1}).Unit()
	z := x.Cross(y)
	sides := 14
	for _, point := range profile {
		if point[0] > 0.05 {
			sides = 48
		}
	}
	for i := range len(profile) - 1 {
		from, to := profile[i], profile[i+1]
		w.sheet(f, 2, sides, func(row, column int) (vec, vec) {
			sin, cos := math.Sincos(2 * math.Pi * float64(column) / float64(sides))
			out, point := x.Scale(sin).Add(z.Scale(cos)), profile[i+row]
			return base.Add(out.Scale(point[0])).Add(y.Scale(point[1])), out.Scale(to[1] - from[1]).Add(y.Scale(from[0] - to[0]))
		})
	}
}

// rod adds a round rod between two points, with a radius for each end.
func (w *workshop) rod(f finish, from, to vec, fromRadius, toRadius float64) {
	length := to.Sub(from).Length()
	w.turned(f, from, to.Sub(from), [2]float64{0, 0}, [2]float64{fromRadius, 0}, [2]float64{toRadius, length}, [2]float64{0, length})
}

// disc adds a level disc with bevelled edges, whose underside is at that height.
func (w *workshop) disc(f finish, height, radius, thickness float64) {
	bevel := thickness / 4
	w.turned(f, vec{0, height, 0}, vec{0, 1, 0}, [][2]float64{
		{0, 0}, {radius - bevel, 0}, {radius, bevel}, {radius, thickness - bevel}, {radius - bevel, thickness}, {0, thickness},
	}...)
}

// legs adds four tapered legs, which splay outwards from the points (±x, top, ±z).
func (w *workshop) legs(f finish, x, top, z, splay, radius float64) {
	for _, side := range [][2]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		w.rod(f, vec{side[0] * (x + splay), 0, side[1] * (z + splay)}, vec{side[0] * x, top, side[1] * z}, 0.6*radius, radius)
	}
}
