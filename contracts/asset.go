package contracts

import "github.com/assetmcp/assetmcp/contracts/schema"

// An AssetRef names one immutable version of a catalogue asset.
type AssetRef struct {
	ContractVersion ContractVersion  `json:"contractVersion,omitzero"`
	AssetID         AssetID          `json:"assetId" maxLength:"2007"` // may be as long as fits in RuntimeManifestURI
	Version         ImmutableVersion `json:"version"`
	Kind            AssetKind        `json:"kind"`
	// ContentHash is the SHA-256 of the processed model.
	ContentHash Hash `json:"contentHash"`
	// RuntimeManifestURI is the resource that says how to load the model.
	RuntimeManifestURI LaxManifestURI `json:"runtimeManifestUri"`
}

// NewAssetRef returns a reference with its contract version and URI filled in.
// It does not check the arguments.
func NewAssetRef(id AssetID, version ImmutableVersion, kind AssetKind, content Hash) AssetRef {
	uri := ResourceURI{Template: CatalogManifestTemplate, AssetID: id, Version: version}
	return AssetRef{V1, id, version, kind, content, LaxManifestURI(uri.String())}
}

// Rules implements [schema.Ruler].
func (r *AssetRef) Rules(f *schema.Faults) {
	uri := ResourceURI{Template: CatalogManifestTemplate, AssetID: r.AssetID, Version: r.Version}
	f.Equal(uri.Matches(string(r.RuntimeManifestURI)), "/runtimeManifestUri", string(CatalogManifestTemplate)+" for this asset")
}

// An AssetKind says whether an asset is one model or is made of others.
type AssetKind string

// The kinds of asset.
const (
	KindLeaf     AssetKind = "leaf"
	KindAssembly AssetKind = "assembly"
)

// Constraint implements [schema.Constrained].
func (AssetKind) Constraint() schema.Constraint { return schema.Enum(KindLeaf, KindAssembly) }
