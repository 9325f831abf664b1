package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Request says what model is wanted, and within which budgets. Its text is
// tidied as in a [contracts.RequestSpec].
type Request struct {
	// ContractVersion is the version of the contract that the record follows.
	ContractVersion ContractVersion `json:"contractVersion"`

	// PolicyProfileID names the set of rules by which candidates are judged. Go code
	// may leave it at zero.
	PolicyProfileID string `json:"policyProfileId" const:"pvox-world-v1"`

	// RequestSemanticProfileHash covers all the other fields; see
	// [Request.SemanticProfile]. Other records name the request by it.
	RequestSemanticProfileHash contracts.Hash `json:"requestSemanticProfileHash"`

	// Query describes the model in words.
	Query contracts.Phrase `json:"query" maxLength:"512"`

	// Revision is how many times the request has been refined, from 0 to 3.
	Revision contracts.Revision `json:"revision"`

	// Locale is the language of the request's text, as a BCP 47 tag.
	Locale contracts.Locale `json:"locale,omitzero"`

	// RankerID, if set, names the one ranker that may score candidates.
	RankerID contracts.LaxID `json:"rankerId,omitzero"`

	// HardConstraints must be met by every candidate.
	HardConstraints HardConstraints `json:"hardConstraints" default:"{}" null:"absent"`

	// SoftPreferences are wishes that a candidate need not meet.
	SoftPreferences contracts.SoftPreferences `json:"softPreferences" default:"{}" null:"absent"`

	// Exclusions describe what the requester does not want.
	Exclusions contracts.Phrases `json:"exclusions,omitzero" default:"[]" null:"absent"`

	// SourceIngestionLimits bound the work of fetching and unpacking a source.
	SourceIngestionLimits IngestionLimits `json:"sourceIngestionLimits"`

	RuntimeProfile RuntimeProfile `json:"pvoxRuntimeProfile"`
}

// SemanticProfile checks r and returns the text that its hash covers: the
// canonical JSON of everything but that hash, which may still be empty.
func (r Request) SemanticProfile() (string, error) {
	r.RequestSemanticProfileHash = ZeroHash
	r, err := schema.Normalize(r)
	if err != nil {
		return "", err
	}
	return string(r.semanticProfile()), nil
}

func (r *Request) semanticProfile() Text {
	return Text(canonicalWithout(marshal(r), unhashedMembers(DomainRequestSemanticProfile)))
}

// HardConstraints are the limits on a model's shape. Bounds and dimensions mean
// "equal to", not "fits within".
type HardConstraints struct {
	// Bounds, if set, is the box that the model must have, in metres.
	Bounds *contracts.Bounds `json:"boundsMetres,omitzero"`

	// Dimensions, if set, is the size that the model must have. With Bounds, it must
	// be the size of that box.
	Dimensions *contracts.Dimensions `json:"dimensionsMetres,omitzero"`

	// Collision says whether the model must, may or must not have collision data.
	Collision contracts.Policy `json:"collision,omitzero" default:"optional"`

	// Partition says whether the model must, may or must not be divided into several
	// partitions.
	Partition contracts.PartitionPolicy `json:"partition,omitzero" default:"allowed"`
}

// Rules implements [schema.Ruler].
func (c *HardConstraints) Rules(f *schema.Faults) {
	if c.Bounds != nil && c.Dimensions != nil {
		checkDimensions(f, *c.Dimensions, *c.Bounds)
	}
}

func checkDimensions(f *schema.Faults, d contracts.Dimensions, b contracts.Bounds) {
	f.Equal(d.Matches(b), "/dimensionsMetres", "the extent of boundsMetres on each axis")
}

// admit checks the technical profile of a candidate against c.
func (c *HardConstraints) admit(f *schema.Faults, p *TechnicalProfile) {
	if c.Bounds != nil {
		box := p.Bounds.V1()
		f.Equal(allNear(box.Min, c.Bounds.Min) && allNear(box.Max, c.Bounds.Max), "/boundsMetres", "the request's, to within a millionth")
	}
	if c.Dimensions != nil {
		f.Equal(allNear(axesOf(p.Dimensions), axesOf(*c.Dimensions)), "/dimensionsMetres", "the request's, to within a millionth")
	}
	f.Check(c.Collision.Admits(p.HasCollision), "/hasCollision", schema.CodeMismatch, "must meet the request's collision policy")
	f.Check(c.Partition.Admits(p.PartitionCount), "/partitionCount", schema.CodeMismatch, "must meet the request's partition policy")
}

// A RuntimeProfile says what the compiled model must be able to do, and what it
// may cost. The order of RequiredCapabilities enters the request's hash.
type RuntimeProfile struct {
	// ProfileID is the requester's name for this profile.
	ProfileID Token `json:"profileId"`

	// FidelityProfileID sets how closely the voxels must follow the source.
	FidelityProfileID FidelityProfile `json:"fidelityProfileId"`

	// CapabilityProfileID names the capabilities that the model needs at the least,
	// such as those for a world that can be edited.
	CapabilityProfileID CapabilityProfile `json:"capabilityProfileId"`

	// GeometryMode is the mode that the model must have, or auto for any.
	GeometryMode GeometryMode `json:"geometryMode"`

	// RequiredCapabilities must all be supported. They include rendering, and all
	// that CapabilityProfileID needs.
	RequiredCapabilities CapabilitySet `json:"requiredCapabilities"`

	Limits RuntimeLimits `json:"limits"`
}

// Conditions implements [schema.Conditional].
func (RuntimeProfile) Conditions() []schema.Condition {
	var conditions []schema.Condition
	for _, profile := range capabilityProfiles() {
		var duties []schema.Condition
		for _, c := range profile.Capabilities() {
			duties = append(duties, schema.Contains("/requiredCapabilities", c))
		}
		conditions = append(conditions, schema.If(schema.Is("/capabilityProfileId", profile)).Then(duties...))
	}
	return conditions
}

// Rules implements [schema.Ruler].
func (p *RuntimeProfile) Rules(f *schema.Faults) {
	if p.CapabilityProfileID == ProfileWorldEditable {
		f.Check(p.Limits.MaximumPhysicalEvidenceEntries >= len(properties)*p.Limits.MaximumMaterialRegions,
			"/limits/maximumPhysicalEvidenceEntries", schema.CodeMinimum, "must leave room for all 19 properties of every material region")
	}
}
