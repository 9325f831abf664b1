package pvoxtest

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
)

// The stool is a box of 0.4 by 0.7 by 0.4 metres, whose diagonal is 0.9.
const (
	sampleDiagonal = 0.9
	sampleCellSize = 0.002
	sampleBricks   = 100
	samplePages    = 3
	sampleSections = 13
)

func sampleBounds() pvox.Bounds {
	return pvox.Bounds{Min: pvox.Vector{-0.2, 0, -0.2}, Max: pvox.Vector{0.2, 0.7, 0.2}}
}

func sampleMeasurements() pvox.Measurements {
	return pvox.Measurements{
		MaximumSurfaceErrorMetres: 0.001, P99SurfaceErrorMetres: 0.0004, SilhouetteIoU: 0.998,
		MaximumContourDisplacementPx: 0.25, RenderedSSIM: 0.99, P95DeltaE2000: 1.5, NormalizedMaterialError: 0.002,
	}
}

func sampleManifest() pvox.ProcessingManifest {
	reviewed := func(table string) pvox.StructuralEvidence {
		return pvox.StructuralEvidence{EvidenceHash: hashOf(table), ReviewerID: "test-reviewer", ReviewedAt: atMinute(2), ReviewToken: tokenOf(table)}
	}
	m := pvox.ProcessingManifest{
		ManifestID:              "manifest-1",
		Kind:                    contracts.KindLeaf,
		PVOX:                    sampleAsset(),
		TechnicalProfile:        sampleProfile(),
		RequiredCapabilities:    pvox.ProfileStaticRender.Capabilities(),
		PhysicalRegionInventory: pvox.RegionInventory{Entries: []pvox.Region{{RegionID: "seat", MaterialID: "oak"}}},
		PhysicalProperties: []pvox.PhysicalEvidence{{
			Property: pvox.PropertyDensity, Value: 720, Unit: pvox.PropertyDensity.Unit(), Provenance: pvox.ValueSource,
			Confidence: 0.9, RegionID: "seat", MaterialID: "oak", EvidenceHash: hashOf("density"),
		}},
		MassPropertiesEvidence: reviewed("mass"),
		BondGraphEvidence:      reviewed("bonds"),
		InteriorLayerEvidence:  reviewed("layers"),
		Converter: pvox.CompilerEvidence{
			CompilerID: "test-compiler", CompilerVersion: "1.0.0", SourceFormat: "glb", EvidenceHash: hashOf("compiler"), CompiledAt: atMinute(2),
		},
		Fidelity: pvox.FidelityEvidence{
			ProfileID: pvox.FidelityPropsFurniture, SurfaceProfileID: pvox.FidelityPropsFurniture,
			EvaluatedDiagonalMetres: sampleDiagonal, LOD0CellSizeMetres: sampleCellSize, Measurements: sampleMeasurements(),
			EvidenceHash: hashOf("fidelity"), EvaluatedAt: atMinute(2), DecisionToken: tokenOf("fidelity"),
		}.Judged(),
		ProcessedAt: atMinute(3),
	}
	for i, c := range pvox.Capabilities() {
		m.Capabilities[i] = pvox.CapabilityAssessment{
			Capability: c, Status: pvox.StatusSupported, EvaluatorID: "test-evaluator", EvaluatorVersion: "1.0.0",
			EvidenceHash: hashOf(string(c)), EvaluatedAt: atMinute(2),
		}
		if c != pvox.CapabilityRendering {
			m.Capabilities[i].Status, m.Capabilities[i].ReasonCodes = pvox.StatusNotApplicable, pvox.ReasonCodes{"not-requested"}
		}
	}
	return m
}

func sampleAsset() pvox.AssetManifest {
	content := hashOf("artifact")
	m := pvox.AssetManifest{
		GeometryMode: pvox.GeometrySolid, SectionCount: sampleSections, Bounds: sampleBounds(),
		SourceContentHash: hashOf("source"), CanonicalDocumentHash: hashOf("document"),
		CompilationInputHash: hashOf("input"), RuntimeRequestProfileHash: hashOf("runtime"),
		RootHash: hashOf("root"), DirectoryHash: hashOf("directory"), ValidationEvidenceHash: hashOf("validation"),
		Artifact: pvox.Artifact{
			URI:    pvox.CandidateArtifactURI(sampleResolutionID, sampleCandidateID, content),
			SHA256: content, ByteLength: samplePages * pvox.PageSize, Authenticated: true,
		},
		LODs: []pvox.LOD{{FirstPageIndex: 2, PageCount: 1, BrickCount: sampleBricks, CellSizeMetres: sampleCellSize, Measurements: sampleMeasurements()}},
	}
	for i, kind := range [samplePages]pvox.PageKind{pvox.PageMetadata, pvox.PageLODStructure, pvox.PageRenderField} {
		m.Pages = append(m.Pages, pvox.Page{PageIndex: i, PageKind: kind, ByteOffset: i * pvox.PageSize, SHA256: hashOf(string(kind))})
	}
	m.Pages[2].SpatialKey = &pvox.SpatialKey{
		Layer: pvox.Layer{HierarchyDepth: 6}, MinimumMortonCode: "0000000000000000", MaximumMortonCode: "000000000003ffff",
	}
	return m
}

func sampleProfile() pvox.TechnicalProfile {
	return pvox.TechnicalProfile{
		Bounds: sampleBounds(), Dimensions: sampleBounds().V1().Dimensions(), GeometryMode: pvox.GeometrySolid,
		ArtifactByteLength: samplePages * pvox.PageSize, PageCount: samplePages, SectionCount: sampleSections,
		BrickCount: sampleBricks, LogicalVoxelCapacity: sampleBricks * pvox.BrickVoxels,
		EncodedSurfaceSampleCount: 2000, SurfacePropertyCount: 4,
		HierarchyDepth: 6, HierarchyNodeCount: 160, LevelSpanRecordCount: 7, LODCount: 1,
		PhysicalPaletteRecordCount: 1, PhysicalEvidenceRecordCount: 1, MaterialRegionCount: 1,
		CPUResidentByteLength: 1 << 18, GPUResidentByteLength: 1 << 18,
		PartitionCount: 1, MaximumPartitionExtentMetres: 0.7, MaximumPartitionDiagonalMetres: sampleDiagonal,
	}
}
