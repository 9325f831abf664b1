package pvox

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A ProcessingManifest ties one compiled file to all the evidence about it.
//
// Normalizing sorts Capabilities. PhysicalProperties and Children must arrive
// sorted: by region and then property, and by instance id.
type ProcessingManifest struct {
	// ContractVersion is the version of the contract that the record follows.
	ContractVersion ContractVersion `json:"contractVersion"`

	// Representation names the kind of model. Go code may leave it at zero.
	Representation string `json:"representation" const:"pvox"`

	ManifestID   Token   `json:"manifestId"`
	ResolutionID Segment `json:"resolutionId"`
	CandidateID  Segment `json:"candidateId"`

	// Kind says whether the model is one part or an assembly of Children.
	Kind contracts.AssetKind `json:"kind"`

	// RequestProfileID is the ProfileID of the request's [RuntimeProfile].
	RequestProfileID Token `json:"requestProfileId"`

	// RequestSemanticProfileHash is the hash of the [Request] that this answers.
	RequestSemanticProfileHash contracts.Hash `json:"requestSemanticProfileHash"`

	// CapabilityProfileID repeats that of the request's [RuntimeProfile].
	CapabilityProfileID CapabilityProfile `json:"capabilityProfileId"`

	// ContentHash is the SHA-256 of the compiled file.
	ContentHash contracts.Hash `json:"contentHash"`

	// BinaryClosureHash repeats the hash of the same name in PVOX.
	BinaryClosureHash contracts.Hash `json:"binaryClosureHash"`

	// ProcessingClosureHash covers the file, the request, the technical profile and
	// the hashes of all the evidence here; see [ProcessingClosurePreimage].
	ProcessingClosureHash contracts.Hash `json:"processingClosureHash"`

	// ProcessingClosureAttestation signs ProcessingClosureHash.
	ProcessingClosureAttestation Attestation `json:"processingClosureAttestation"`

	// AssemblyClosureHash covers the file and its children; see
	// [AssemblyClosurePreimage]. A leaf has one too.
	AssemblyClosureHash contracts.Hash `json:"assemblyClosureHash"`

	// AssemblyClosureAttestation signs AssemblyClosureHash.
	AssemblyClosureAttestation Attestation `json:"assemblyClosureAttestation"`

	// CompilationInputHash and RuntimeRequestProfileHash repeat the hashes of the
	// same names in PVOX.
	CompilationInputHash      contracts.Hash `json:"compilationInputHash"`
	RuntimeRequestProfileHash contracts.Hash `json:"runtimeRequestProfileHash"`

	// CoordinateSystem states the unit, the axes and the origin, which are the same
	// for every file.
	CoordinateSystem contracts.CoordinateSystem `json:"coordinateSystem"`

	// PVOX describes the compiled file.
	PVOX AssetManifest `json:"pvox"`

	// TechnicalProfile counts what the file holds.
	TechnicalProfile TechnicalProfile `json:"technicalProfile"`

	// RequiredCapabilities are those that the request asked for. If one is not
	// supported, the candidate cannot be confirmed.
	RequiredCapabilities CapabilitySet `json:"requiredCapabilities"`

	// Capabilities has a finding on each of the nine capabilities, required or not.
	Capabilities [9]CapabilityAssessment `json:"capabilities" uniqueBy:"capability"`

	// CapabilityEvidenceSetHash covers Capabilities; see [CapabilitySetPreimage].
	CapabilityEvidenceSetHash contracts.Hash `json:"capabilityEvidenceSetHash"`

	// CapabilityEvidenceSetAttestation signs CapabilityEvidenceSetHash.
	CapabilityEvidenceSetAttestation Attestation `json:"capabilityEvidenceSetAttestation"`

	// PhysicalRegionInventory lists the parts of the model that are each of one
	// material.
	PhysicalRegionInventory RegionInventory `json:"physicalRegionInventory"`

	// PhysicalProperties gives properties of those regions, such as their density. A
	// supported capability that depends on a property needs it for every region.
	PhysicalProperties []PhysicalEvidence `json:"physicalProperties" maxItems:"1216"`

	// PhysicalEvidenceHash covers the inventory and PhysicalProperties; see
	// [PhysicalEvidencePreimage].
	PhysicalEvidenceHash contracts.Hash `json:"physicalEvidenceHash"`

	// PhysicalEvidenceAttestation signs PhysicalEvidenceHash.
	PhysicalEvidenceAttestation Attestation `json:"physicalEvidenceAttestation"`

	// MassPropertiesEvidence and the next two fields are a reviewer's approvals of
	// three tables of the file. Each is required even if its table is empty.
	MassPropertiesEvidence StructuralEvidence `json:"massPropertiesEvidence"`
	BondGraphEvidence      StructuralEvidence `json:"bondGraphEvidence"`
	InteriorLayerEvidence  StructuralEvidence `json:"interiorLayerEvidence"`

	// Converter says which compiler made the file.
	Converter CompilerEvidence `json:"converter"`

	// Fidelity says how closely the file follows its source.
	Fidelity FidelityEvidence `json:"fidelity"`

	// Children are the placed parts of an assembly. A leaf has none.
	Children []Child `json:"children" maxItems:"256"`

	// ProcessedAt may not be before any time in the evidence above.
	ProcessedAt contracts.Timestamp `json:"processedAt"`
}

