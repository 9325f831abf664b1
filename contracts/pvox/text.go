package pvox

import (
	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/internal/rule"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Token is a [contracts.ID] that does not look like a link. Unlike a version 1
// token it is taken as written.
type Token string

// Constraint implements [schema.Constrained].
func (Token) Constraint() schema.Constraint {
	c := rule.Of[contracts.ID]()
	c.Forbid = []schema.Pattern{lexical.ASCIILink()}
	return c
}

// A Segment is a [contracts.Segment] that starts with a letter or digit.
type Segment string

const segmentExpr = `[0-9A-Za-z][0-9A-Za-z._~-]*`

// Constraint implements [schema.Constrained].
func (Segment) Constraint() schema.Constraint {
	c := rule.Of[contracts.Segment]()
	c.Match = schema.Pattern{Expr: "^" + segmentExpr + "$", Rule: `must start with a letter or digit and hold only those and "._~-"`}
	c.Forbid = nil
	return c
}

// Text is one line with no control characters and no white space at either end,
// taken as written. A field's maxLength tag gives its limit, in UTF-16 code units.
type Text string

// Constraint implements [schema.Constrained].
func (Text) Constraint() schema.Constraint {
	const (
		banned = lexical.Controls + `\x80-\x9f` + lexical.Separators
		end    = `[^` + banned + lexical.Blanks + `]`
	)
	return schema.String{MinLength: 1, UTF16: true, Match: schema.Pattern{
		Expr: `^` + end + `(?:[^` + banned + `]*` + end + `)?$`,
		Rule: "must be one line with no control characters and no white space at either end",
	}}
}

// ReasonCodes is a list of at most 32 different codes.
type ReasonCodes []contracts.ReasonCode

// Constraint implements [schema.Constrained].
func (ReasonCodes) Constraint() schema.Constraint {
	return schema.List{MaxItems: 32, UniqueItems: true}
}

// maxNameLength is the longest token, segment, version or reason code.
const maxNameLength = 128
