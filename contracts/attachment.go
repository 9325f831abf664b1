package contracts

import (
	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A SourceFile is a file that the user attached, as ChatGPT describes it.
type SourceFile struct {
	DownloadURL DownloadURL `json:"download_url" description:"Short-lived HTTPS address of the file. A secret: never repeat it to the user."`
	FileID      Prose       `json:"file_id" maxLength:"512" description:"The client's id for the file."`
	MIMEType    MIMEType    `json:"mime_type,omitzero" description:"Lower case, without parameters, such as model/gltf-binary."`
	FileName    FileName    `json:"file_name,omitzero" description:"The file's name, without a folder."`
}

// A MIMEType is a media type in lower case, without parameters.
type MIMEType string

// Constraint implements [schema.Constrained].
func (MIMEType) Constraint() schema.Constraint {
	const part = `[a-z0-9][a-z0-9!#$&^_.+-]*`
	return schema.String{
		MinLength: 3,
		MaxLength: 255,
		Match:     schema.Pattern{Expr: "^" + part + "/" + part + "$", Rule: "must be a type and subtype in lower case, without parameters"},
		Forbid:    []schema.Pattern{{Expr: `[^/]{128}`, Rule: "must have at most 127 characters on each side of the slash"}},
	}
}

// A FileName is one line of at most 255 code points that names no folder.
type FileName string

// Constraint implements [schema.Constrained].
func (FileName) Constraint() schema.Constraint {
	return schema.String{
		MinLength: 1,
		MaxLength: 255,
		Match:     lexical.Line(),
		Forbid:    []schema.Pattern{{Expr: `[/\\]|^\.\.?$`, Rule: `must not be "." or "..", or contain a slash or backslash`}},
	}
}

// A RightsAttestation is the requester's statement about an attached file.
// It is evidence for a rights review and authorizes nothing by itself.
type RightsAttestation struct {
	Basis                           RightsBasis          `json:"basis" description:"Why the user may supply this file."`
	PublicDemoRedistributionAllowed bool                 `json:"publicDemoRedistributionAllowed" enum:"true" description:"The user says that it may be redistributed in public demos."`
	DerivativeWorksAllowed          bool                 `json:"derivativeWorksAllowed" enum:"true" description:"The user says that works may be derived from it."`
	CommercialUseAllowed            bool                 `json:"commercialUseAllowed" enum:"true" description:"The user says that it may be used commercially."`
	LicenseID                       ID                   `json:"licenseId,omitzero" description:"Such as CC-BY-4.0."`
	Attribution                     *AttestedAttribution `json:"attribution,omitzero" minProperties:"1" description:"The credit that the licence asks for, if any."`
}

// A RightsBasis says why a requester may supply a file.
type RightsBasis string

// The bases of a rights attestation.
const (
	BasisRequesterOwned     RightsBasis = "requester-owned"
	BasisAuthorizedLicensee RightsBasis = "authorized-licensee"
	BasisPublicDomain       RightsBasis = "public-domain"
)

// Constraint implements [schema.Constrained].
func (RightsBasis) Constraint() schema.Constraint {
	return schema.Enum(BasisRequesterOwned, BasisAuthorizedLicensee, BasisPublicDomain)
}

// An AttestedAttribution is the credit that a requester gives for an attached file.
type AttestedAttribution struct {
	ModelTitle       Prose `json:"modelTitle,omitzero" maxLength:"160" description:"The work's title. No links."`
	Creator          Prose `json:"creator,omitzero" maxLength:"160" description:"Who made it. No links."`
	Notice           Prose `json:"notice,omitzero" maxLength:"500" description:"The notice to show with it. No links."`
	PublicSourceURL  URL   `json:"publicSourceUrl,omitzero" description:"Public HTTPS page of the work."`
	PublicLicenseURL URL   `json:"publicLicenseUrl,omitzero" description:"Public HTTPS page of its licence."`
}
