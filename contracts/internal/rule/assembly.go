package rule

import (
	"math"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

const (
	// MaxAncestors is the most ancestors that a child of an assembly may have.
	MaxAncestors = 16

	// NoParent stands for the parent of a child that has none.
	NoParent = -1
)

// Ancestry checks that no child of a manifest is in a loop or nested too deeply.
// For each child, parents has the index of its parent, or [NoParent].
func Ancestry(f *schema.Faults, parents []int) {
	for i, ancestor := range parents {
		for steps := 0; steps < MaxAncestors && ancestor != NoParent; steps++ {
			ancestor = parents[ancestor]
		}
		f.InItem("/children", i, func() {
			f.Check(ancestor == NoParent, "/parentInstanceId", schema.CodeDepth, "must lead to the root in at most 16 steps")
		})
	}
}

// Rotation checks that the quaternion of a transform has length 1.
func Rotation[F ~float64](f *schema.Faults, quaternion [4]F) {
	squares := 0.0
	for _, part := range quaternion {
		squares += float64(part * part)
	}
	f.Check(math.Abs(math.Sqrt(squares)-1) <= 1e-4, "/rotationQuaternion", schema.CodeMismatch, "must have length 1, to within 0.0001")
}
