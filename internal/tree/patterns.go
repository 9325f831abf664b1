package tree

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

// Patterns compiles the patterns of one schema within a fixed allowance, since
// a dozen bytes such as ^\p{L}{900}$ compile to megabytes. The zero value is
// ready to use.
type Patterns struct {
	compiled map[string]*regexp.Regexp
	spent    int
}

// Costs are counted in runes, which is how a compiled pattern holds its classes.
const (
	patternAllowance = 8 << 20
	instructionCost  = 32
	namedClassCost   = 2000 // the largest, such as \p{L}
)

// Compile returns nil for a pattern that Go cannot read, and for a new one once
// the allowance is spent.
func (p *Patterns) Compile(pattern string) *regexp.Regexp {
	re, known := p.compiled[pattern]
	if known {
		return re
	}
	namedClasses := strings.Count(pattern, `\p`) + strings.Count(pattern, `\P`)
	if !p.spend(namedClasses * namedClassCost) { // parsing writes them out
		return nil
	}
	if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil && p.spend(compiledCost(parsed)) {
		re, _ = regexp.Compile(pattern) // it has been parsed
	}
	if p.compiled == nil {
		p.compiled = make(map[string]*regexp.Regexp)
	}
	p.compiled[pattern] = re
	return re
}

// Spent reports whether a pattern was left out for its cost.
func (p *Patterns) Spent() bool { return p.spent > patternAllowance }

func (p *Patterns) spend(cost int) bool {
	if !p.Spent() {
		p.spent += cost
	}
	return !p.Spent()
}

// compiledCost estimates the size of re with its repeats written out.
func compiledCost(re *syntax.Regexp) int {
	cost := instructionCost + len(re.Rune)
	if re.Op == syntax.OpLiteral {
		cost = instructionCost * len(re.Rune)
	}
	for _, sub := range re.Sub {
		cost = min(cost+compiledCost(sub), patternAllowance+1)
	}
	return int(min(int64(cost)*int64(max(1, re.Min, re.Max)), patternAllowance+1))
}
