package contracts

import (
	"math"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Metres is a positive length: at least 2^-52.
type Metres float64

// Constraint implements [schema.Constrained].
func (Metres) Constraint() schema.Constraint {
	const epsilon = 0x1p-52
	return schema.Range(epsilon, math.Inf(1))
}

// Bounds is an axis-aligned box, in metres.
type Bounds struct {
	Min [3]float64 `json:"min" description:"The lowest x, y and z."`
	Max [3]float64 `json:"max" description:"The highest x, y and z, each above its minimum."`
}

// Rules implements [schema.Ruler].
func (b *Bounds) Rules(f *schema.Faults) {
	for axis := range b.Min {
		f.InItem("/max", axis, func() {
			f.Check(b.Min[axis] < b.Max[axis], "", schema.CodeOrder, "must be above the minimum on that axis")
		})
	}
}

// Dimensions returns the extent of b on each axis.
func (b Bounds) Dimensions() Dimensions {
	return Dimensions{Metres(b.Max[0] - b.Min[0]), Metres(b.Max[1] - b.Min[1]), Metres(b.Max[2] - b.Min[2])}
}

// Dimensions is the size of a model.
type Dimensions struct {
	Width  Metres `json:"width" description:"Along x."`
	Height Metres `json:"height" description:"Along y, which is up."`
	Depth  Metres `json:"depth" description:"Along z."`
}

// Matches reports whether d is the extent of b, to within a micrometre or one part
// in a million.
func (d Dimensions) Matches(b Bounds) bool { return allClose(b.Dimensions().axes(), d.axes()) }

func (d Dimensions) axes() [3]float64 {
	return [3]float64{float64(d.Width), float64(d.Height), float64(d.Depth)}
}

func checkDimensions(d Dimensions, b Bounds, f *schema.Faults) {
	f.Equal(d.Matches(b), "/dimensionsMetres", "the extent of boundsMetres on each axis")
}

// allClose compares on each axis, with a tolerance that only want decides.
func allClose(want, got [3]float64) bool {
	const tolerance = 1e-6
	for axis, w := range want {
		if math.IsInf(w, 0) || math.Abs(w-got[axis]) > max(tolerance, math.Abs(w)*tolerance) {
			return false
		}
	}
	return true
}

// A CoordinateSystem states the one convention that all models follow.
// Normalizing the zero value fills it in.
type CoordinateSystem struct {
	Unit               string `json:"unit" const:"metre"`
	UpAxis             string `json:"upAxis" const:"Y"`
	ForwardAxis        string `json:"forwardAxis" const:"-Z"`
	Origin             string `json:"origin" const:"floor-centred"`
	OutwardFaceWinding string `json:"outwardFaceWinding" const:"counter-clockwise"`
}
