package lexical

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/rangetable"
)

// Lower applies the full lower-casing of Unicode 15.0. [strings.ToLower] differs
// on the dotted capital I and the final sigma.
//
// Package cases follows the Unicode version of the toolchain. Lower does not,
// since it decides which lists are valid, and stored lists must stay valid.
func Lower(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
	steady := strings.Map(standIn, s)
	lower := cases.Lower(language.Und).String(steady) // a Caser cannot be shared
	if steady == s {
		return lower
	}
	runes, at := []rune(lower), 0
	for _, r := range s {
		if standIn(r) != r {
			runes[at] = r
		}
		if at++; r == 'İ' { // the only letter that becomes two
			at++
		}
	}
	return string(runes)
}

var unicode15 = rangetable.Assigned("15.0.0")

// standIn replaces a character that later versions of Unicode may treat
// otherwise with one of the same length that they treat as 15.0 treated r.
// None of the characters replaced has a lower case in 15.0.
func standIn(r rune) rune {
	switch {
	case r == 0x295: // no longer a cased letter
		return 0x296
	case r == 0x1171e: // no longer skipped in looking for a final sigma
		return 0x1171d
	case r < utf8.RuneSelf || unicode.Is(unicode15, r):
		return r
	}
	return [...]rune{2: '×', 3: '\ue000', 4: '\U000f0000'}[utf8.RuneLen(r)]
}