// Conditions implements [schema.Conditional].
func (ProcessingManifest) Conditions() []schema.Condition {
	hasChildren := schema.NonEmpty("/children")
	return []schema.Condition{
		inDomain("/processingClosureAttestation", DomainProcessingClosure),
		inDomain("/assemblyClosureAttestation", DomainAssemblyClosure),
		inDomain("/capabilityEvidenceSetAttestation", DomainCapabilitySet),
		inDomain("/physicalEvidenceAttestation", DomainPhysicalEvidence),
		schema.Contains("/requiredCapabilities", CapabilityRendering),
		schema.If(schema.Is("/kind", contracts.KindLeaf)).
			Then(schema.Not(hasChildren), schema.Is("/technicalProfile/partitionCount", 1)).
			Else(hasChildren),
	}
}

// Rules implements [schema.Ruler].
func (m *ProcessingManifest) Rules(f *schema.Faults) {
	m.copies(copier{f})
	m.checkHashes(f)
	m.checkArtifactURI(f)
	m.checkProfile(f)
	m.checkPageKinds(f)
	m.checkRegions(f)
	m.checkPhysicalProperties(f)
	m.checkStructures(f)
	m.checkFidelity(f)
	m.checkChildren(f)
	m.checkProcessedLast(f)

	// Last, so that the paths of faults are those of the input.
	slices.SortFunc(m.Capabilities[:], func(a, b CapabilityAssessment) int { return a.Capability.position() - b.Capability.position() })
}

// copies ties the manifest and its evidence to the file, and its children to it.
func (m *ProcessingManifest) copies(c copier) {
	const subject, closure = "/subjectContentHash", "pvox.binaryClosureHash"
	file, inventory := &m.PVOX, &m.PhysicalRegionInventory

	mirror(c, "/contentHash", &m.ContentHash, file.Artifact.SHA256, "pvox.artifact.sha256")
	mirror(c, "/binaryClosureHash", &m.BinaryClosureHash, file.BinaryClosureHash, closure)
	mirror(c, "/compilationInputHash", &m.CompilationInputHash, file.CompilationInputHash, "that of pvox")
	mirror(c, "/runtimeRequestProfileHash", &m.RuntimeRequestProfileHash, file.RuntimeRequestProfileHash, "that of pvox")
	mirror(c, "/physicalRegionInventory"+subject, &inventory.SubjectContentHash, file.BinaryClosureHash, closure)
	mirror(c, "/physicalRegionInventory/validationEvidenceHash", &inventory.ValidationEvidenceHash, file.ValidationEvidenceHash, "that of pvox")
	mirror(c, "/fidelity/pvoxBinaryClosureHash", &m.Fidelity.PVOXBinaryClosureHash, file.BinaryClosureHash, closure)
	claim(c, "/fidelity/canonicalDocumentHash", &m.Fidelity.CanonicalDocumentHash, file.CanonicalDocumentHash, "that of pvox")
	c.in("/converter", func() { m.Converter.copies(c, file) })

	for i := range m.Capabilities {
		c.inItem("/capabilities", i, func() { mirror(c, subject, &m.Capabilities[i].SubjectContentHash, file.BinaryClosureHash, closure) })
	}
	for i := range m.PhysicalProperties {
		c.inItem("/physicalProperties", i, func() {
			mirror(c, subject, &m.PhysicalProperties[i].SubjectContentHash, file.BinaryClosureHash, closure)
		})
	}
	for _, s := range m.structures() {
		c.in(s.path, func() {
			claim(c, "/kind", &s.evidence.Kind, s.kind, string(s.kind))
			mirror(c, subject, &s.evidence.SubjectContentHash, file.BinaryClosureHash, closure)
			mirror(c, "/physicalInventoryHash", &s.evidence.PhysicalInventoryHash, inventory.InventoryHash, "physicalRegionInventory.inventoryHash")
		})
	}
	m.childCopies(c)
}

func (m *ProcessingManifest) checkHashes(f *schema.Faults) {
	m.ProcessingClosureAttestation.check(f, "/processingClosureAttestation", m.ProcessingClosureHash)
	m.AssemblyClosureAttestation.check(f, "/assemblyClosureAttestation", m.AssemblyClosureHash)
	m.CapabilityEvidenceSetAttestation.check(f, "/capabilityEvidenceSetAttestation", m.CapabilityEvidenceSetHash)
	m.PhysicalEvidenceAttestation.check(f, "/physicalEvidenceAttestation", m.PhysicalEvidenceHash)
	if m.Kind == contracts.KindLeaf {
		f.Check(m.AssemblyClosureHash != m.BinaryClosureHash, "/assemblyClosureHash", schema.CodeForbidden, "must differ from binaryClosureHash")
	}
}

