package contracts

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

const maxNameLength = 128

// name returns the constraint for an ASCII name that expr matches in full.
func name(expr, rule string) schema.String {
	return schema.String{MinLength: 1, MaxLength: maxNameLength, Match: schema.Pattern{Expr: "^" + expr + "$", Rule: rule}}
}

// An ID is 1 to 128 letters, digits and "._:-", starting with a letter or digit.
type ID string

// Constraint implements [schema.Constrained].
func (ID) Constraint() schema.Constraint { return identifier() }

func identifier() schema.String {
	return name(`[0-9A-Za-z][0-9A-Za-z._:-]*`, `must start with a letter or digit and hold only those and "._:-"`)
}

// A LaxID is an [ID] once the white space around it is trimmed.
type LaxID string

// Constraint implements [schema.Constrained].
func (LaxID) Constraint() schema.Constraint { return collapsed(identifier()) }

// A Segment is one step of a resource URI: 1 to 128 letters, digits and "._~-",
// other than "." and "..".
type Segment string

const segmentExpr = `[0-9A-Za-z._~-]+`

// Constraint implements [schema.Constrained].
func (Segment) Constraint() schema.Constraint {
	c := name(segmentExpr, `must hold only letters, digits and "._~-"`)
	c.Forbid = []schema.Pattern{{Expr: `^\.\.?$`, Rule: `must not be "." or ".."`}}
	return c
}

// An AssetID names a catalogue asset in lower-case words joined by hyphens,
// such as "walnut-bookcase". It has at most 128 characters, except in an [AssetRef].
type AssetID string

const assetIDExpr = `[a-z0-9]+(?:-[a-z0-9]+)*`

// Constraint implements [schema.Constrained].
func (AssetID) Constraint() schema.Constraint {
	return name(assetIDExpr, "must be lower-case letters and digits, in words joined by single hyphens")
}

// A Version is 1 to 128 letters, digits and "._-", starting with a letter or digit.
type Version string

const versionExpr = `[0-9A-Za-z][0-9A-Za-z._-]*`

// Constraint implements [schema.Constrained].
func (Version) Constraint() schema.Constraint { return version() }

func version() schema.String {
	return name(versionExpr, `must start with a letter or digit and hold only those and "._-"`)
}

// An ImmutableVersion is a [Version] that is neither an alias such as "latest"
// nor a wildcard such as "1.x", and so always names the same content.
type ImmutableVersion string

// Constraint implements [schema.Constrained].
func (ImmutableVersion) Constraint() schema.Constraint {
	aliases := []string{"latest", "current", "stable", "preview", "default", "production", "canary", "next", "head", "main"}
	for i, alias := range aliases {
		aliases[i] = lexical.AnyCase(alias)
	}
	c := version()
	c.Forbid = []schema.Pattern{
		{Expr: "^(?:" + strings.Join(aliases, "|") + ")$", Rule: "must be an exact version, not an alias that moves"},
		{Expr: `(?:^[Vv]?|\.)[Xx](?:[.-]|$)`, Rule: "must be an exact version, with no wildcard"},
	}
	return c
}

// A SourceAssetID is a source's own name for an asset: like a [Version], but of
// up to 256 characters.
type SourceAssetID string

// Constraint implements [schema.Constrained].
func (SourceAssetID) Constraint() schema.Constraint {
	c := version()
	c.MaxLength = 256
	return c
}

// A ReasonCode is an [ID] in lower case, such as "ranker-not-registered".
type ReasonCode string

// Constraint implements [schema.Constrained].
func (ReasonCode) Constraint() schema.Constraint { return reasonCode() }

func reasonCode() schema.String {
	return name(`[a-z0-9][a-z0-9._:-]*`, `must start with a lower-case letter or digit and hold only those and "._:-"`)
}

// A Hash is a SHA-256 digest in 64 lower-case hex digits.
type Hash string

// HashOf returns the SHA-256 digest of data.
func HashOf(data []byte) Hash {
	sum := sha256.Sum256(data)
	return Hash(hex.EncodeToString(sum[:]))
}

// Constraint implements [schema.Constrained].
func (Hash) Constraint() schema.Constraint {
	c := name(`[0-9a-f]+`, "must be a SHA-256 digest in lower-case hex")
	c.MinLength, c.MaxLength = 2*sha256.Size, 2*sha256.Size
	return c
}

// A SignedToken is 32 to 256 characters of URL-safe base64. It is opaque:
// only its issuer can verify it.
type SignedToken string

// Constraint implements [schema.Constrained].
func (SignedToken) Constraint() schema.Constraint {
	c := name(`[0-9A-Za-z_-]+`, `must hold only letters, digits, "_" and "-"`)
	c.MinLength, c.MaxLength = 32, 256
	return c
}
