package contracts

import (
	"fmt"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A ManifestURI has the shape of [CatalogManifestTemplate]. The record that
// holds it checks that it is the right one.
type ManifestURI string

// Constraint implements [schema.Constrained].
func (ManifestURI) Constraint() schema.Constraint {
	return shortSegments(shapeOf(CatalogManifestTemplate))
}

// A LaxManifestURI is a [ManifestURI] once it is trimmed. Its asset id may be
// as long as 2048 characters in all allow.
type LaxManifestURI string

// Constraint implements [schema.Constrained].
func (LaxManifestURI) Constraint() schema.Constraint {
	c := collapsed(shapeOf(CatalogManifestTemplate))
	c.MaxLength = maxURLLength
	return c
}

// An OriginalURI has the shape of [CandidateOriginalTemplate] or
// [CatalogOriginalTemplate]. The record that holds it checks that it is the
// right one.
type OriginalURI string

// Constraint implements [schema.Constrained].
func (OriginalURI) Constraint() schema.Constraint {
	return shortSegments(shapeOf(CandidateOriginalTemplate, CatalogOriginalTemplate))
}

func shapeOf(templates ...URITemplate) schema.String {
	var views, exprs, names []string
	for _, v := range ViewKinds() {
		views = append(views, string(v))
	}
	shapes := ResourceURI{
		ResolutionID: segmentExpr, CandidateID: segmentExpr, AssetID: assetIDExpr, Version: versionExpr,
		View: ViewKind("(?:" + strings.Join(views, "|") + ")"),
	}
	for _, shapes.Template = range templates {
		exprs, names = append(exprs, shapes.String()), append(names, string(shapes.Template))
	}
	return schema.String{Match: schema.Pattern{
		Expr: "^(?:" + strings.Join(exprs, "|") + ")$",
		Rule: "must have the form " + strings.Join(names, " or "),
	}}
}

func shortSegments(c schema.String) schema.String {
	c.Forbid = []schema.Pattern{
		{Expr: `/\.\.?/`, Rule: `must have no "." or ".." segment`},
		{Expr: fmt.Sprintf(`[^/]{%d}`, maxNameLength+1), Rule: fmt.Sprintf("must have no segment above %d characters", maxNameLength)},
	}
	return c
}
