package records

import (
	"encoding/json"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Child is one placed part of an assembly. It may have up to 16 ancestors among
// the other children, and any number of children may have no parent.
type Child struct {
	InstanceID       contracts.LaxID `json:"instanceId"`
	ParentInstanceID contracts.LaxID `json:"parentInstanceId,omitzero"`
	AssetRef         ChildRef        `json:"assetRef"`
	Transform        Transform       `json:"transform"`
}

// A ChildRef names the leaf that a child shows. Exactly one field is set.
type ChildRef struct {
	schema.Union
	Catalog *contracts.AssetRef // a leaf that is already in the catalogue
	Staged  *StagedChild        // a leaf that was made with this candidate
}

// MarshalJSON writes the alternative that is set.
func (r ChildRef) MarshalJSON() ([]byte, error) { return schema.Marshal(r) }

// UnmarshalJSON reads a staged child if data has a disposition, and otherwise
// a catalogue asset. It checks nothing else.
func (r *ChildRef) UnmarshalJSON(data []byte) error {
	var staged *StagedChild
	if err := json.Unmarshal(data, &staged); err != nil || staged == nil {
		return err
	}
	if staged.Disposition != "" {
		*r = ChildRef{Staged: staged}
		return nil
	}
	*r = ChildRef{}
	return json.Unmarshal(data, &r.Catalog)
}

// A StagedChild is a part that enters the catalogue with its assembly.
type StagedChild struct {
	Disposition string              `json:"disposition" const:"staged-derived"`
	DerivedID   LaxSegment          `json:"derivedId"` // its name within the candidate
	Kind        contracts.AssetKind `json:"kind" const:"leaf"`
	ContentHash contracts.Hash      `json:"contentHash"`

	// ProcessingManifestURI is the assembly's FileURI("children/{derivedId}/manifest").
	ProcessingManifestURI URI `json:"processingManifestUri"`
}

// A Transform places a child in its parent.
type Transform struct {
	TranslationMetres  [3]float64        `json:"translationMetres"`
	RotationQuaternion [4]QuaternionPart `json:"rotationQuaternion"` // of length 1, to within 0.0001
	Scale              [3]ScaleFactor    `json:"scale"`
}

// Rules implements [schema.Ruler].
func (t *Transform) Rules(f *schema.Faults) { rule.Rotation(f, t.RotationQuaternion) }

// A QuaternionPart is a number from -1 to 1.
type QuaternionPart float64

// Constraint implements [schema.Constrained].
func (QuaternionPart) Constraint() schema.Constraint { return schema.Range(-1, 1) }

// A ScaleFactor is positive: at least 2^-52.
type ScaleFactor float64

// Constraint implements [schema.Constrained].
func (ScaleFactor) Constraint() schema.Constraint { return contracts.Metres(0).Constraint() }

func (m *ProcessingManifest) checkChildren(f *schema.Faults) {
	index := make(map[contracts.LaxID]int, len(m.Children))
	for i := range m.Children {
		index[m.Children[i].InstanceID] = i
	}
	parents := make([]int, len(m.Children))
	for i := range m.Children {
		child := &m.Children[i]
		parent, found := index[child.ParentInstanceID]
		if parents[i] = parent; !found {
			parents[i] = rule.NoParent
		}
		f.InItem("/children", i, func() {
			f.Equal(found || child.ParentInstanceID == "", "/parentInstanceId", "the instanceId of another child")
			child.AssetRef.check(f, m)
		})
	}
	rule.Ancestry(f, parents)
}

func (r *ChildRef) check(f *schema.Faults, in *ProcessingManifest) {
	if r.Catalog != nil {
		f.Check(r.Catalog.Kind == contracts.KindLeaf, "/assetRef/kind", schema.CodeConst, `must be "leaf"`)
		return
	}
	f.Equal(r.Staged.ProcessingManifestURI == in.FileURI("children/"+string(r.Staged.DerivedID)+"/manifest"),
		"/assetRef/processingManifestUri", "the candidate's URI followed by /children/{derivedId}/manifest")
}
