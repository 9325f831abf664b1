package pvox

import (
	"math"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A GeometryMode says whether a model is filled, hollow or both.
type GeometryMode string

// The geometry modes.
const (
	GeometrySolid GeometryMode = "solid"
	GeometryShell GeometryMode = "shell"
	GeometryMixed GeometryMode = "mixed"
	GeometryAuto  GeometryMode = "auto" // in a request only: any of the others
)

// Constraint implements [schema.Constrained].
func (GeometryMode) Constraint() schema.Constraint {
	return schema.Enum(GeometrySolid, GeometryShell, GeometryMixed, GeometryAuto)
}

// A Coordinate is a place on one axis, in metres.
type Coordinate float64

// MaxCoordinate is the largest magnitude of a [Coordinate].
const MaxCoordinate = 1 << 20

// Constraint implements [schema.Constrained].
func (Coordinate) Constraint() schema.Constraint {
	return schema.Range(-MaxCoordinate, MaxCoordinate)
}

// A Vector is x, y and z.
type Vector [3]Coordinate

func (v Vector) floats() [3]float64 { return [3]float64{float64(v[0]), float64(v[1]), float64(v[2])} }

// Bounds is an axis-aligned box, with Min below Max on every axis.
type Bounds struct {
	Min Vector `json:"min"`
	Max Vector `json:"max"`
}

// V1 returns b as version 1 bounds, whose coordinates have no limit.
func (b Bounds) V1() contracts.Bounds {
	return contracts.Bounds{Min: b.Min.floats(), Max: b.Max.floats()}
}

// Rules implements [schema.Ruler].
func (b *Bounds) Rules(f *schema.Faults) {
	box := b.V1()
	box.Rules(f)
}

// checkCentred checks the bounds of a whole model.
func (b *Bounds) checkCentred(f *schema.Faults) {
	offset := max(math.Abs(float64(b.Min[1])), math.Abs(float64(b.Min[0]+b.Max[0])), math.Abs(float64(b.Min[2]+b.Max[2])))
	f.Check(offset <= tolerance, "/boundsMetres", schema.CodeMismatch, "must stand on y = 0 and be centred on x and z")
}

const (
	epsilon   = 0x1p-52 // the least positive measure
	tolerance = 1e-6
)

// near reports whether a and b agree to within a millionth, absolute or relative.
func near[F ~float64](a, b F) bool {
	x, y := float64(a), float64(b)
	return math.Abs(x-y) <= tolerance*max(1, math.Abs(x), math.Abs(y))
}

func allNear(a, b [3]float64) bool { return near(a[0], b[0]) && near(a[1], b[1]) && near(a[2], b[2]) }

func checkNear[F ~float64](f *schema.Faults, path string, a, b F, other string) {
	if !near(a, b) {
		f.Add(path, schema.CodeMismatch, "must be within a millionth of "+other)
	}
}

func axesOf(d contracts.Dimensions) [3]float64 {
	return [3]float64{float64(d.Width), float64(d.Height), float64(d.Depth)}
}
