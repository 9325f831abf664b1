package mcptest

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/pvox"
)

// The stool is a box of 0.4 by 0.7 by 0.4 metres, whose diagonal is 0.9.
const (
	pvoxDiagonal = 0.9
	pvoxCellSize = 0.002
	pvoxBricks   = 100
	pvoxPages    = 3
	pvoxSections = 13
)

func pvoxBounds() pvox.Bounds {
	return pvox.Bounds{Min: pvox.Vector{-0.2, 0, -0.2}, Max: pvox.Vector{0.2, 0.7, 0.2}}
}

func pvoxMeasurements() pvox.Measurements {
	return pvox.Measurements{
		MaximumSurfaceErrorMetres: 0.001, P99SurfaceErrorMetres: 0.0004, SilhouetteIoU: 0.998,
		MaximumContourDisplacementPx: 0.25, RenderedSSIM: 0.99, P95DeltaE2000: 1.5, NormalizedMaterialError: 0.002,
	}
}

func pvoxManifest() pvox.ProcessingManifest {
	reviewed := func(table string) pvox.StructuralEvidence {
		return pvox.StructuralEvidence{EvidenceHash: pvoxHash(table), ReviewerID: "test-reviewer", ReviewedAt: pvoxTime(2), ReviewToken: pvoxToken(table)}
	}
	m := pvox.ProcessingManifest{
		ManifestID:              "manifest-1",
		Kind:                    contracts.KindLeaf,
		PVOX:                    pvoxAsset(),
		TechnicalProfile:        pvoxProfile(),
		RequiredCapabilities:    pvox.ProfileStaticRender.Capabilities(),
		PhysicalRegionInventory: pvox.RegionInventory{Entries: []pvox.Region{{RegionID: "seat", MaterialID: "oak"}}},
		PhysicalProperties: []pvox.PhysicalEvidence{{
			Property: pvox.PropertyDensity, Value: 720, Unit: pvox.PropertyDensity.Unit(), Provenance: pvox.ValueSource,
			Confidence: 0.9, RegionID: "seat", MaterialID: "oak", EvidenceHash: pvoxHash("density"),
		}},
		MassPropertiesEvidence: reviewed("mass"),
		BondGraphEvidence:      reviewed("bonds"),
		InteriorLayerEvidence:  reviewed("layers"),
		Converter: pvox.CompilerEvidence{
			CompilerID: "test-compiler", CompilerVersion: "1.0.0", SourceFormat: "glb", EvidenceHash: pvoxHash("compiler"), CompiledAt: pvoxTime(2),
		},
		Fidelity: pvox.FidelityEvidence{
			ProfileID: pvox.FidelityPropsFurniture, SurfaceProfileID: pvox.FidelityPropsFurniture,
			EvaluatedDiagonalMetres: pvoxDiagonal, LOD0CellSizeMetres: pvoxCellSize, Measurements: pvoxMeasurements(),
			EvidenceHash: pvoxHash("fidelity"), EvaluatedAt: pvoxTime(2), DecisionToken: pvoxToken("fidelity"),
		}.Judged(),
		ProcessedAt: pvoxTime(3),
	}
	for i, c := range pvox.Capabilities() {
		m.Capabilities[i] = pvox.CapabilityAssessment{
			Capability: c, Status: pvox.StatusSupported, EvaluatorID: "test-evaluator", EvaluatorVersion: "1.0.0",
			EvidenceHash: pvoxHash(string(c)), EvaluatedAt: pvoxTime(2),
		}
		if c != pvox.CapabilityRendering {
			m.Capabilities[i].Status, m.Capabilities[i].ReasonCodes = pvox.StatusNotApplicable, pvox.ReasonCodes{"not-requested"}
		}
	}
	return m
}

func pvoxAsset() pvox.AssetManifest {
	content := pvoxHash("artifact")
	m := pvox.AssetManifest{
		GeometryMode: pvox.GeometrySolid, SectionCount: pvoxSections, Bounds: pvoxBounds(),
		SourceContentHash: pvoxHash("source"), CanonicalDocumentHash: pvoxHash("document"),
		CompilationInputHash: pvoxHash("input"), RuntimeRequestProfileHash: pvoxHash("runtime"),
		RootHash: pvoxHash("root"), DirectoryHash: pvoxHash("directory"), ValidationEvidenceHash: pvoxHash("validation"),
		Artifact: pvox.Artifact{
			URI:    pvox.CandidateArtifactURI(pvoxResolutionID, pvoxCandidateID, content),
			SHA256: content, ByteLength: pvoxPages * pvox.PageSize, Authenticated: true,
		},
		LODs: []pvox.LOD{{FirstPageIndex: 2, PageCount: 1, BrickCount: pvoxBricks, CellSizeMetres: pvoxCellSize, Measurements: pvoxMeasurements()}},
	}
	for i, kind := range [pvoxPages]pvox.PageKind{pvox.PageMetadata, pvox.PageLODStructure, pvox.PageRenderField} {
		m.Pages = append(m.Pages, pvox.Page{PageIndex: i, PageKind: kind, ByteOffset: i * pvox.PageSize, SHA256: pvoxHash(string(kind))})
	}
	m.Pages[2].SpatialKey = &pvox.SpatialKey{
		Layer: pvox.Layer{HierarchyDepth: 6}, MinimumMortonCode: "0000000000000000", MaximumMortonCode: "000000000003ffff",
	}
	return m
}

func pvoxProfile() pvox.TechnicalProfile {
	return pvox.TechnicalProfile{
		Bounds: pvoxBounds(), Dimensions: pvoxBounds().V1().Dimensions(), GeometryMode: pvox.GeometrySolid,
		ArtifactByteLength: pvoxPages * pvox.PageSize, PageCount: pvoxPages, SectionCount: pvoxSections,
		BrickCount: pvoxBricks, LogicalVoxelCapacity: pvoxBricks * pvox.BrickVoxels,
		EncodedSurfaceSampleCount: 2000, SurfacePropertyCount: 4,
		HierarchyDepth: 6, HierarchyNodeCount: 160, LevelSpanRecordCount: 7, LODCount: 1,
		PhysicalPaletteRecordCount: 1, PhysicalEvidenceRecordCount: 1, MaterialRegionCount: 1,
		CPUResidentByteLength: 1 << 18, GPUResidentByteLength: 1 << 18,
		PartitionCount: 1, MaximumPartitionExtentMetres: 0.7, MaximumPartitionDiagonalMetres: pvoxDiagonal,
	}
}
