package records

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Collision is the simplified geometry that physics uses in place of a model.
type Collision struct {
	Kind     CollisionKind `json:"kind"`
	Resource *File         `json:"resource,omitzero"` // absent just when Kind is CollisionNone
}

// Conditions implements [schema.Conditional].
func (Collision) Conditions() []schema.Condition {
	hasFile := schema.Has("/resource")
	return []schema.Condition{
		schema.If(schema.Is("/kind", CollisionNone)).Then(schema.Not(hasFile)).Else(hasFile),
		schema.If(hasFile).Then(schema.Is("/resource/contentType", GLB)),
	}
}

// A CollisionKind is the shape of a model's collision geometry.
type CollisionKind string

// The kinds of collision geometry.
const (
	CollisionNone         CollisionKind = "none"
	CollisionBox          CollisionKind = "box"
	CollisionConvexHull   CollisionKind = "convex-hull"
	CollisionTriangleMesh CollisionKind = "triangle-mesh"
	CollisionCompound     CollisionKind = "compound"
)

// Constraint implements [schema.Constrained].
func (CollisionKind) Constraint() schema.Constraint {
	return schema.Enum(CollisionNone, CollisionBox, CollisionConvexHull, CollisionTriangleMesh, CollisionCompound)
}

// A CollisionPolicy is the decision on whether a model has collision geometry.
type CollisionPolicy struct {
	ProfileID      contracts.LaxID       `json:"profileId"` // names the set of rules that was applied
	ProfileVersion contracts.Version     `json:"profileVersion"`
	Disposition    CollisionDisposition  `json:"disposition"`
	Category       contracts.LaxID       `json:"category"` // the sort of object that the model was taken for
	DecisionToken  contracts.SignedToken `json:"decisionToken"`
}

// A CollisionDisposition is what a [CollisionPolicy] decided.
type CollisionDisposition string

// The decisions of a collision policy.
const (
	CollisionProxyRequired CollisionDisposition = "proxy-required" // the model must have collision geometry
	CollisionNoneAllowed   CollisionDisposition = "none-allowed"   // it must have none
)

// Constraint implements [schema.Constrained].
func (CollisionDisposition) Constraint() schema.Constraint {
	return schema.Enum(CollisionProxyRequired, CollisionNoneAllowed)
}

// collisionCondition makes the three statements of a manifest about collision agree.
func collisionCondition() schema.Condition {
	const disposition, has = "/collisionPolicy/disposition", "/technicalProfile/hasCollision"
	return schema.If(schema.Is("/collision/kind", CollisionNone)).
		Then(schema.Is(disposition, CollisionNoneAllowed), schema.Is(has, false)).
		Else(schema.Is(disposition, CollisionProxyRequired), schema.Is(has, true))
}
