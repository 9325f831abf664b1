package pvox

import "github.com/assetmcp/assetmcp/contracts"

// CompilerEvidence says which compiler turned which inputs into the file.
type CompilerEvidence struct {
	CompilerID                Token                      `json:"compilerId"`
	CompilerVersion           contracts.ImmutableVersion `json:"compilerVersion"`
	SourceFormat              Token                      `json:"sourceFormat"`
	SourceContentHash         contracts.Hash             `json:"sourceContentHash"`
	CanonicalDocumentHash     contracts.Hash             `json:"canonicalDocumentHash"`
	CompilationInputHash      contracts.Hash             `json:"compilationInputHash"`
	RuntimeRequestProfileHash contracts.Hash             `json:"runtimeRequestProfileHash"`
	OutputContentHash         contracts.Hash             `json:"outputContentHash"`
	EvidenceHash              contracts.Hash             `json:"evidenceHash"`
	CompiledAt                contracts.Timestamp        `json:"compiledAt"`
}

// copies ties e to the file that was compiled.
func (e *CompilerEvidence) copies(c copier, file *AssetManifest) {
	claim(c, "/sourceContentHash", &e.SourceContentHash, file.SourceContentHash, "that of pvox")
	claim(c, "/canonicalDocumentHash", &e.CanonicalDocumentHash, file.CanonicalDocumentHash, "that of pvox")
	claim(c, "/compilationInputHash", &e.CompilationInputHash, file.CompilationInputHash, "that of pvox")
	claim(c, "/runtimeRequestProfileHash", &e.RuntimeRequestProfileHash, file.RuntimeRequestProfileHash, "that of pvox")
	claim(c, "/outputContentHash", &e.OutputContentHash, file.Artifact.SHA256, "pvox.artifact.sha256")
}
