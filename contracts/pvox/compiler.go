package pvox

import "github.com/assetmcp/assetmcp/contracts"

// CompilerEvidence says which compiler turned which inputs into the file.
type CompilerEvidence struct {
	CompilerID      Token                      `json:"compilerId"`
	CompilerVersion contracts.ImmutableVersion `json:"compilerVersion"`

	// SourceFormat names the format of the source file.
	SourceFormat Token `json:"sourceFormat"`

	// SourceContentHash is the SHA-256 of the source file that was compiled.
	SourceContentHash contracts.Hash `json:"sourceContentHash"`

	// CanonicalDocumentHash is the compiler's hash of its normalized form of the
	// source. It cannot be recomputed here.
	CanonicalDocumentHash contracts.Hash `json:"canonicalDocumentHash"`

	// CompilationInputHash is the compiler's hash of its inputs. It cannot be
	// recomputed here.
	CompilationInputHash contracts.Hash `json:"compilationInputHash"`

	// RuntimeRequestProfileHash is the compiler's hash of the runtime profile that
	// it compiled for. It is never recomputed here.
	RuntimeRequestProfileHash contracts.Hash `json:"runtimeRequestProfileHash"`

	// OutputContentHash is the SHA-256 of the compiled file.
	OutputContentHash contracts.Hash `json:"outputContentHash"`

	// EvidenceHash is the compiler's own hash of its report. It cannot be recomputed
	// here.
	EvidenceHash contracts.Hash `json:"evidenceHash"`

	CompiledAt contracts.Timestamp `json:"compiledAt"`
}

// copies ties e to the file that was compiled.
func (e *CompilerEvidence) copies(c copier, file *AssetManifest) {
	claim(c, "/sourceContentHash", &e.SourceContentHash, file.SourceContentHash, "that of pvox")
	claim(c, "/canonicalDocumentHash", &e.CanonicalDocumentHash, file.CanonicalDocumentHash, "that of pvox")
	claim(c, "/compilationInputHash", &e.CompilationInputHash, file.CompilationInputHash, "that of pvox")
	claim(c, "/runtimeRequestProfileHash", &e.RuntimeRequestProfileHash, file.RuntimeRequestProfileHash, "that of pvox")
	claim(c, "/outputContentHash", &e.OutputContentHash, file.Artifact.SHA256, "pvox.artifact.sha256")
}
