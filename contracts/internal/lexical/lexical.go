// Package lexical holds the rules for text that the contract's types share.
package lexical

import (
	"strings"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// Parts of character classes. White space is ECMAScript's, not Go's: it has
// U+FEFF and lacks U+0085. RE2 and ECMAScript share no escape for characters
// above U+00FF, so those stand for themselves.
const (
	Controls   = `\x00-\x1f\x7f`
	Blanks     = ` \xa0` + "\u1680\u2000-\u200a\u202f\u205f\u3000\ufeff" // white space within a line
	Separators = "\u2028\u2029"                                          // of lines and paragraphs
)

// Line returns the pattern for one line that is not blank.
func Line() schema.Pattern {
	return schema.Pattern{
		Expr: `^[` + Blanks + `]*[^` + Controls + Blanks + Separators + `][^` + Controls + `]*$`,
		Rule: "must be one line that is not blank, with no control characters",
	}
}

// Link returns the pattern that finds a link under Unicode case folding, which
// makes letters of the long s and the kelvin sign.
func Link() schema.Pattern { return link("\u017f", "\u212a") }

// ASCIILink is like [Link] but folds only ASCII.
func ASCIILink() schema.Pattern { return link("", "") }

func link(longS, kelvin string) schema.Pattern {
	return schema.Pattern{
		Expr: `[Hh][Tt][Tt][Pp][Ss` + longS + `]?://|(?:^|[^\w` + longS + kelvin + `])[Ww][Ww][Ww]\.`,
		Rule: "must not contain a link (http://, https:// or www.)",
	}
}

// AnyCase returns a pattern for the lower-case ASCII word in any letter case.
func AnyCase(word string) string {
	var b strings.Builder
	for _, r := range word {
		b.WriteString("[" + string(r-'a'+'A') + string(r) + "]")
	}
	return b.String()
}

func isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r'
	}
	switch r {
	case 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff:
		return true
	}
	return 0x2000 <= r && r <= 0x200a
}

// Collapse trims s and turns each inner run of white space into one space.
func Collapse(s string) string {
	if isCollapsed(s) {
		return s
	}
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(s, isSpace) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return b.String()
}

func isCollapsed(s string) bool {
	for i, r := range s {
		if ' ' < r && r < utf8.RuneSelf || !isSpace(r) {
			continue
		}
		if r != ' ' || i == 0 || i == len(s)-1 || s[i-1] == ' ' {
			return false
		}
	}
	return true
}
