package catalog

import "strings"

// Package strings follows the Unicode version of the toolchain. What is stored or
// refused must not change with that, so the characters that matter are listed here.

// lowerCase maps to lower case the letters whose lower case is in ASCII. Ids, host
// names and the words that mark a secret have no others.
func lowerCase(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 'A' <= r && r <= 'Z':
			return r - 'A' + 'a'
		case r == '\u0130': // I with a dot
			return 'i'
		case r == '\u212A': // the kelvin sign
			return 'k'
		}
		return r
	}, s)
}

// whiteSpace has the characters with Unicode's property White_Space.
const whiteSpace = "\t\n\v\f\r \u0085\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u2028\u2029\u202F\u205F\u3000"
