package review

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Asset names one immutable version of a catalogue asset.
type Asset struct {
	ContractVersion    contracts.ContractVersion  `json:"contractVersion"`
	AssetID            contracts.AssetID          `json:"assetId"`
	Version            contracts.ImmutableVersion `json:"version"`
	Kind               contracts.AssetKind        `json:"kind"`
	ContentHash        contracts.Hash             `json:"contentHash"`
	RuntimeManifestURI contracts.ManifestURI      `json:"runtimeManifestUri" description:"A resource of this server: read it to load the model."`
}

// AssetOf returns ref as tools show it.
func AssetOf(ref contracts.AssetRef) Asset {
	return Asset{ref.ContractVersion, ref.AssetID, ref.Version, ref.Kind, ref.ContentHash, contracts.ManifestURI(ref.RuntimeManifestURI)}
}

// Ref is the inverse of [AssetOf].
func (a Asset) Ref() contracts.AssetRef {
	return contracts.AssetRef{
		ContractVersion: a.ContractVersion, AssetID: a.AssetID, Version: a.Version, Kind: a.Kind,
		ContentHash: a.ContentHash, RuntimeManifestURI: contracts.LaxManifestURI(a.RuntimeManifestURI),
	}
}

// Rules implements [schema.Ruler].
func (a *Asset) Rules(f *schema.Faults) {
	ref := a.Ref()
	ref.Rules(f)
}
