package contracts

import (
	"github.com/assetmcp/assetmcp/contracts/internal/lexical"
	"github.com/assetmcp/assetmcp/contracts/schema"
)

// A Line is one line of text that is not blank, kept as written.
// A field's maxLength tag gives its limit, in UTF-16 code units.
type Line string

// Constraint implements [schema.Constrained].
func (Line) Constraint() schema.Constraint { return line() }

func line(forbid ...schema.Pattern) schema.String {
	return schema.String{MinLength: 1, UTF16: true, Match: lexical.Line(), Forbid: forbid}
}

// Prose is a [Line] with no link in it.
type Prose string

// Constraint implements [schema.Constrained].
func (Prose) Constraint() schema.Constraint { return line(lexical.ASCIILink()) }

// Text is a [Line] once it is trimmed and each run of white space is one space.
type Text string

// Constraint implements [schema.Constrained].
func (Text) Constraint() schema.Constraint { return collapsed(line()) }

func collapsed(c schema.String) schema.String {
	c.Clean = lexical.Collapse
	return c
}

// A Phrase is a [Text] with no link in it.
type Phrase string

// Constraint implements [schema.Constrained].
func (Phrase) Constraint() schema.Constraint { return collapsed(line(lexical.Link())) }

const maxListItems, maxItemLength = 32, 128

// list returns the constraint for a short list of distinct, link-free items.
func list(item schema.String) schema.List {
	item.MaxLength, item.Forbid = maxItemLength, []schema.Pattern{lexical.Link()}
	return schema.List{Items: item, MaxItems: maxListItems, UniqueItems: true, Fold: lexical.Lower}
}

// Phrases is a list of at most 32 [Phrase] values of at most 128 units each,
// which differ in more than letter case.
type Phrases []string

// Constraint implements [schema.Constrained].
func (Phrases) Constraint() schema.Constraint { return list(collapsed(line())) }

// Lines is like [Phrases], but its items are kept as written.
type Lines []string

// Constraint implements [schema.Constrained].
func (Lines) Constraint() schema.Constraint { return list(line()) }

// LaxIDs is like [Phrases], but each item is a [LaxID].
type LaxIDs []string

// Constraint implements [schema.Constrained].
func (LaxIDs) Constraint() schema.Constraint { return list(collapsed(identifier())) }

// ReasonCodes is like [Lines], but each item is a [ReasonCode].
type ReasonCodes []string

// Constraint implements [schema.Constrained].
func (ReasonCodes) Constraint() schema.Constraint { return list(reasonCode()) }

// NonBlank is text of any length, kept as written, that is not all white space.
type NonBlank string

// Constraint implements [schema.Constrained].
func (NonBlank) Constraint() schema.Constraint {
	return schema.String{MinLength: 1, Match: schema.Pattern{Expr: `[^\t-\r` + lexical.Blanks + lexical.Separators + `]`, Rule: "must not be blank"}}
}
