// Package pattern matches the regular expressions of JSON Schema's "pattern"
// keyword.
//
// Most of a record is identifiers and hashes, and package regexp takes longer
// to check those than a decoder takes to read them. Such patterns are small, so
// this package turns each into a table with one look-up for each byte.
package pattern

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema/internal/clients"
)

// A Pattern is a compiled expression. It is safe for concurrent use.
type Pattern struct {
	expr string
	tree *syntax.Regexp

	once   sync.Once
	table  *table
	regexp *regexp.Regexp // if the expression is too much for a table
}

var compiled sync.Map // expression to *Pattern

// Compile checks that expr means the same in RE2 and in ECMAScript.
// The matcher itself is built by the first match.
func Compile(expr string) (*Pattern, error) {
	if p, ok := compiled.Load(expr); ok {
		return p.(*Pattern), nil
	}
	re, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if err := checkPortable(expr); err != nil {
		return nil, err
	}
	p, _ := compiled.LoadOrStore(expr, &Pattern{expr: expr, tree: re})
	return p.(*Pattern), nil
}

// Match reports whether s holds a match. A pattern is not implicitly anchored.
func (p *Pattern) Match(s string) bool {
	p.once.Do(p.build)
	if p.table == nil {
		return p.regexp.MatchString(s)
	}
	return p.table.match(s)
}

func (p *Pattern) build() {
	if p.table = newTable(p.tree); p.table == nil {
		p.regexp = regexp.MustCompile(p.expr)
	}
}

// checkPortable refuses the parts of a valid RE2 expression that ECMAScript
// lacks or reads differently.
func checkPortable(expr string) error {
	inClass := false
	for i := 0; i < len(expr); i++ {
		switch rest := expr[i:]; {
		case rest[0] == '\\':
			i++
			shared := strings.IndexByte(`dDwWbBfnrtvx^$\.*+?()[]{}|/`, rest[1]) >= 0 || inClass && rest[1] == '-'
			if !shared || strings.HasPrefix(rest, `\x{`) {
				return errors.New("the escape " + rest[:2] + " differs in ECMAScript; spell the characters out")
			}
		case inClass && strings.HasPrefix(rest, "[:"):
			return errors.New("ECMAScript has no named classes; spell the characters out")
		case !inClass && (strings.HasPrefix(rest, "[]") || strings.HasPrefix(rest, "[^]")):
			return errors.New("ECMAScript ends a class at its first bracket; escape it")
		case inClass || rest[0] == '[':
			inClass = rest[0] != ']'
		case rest[0] == '.':
			return errors.New("a dot matches other characters in ECMAScript; use a class")
		case strings.HasPrefix(rest, "(?") && !strings.HasPrefix(rest, "(?:"):
			return errors.New("flags and named groups differ in ECMAScript")
		case rest[0] == '{' && hasPaddedCount(rest):
			return errors.New("a count with a leading zero differs in ECMAScript")
		}
	}
	if !clients.ReadPattern(expr).Unicode {
		return errors.New(`ECMAScript refuses it; escape a lone bracket or brace, and a hyphen beside \d or \w in a class`)
	}
	return nil
}

// hasPaddedCount reports whether the repeat that starts expr is like {01},
// which RE2 takes for plain text.
func hasPaddedCount(expr string) bool {
	counts, _, _ := strings.Cut(expr[1:], "}")
	least, most, _ := strings.Cut(counts, ",")
	return len(least) > 1 && least[0] == '0' || len(most) > 1 && most[0] == '0'
}