func (m *ProcessingManifest) checkArtifactURI(f *schema.Faults) {
	if artifact := &m.PVOX.Artifact; !artifact.URI.inCatalog() {
		f.Check(artifact.URI == CandidateArtifactURI(m.ResolutionID, m.CandidateID, artifact.SHA256),
			"/pvox/artifact/uri", schema.CodeMismatch, "must have the manifest's resolutionId and candidateId")
	}
}

// checkProfile holds the technical profile against the asset manifest.
func (m *ProcessingManifest) checkProfile(f *schema.Faults) {
	p, file := &m.TechnicalProfile, &m.PVOX
	bricks := 0
	for _, lod := range file.LODs {
		bricks += lod.BrickCount
	}
	reach := contracts.Metres(float64(file.LODs[0].CellSizeMetres) * float64(int(BrickEdge)<<p.HierarchyDepth))
	f.In("/technicalProfile", func() {
		f.Equal(p.SectionCount == file.SectionCount, "/sectionCount", "that of pvox")
		f.Equal(p.GeometryMode == file.GeometryMode, "/geometryMode", "that of pvox")
		f.Equal(p.Bounds == file.Bounds, "/boundsMetres", "that of pvox")
		f.Equal(p.PageCount == len(file.Pages), "/pageCount", "the number of pvox.pages") // and so the byte lengths agree
		f.Equal(p.LODCount == len(file.LODs), "/lodCount", "the number of pvox.lods")
		f.Equal(p.BrickCount == bricks, "/brickCount", "the sum over pvox.lods")
		f.Check(p.MaximumPartitionExtentMetres <= reach || near(p.MaximumPartitionExtentMetres, reach),
			"/maximumPartitionExtentMetres", schema.CodeMaximum, "must be at most what hierarchyDepth spans in bricks of the finest level")
	})
}

func (m *ProcessingManifest) checkPageKinds(f *schema.Faults) {
	var metadata, structure, collision, finestCollision bool
	for _, page := range m.PVOX.Pages {
		switch page.PageKind {
		case PageMetadata:
			metadata = true
		case PageLODStructure:
			structure = true
		case PageCollisionField:
			collision, finestCollision = true, finestCollision || page.SpatialKey.LODLevel == 0
		}
	}
	f.Check(metadata && structure, "/pvox/pages", schema.CodeContains, "must include a metadata page and a lod-structure page")
	f.Check(collision == finestCollision, "/pvox/pages", schema.CodeContains, "must include a collision-field page of level 0, as it has others")

	const path = "/technicalProfile/hasCollision"
	f.Equal(m.TechnicalProfile.HasCollision == collision, path, "whether there is a collision-field page")
	f.Equal(m.TechnicalProfile.HasCollision == m.Supports(CapabilityCollision), path, "whether the collision capability is supported")
}

// Supports reports whether the assessment of c found it supported.
func (m *ProcessingManifest) Supports(c Capability) bool { return m.status(c) == StatusSupported }

func (m *ProcessingManifest) status(c Capability) CapabilityStatus {
	for i := range m.Capabilities {
		if m.Capabilities[i].Capability == c {
			return m.Capabilities[i].Status
		}
	}
	return ""
}

func (m *ProcessingManifest) checkFidelity(f *schema.Faults) {
	e, finest := &m.Fidelity, &m.PVOX.LODs[0]
	f.In("/fidelity", func() {
		checkNear(f, "/evaluatedDiagonalMetres", e.EvaluatedDiagonalMetres, m.TechnicalProfile.MaximumPartitionDiagonalMetres,
			"technicalProfile.maximumPartitionDiagonalMetres")
		checkNear(f, "/lod0CellSizeMetres", e.LOD0CellSizeMetres, finest.CellSizeMetres, "the cell size of the first of pvox.lods")
		e.checkNear(f, &finest.Measurements, "that of the first of pvox.lods")
	})
}

func (m *ProcessingManifest) checkProcessedLast(f *schema.Faults) {
	latest := max(m.Converter.CompiledAt, m.Fidelity.EvaluatedAt)
	for i := range m.Capabilities {
		latest = max(latest, m.Capabilities[i].EvaluatedAt)
	}
	for i := range m.PhysicalProperties {
		latest = max(latest, m.PhysicalProperties[i].ReviewedAt)
	}
	for _, s := range m.structures() {
		latest = max(latest, s.evidence.ReviewedAt)
	}
	rule.NotBefore(f, "/processedAt", m.ProcessedAt, latest, "any compiledAt, evaluatedAt or reviewedAt in the manifest")
}
