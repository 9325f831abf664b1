package pvox

import (
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// An Artifact says where a PVOX file is served.
type Artifact struct {
	// URI is an mcp:// address that holds the file's hash. It is under the
	// resolution for a proposed model, and under the catalogue for a published one.
	URI ArtifactURI `json:"uri"`

	// ByteLength is the size of the file, which is a whole number of pages.
	ByteLength int `json:"byteLength" minimum:"65536" maximum:"171966464" multipleOf:"65536"`

	// SHA256 is the hash of the whole file. Other records call it the content hash.
	SHA256 contracts.Hash `json:"sha256"`

	ContentType string `json:"contentType" const:"application/vnd.plasius.pvox"`

	// Authenticated is the host's statement that only an authenticated caller can
	// read URI. It must be set; it is never filled in.
	Authenticated bool `json:"authenticated" enum:"true"`
}

// Rules implements [schema.Ruler].
func (a *Artifact) Rules(f *schema.Faults) {
	f.Check(strings.HasSuffix(strings.TrimSuffix(string(a.URI), FileExtension), string(a.SHA256)),
		"/uri", schema.CodeMismatch, "must name the file by its sha256")
}

// An ArtifactURI names a PVOX file by its hash, under a candidate or under a
// version in the catalogue.
type ArtifactURI string

const (
	resolutionsURI = "mcp://models/resolutions/"
	catalogURI     = "mcp://models/catalog/"
)

// CandidateArtifactURI returns the URI of a file that is proposed for the catalogue.
func CandidateArtifactURI(resolutionID, candidateID Segment, sha256 contracts.Hash) ArtifactURI {
	return artifactURI(candidateURI(resolutionID, candidateID), sha256)
}

// CatalogArtifactURI returns the URI of a file that is in the catalogue.
func CatalogArtifactURI(id contracts.AssetID, version contracts.ImmutableVersion, sha256 contracts.Hash) ArtifactURI {
	return artifactURI(versionURI(id, version), sha256)
}

func artifactURI(scope string, sha256 contracts.Hash) ArtifactURI {
	return ArtifactURI(scope + "/artifacts/sha256/" + string(sha256) + FileExtension)
}

func candidateURI(resolutionID, candidateID Segment) string {
	return resolutionsURI + string(resolutionID) + "/candidates/" + string(candidateID)
}

func versionURI(id contracts.AssetID, version contracts.ImmutableVersion) string {
	return catalogURI + string(id) + "/versions/" + string(version)
}

func (u ArtifactURI) inCatalog() bool { return strings.HasPrefix(string(u), catalogURI) }

// Constraint implements [schema.Constrained].
func (ArtifactURI) Constraint() schema.Constraint {
	c := schema.String{
		Match: schema.Pattern{
			Expr: `^(?:` + candidateURIExpr() + `|` + versionURIExpr() + `)/artifacts/sha256/[0-9a-f]{64}\.pvox$`,
			Rule: "must have the form " + string(CandidateArtifactURI("{resolutionId}", "{candidateId}", "{sha256}")) +
				" or " + string(CatalogArtifactURI("{assetId}", "{version}", "{sha256}")),
		},
		Forbid: []schema.Pattern{
			{Expr: `\.\.`, Rule: `must not contain ".."`},
			{Expr: fmt.Sprintf(`[^/]{%d}`, maxNameLength+1), Rule: fmt.Sprintf("must have no segment above %d characters", maxNameLength)},
			lexical.ASCIILink(),
		},
	}
	// Inside a URI, slashes mark the ends of the version.
	betweenSlashes := strings.NewReplacer("^", "/", "$", "/")
	for _, p := range rule.Of[contracts.ImmutableVersion]().Forbid {
		c.Forbid = append(c.Forbid, schema.Pattern{
			Expr: `^` + catalogURI + `[^/]+/versions(?:/[^/]*)?` + betweenSlashes.Replace(p.Expr),
			Rule: "must name an exact version, with no alias or wildcard",
		})
	}
	return c
}

func candidateURIExpr() string { return candidateURI(segmentExpr, segmentExpr) }

func versionURIExpr() string {
	id, version := rule.Of[contracts.AssetID]().Match.Expr, rule.Of[contracts.Version]().Match.Expr
	return versionURI(contracts.AssetID(strings.Trim(id, "^$")), contracts.ImmutableVersion(strings.Trim(version, "^$")))
}
